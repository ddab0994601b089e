import type { SourceText } from '../workspace/source-text.ts';
import type { SectionFact, SymbolFact } from './facts.ts';

const MIN_LINES = 6;
const USUAL_LINES = 40;
const MAX_LINES = 80;
const HEADING = /^(#{1,6} |\[[^\]]+\]\s*$)/;
const UNDERLINE = /^([=~^*-])\1{2,}\s*$/;

/** Splits the lines outside every symbol into sections: at headings, else at blank lines, else by length. */
export function extractSections(source: SourceText, symbols: SymbolFact[]): SectionFact[] {
  const sections: SectionFact[] = [];
  let next = 1;
  for (const symbol of symbols) {
    if (symbol.parent >= 0) continue;
    splitRun(source, next, source.lineAt(symbol.span[0]) - 1, sections);
    next = Math.max(next, symbol.endLine + 1);
  }
  splitRun(source, next, source.lineCount, sections);
  return sections;
}

function splitRun(source: SourceText, first: number, last: number, sections: SectionFact[]): void {
  let open: SectionFact | undefined;
  for (let line = first; line <= last; line++) {
    const text = source.line(line);
    if (!/[^\s)\]};,]/.test(text)) continue;
    const length = open ? line - open.line : 0;
    const afterBlank = open !== undefined && open.endLine < line - 1;
    const breaksHere =
      length >= MAX_LINES ||
      (afterBlank && length >= USUAL_LINES) ||
      (afterBlank && length >= MIN_LINES && (HEADING.test(text) || UNDERLINE.test(source.line(line + 1))));
    if (open && !breaksHere) open.endLine = line;
    else {
      open = { line, endLine: line };
      sections.push(open);
    }
  }
}
