import { floorIndex } from '../support/collections.ts';
import { maskSecrets } from '../support/secrets.ts';

/**
 * A file's text, addressed by line. Lines start at 1 and end at `\n`, as in git, grep and compilers. Secrets are masked
 * here, before anything parses, indexes, searches or cuts the text, so no reply can hold or confirm one.
 */
export class SourceText {
  readonly text: string;
  private readonly lineStarts: number[] = [0];

  constructor(text: string) {
    this.text = maskSecrets(text);
    for (let at = text.indexOf('\n'); at >= 0 && at + 1 < text.length; at = text.indexOf('\n', at + 1)) {
      this.lineStarts.push(at + 1);
    }
  }

  get lineCount(): number {
    return this.text ? this.lineStarts.length : 0;
  }

  /** The offset at which a line starts; the text's length for a line past the end. */
  offsetOf(line: number): number {
    return this.lineStarts[line - 1] ?? this.text.length;
  }

  lineAt(offset: number): number {
    return floorIndex(this.lineStarts, offset) + 1;
  }

  /** A line without its ending. */
  line(line: number): string {
    let end = this.offsetOf(line + 1);
    if (this.text[end - 1] === '\n') end--;
    if (this.text[end - 1] === '\r') end--;
    return this.text.slice(this.offsetOf(line), end);
  }
}
