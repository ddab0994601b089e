import { floorIndex } from '../support/collections.ts';
import { clip } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { Captures, Match } from './captures.ts';
import type { Span } from './facts.ts';

export interface Header {
  /** Where the doc comment, the decorators or else the declaration begin. */
  start: number;
  line: number;
  signature: string;
  doc?: Span;
}

const MAX_SIGNATURE_LENGTH = 300;
// What may stand before a declaration on its line and still belong to it, such as `export const `.
const MODIFIERS = /^[\w \t]*$/;

/** Finds what precedes a definition's body: its doc comment, decorators and signature. */
export class Headers {
  /** Comments and decorators, in source order. */
  private readonly trivia: Match[];
  private readonly triviaStarts: number[];

  constructor(
    private readonly source: SourceText,
    captures: Captures,
  ) {
    this.trivia = captures
      .of('comment')
      .concat(captures.of('decorator'))
      .sort((a, b) => a.span[0] - b.span[0]);
    this.triviaStarts = this.trivia.map(({ span }) => span[0]);
  }

  /** `end` is where the signature ends. */
  of(nodeStart: number, end: number): Header {
    const { text } = this.source;
    const lineStart = this.source.offsetOf(this.source.lineAt(nodeStart));
    const before = nodeStart - lineStart < 80 ? text.slice(lineStart, nodeStart) : '';
    const first = MODIFIERS.test(before) ? nodeStart - before.trimStart().length : nodeStart;
    const declaration = this.skipTrivia(first, end);
    const { start, doc } = this.leadingTrivia(first);
    return {
      start,
      doc,
      line: this.source.lineAt(declaration),
      signature: this.signature(declaration, Math.min(end, declaration + 4 * MAX_SIGNATURE_LENGTH)),
    };
  }

  private skipTrivia(from: number, limit: number): number {
    let at = from;
    for (;;) {
      const index = floorIndex(this.triviaStarts, at);
      if (index < 0) return at;
      const { span } = this.trivia[index];
      if (span[0] !== at || span[1] >= limit) return at;
      for (at = span[1]; this.source.text.charCodeAt(at) <= 32; ) at++;
    }
  }

  private leadingTrivia(declaration: number): { start: number; doc?: Span } {
    const { text } = this.source;
    let start = declaration;
    let doc: Span | undefined;
    for (let index = floorIndex(this.triviaStarts, start - 1); index >= 0; index--) {
      const { span, role } = this.trivia[index];
      const isComment = role === 'comment';
      if (span[1] > start || start - span[1] > 200 || text.slice(span[1], start).trim()) break;
      const line = this.source.lineAt(span[0]);
      const blankLines = this.source.lineAt(start) - this.source.lineAt(span[1] - 1) - 1;
      // A `/** */` block documents what follows even across a blank line, unless it heads the file.
      const allowedBlankLines = !doc && line > 1 && text.startsWith('/**', span[0]) ? 1 : 0;
      const trailsCode = isComment && text.slice(this.source.offsetOf(line), span[0]).trim() !== '';
      if (blankLines > allowedBlankLines || trailsCode || text.startsWith('#!', span[0])) break;
      start = span[0];
      if (isComment) doc = [start, doc?.[1] ?? span[1]];
    }
    return { start, doc };
  }

  private signature(start: number, end: number): string {
    let code = '';
    let at = start;
    for (let index = floorIndex(this.triviaStarts, start) + 1; this.triviaStarts[index] < end; index++) {
      const { span, role } = this.trivia[index];
      if (role !== 'comment') continue;
      code += this.source.text.slice(at, span[0]);
      at = span[1];
    }
    code += this.source.text.slice(at, end);
    return clip(onOneLine(code.trimEnd()).replace(/ ?[{:;,]$| =>?$/, ''), MAX_SIGNATURE_LENGTH);
  }
}

/** A line break just inside a bracket leaves no space, and takes a trailing comma with it. */
function onOneLine(code: string): string {
  if (!/[^\S ]| {2}/.test(code)) return code;
  return code
    .replace(/\s+/g, (gap) => (gap.includes('\n') ? '\n' : ' '))
    .replace(/([([<])\n|,?\n([)\]>])/g, '$1$2')
    .replaceAll('\n', ' ');
}
