import type { Span } from '../languages/facts.ts';
import type { SourceText } from '../workspace/source-text.ts';

/** One line of a view. */
export interface Row {
  /** What stands before the text: a line number and a tab for source, a span and a space for an outline. */
  label: string;
  text: string;
  /** The line of the file that the view has reached here. */
  line: number;
}

export type LineRange = [first: number, last: number];

export function sourceRow(source: SourceText, line: number): Row {
  return { label: `${line}\t`, text: source.line(line), line };
}

export function outlineRow(line: number, endLine: number, text: string, depth = 0): Row {
  return { label: `${' '.repeat(depth)}${endLine > line ? `${line}-${endLine}` : line} `, text, line };
}

export function noteRow(text: string, line: number): Row {
  return { label: '', text, line };
}

export function gapRow(line: number): Row {
  return noteRow('…', line);
}

export function* sourceRows(source: SourceText, [first, last]: LineRange): Generator<Row> {
  for (let line = first; line <= Math.min(last, source.lineCount); line++) yield sourceRow(source, line);
}

/**
 * The kept lines that are not blank. Each gap that hides more than blank lines gets a mark, or the rows that `fill`
 * gives in its place.
 */
export function* keptRows(
  source: SourceText,
  isKept: (line: number, text: string) => boolean,
  fill: (gap: LineRange) => Row[] = () => [],
): Generator<Row> {
  let gapStart = 0;
  for (let line = 1; line <= source.lineCount + 1; line++) {
    const isEnd = line > source.lineCount;
    const text = source.line(line);
    if (!isEnd && !/\S/.test(text)) continue;
    if (!isEnd && !isKept(line, text)) {
      gapStart ||= line;
      continue;
    }
    if (gapStart) yield* [gapRow(gapStart), ...fill([gapStart, line - 1])];
    gapStart = 0;
    if (!isEnd) yield sourceRow(source, line);
  }
}

export function linesOf(source: SourceText, [start, end]: Span): LineRange {
  return [source.lineAt(start), source.lineAt(Math.max(start, end - 1))];
}

export function joinRows(rows: Iterable<Row>): string {
  return Array.from(rows, ({ label, text }) => label + text).join('\n');
}
