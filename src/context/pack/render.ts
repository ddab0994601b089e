import type { Snapshot } from '../../index/snapshot.ts';
import { clip } from '../../support/text.ts';
import { gapRow, joinRows, type Row, sourceRow } from '../rows.ts';
import type { Item } from './items.ts';
import type { Piece } from './pieces.ts';

const MAX_LINE_LENGTH = 500;

export function headingOf({ file, unit: { line, endLine, symbol }, reason }: Item): string {
  return `${file.path}:${line}${endLine > line ? `-${endLine}` : ''}${symbol ? ` ${symbol.qualifiedName}` : ''} (${reason})`;
}

/** These lines in order, with a mark wherever more than blank lines is left out, up to line `end`. */
export function sourceOf(snapshot: Snapshot, { file }: Item, lines: number[], end = 0): string {
  const source = snapshot.source(file);
  const hides = (first: number, next: number): boolean =>
    /\S/.test(source.text.slice(source.offsetOf(first), source.offsetOf(next)));
  const rows: Row[] = [];
  let last: number | undefined;
  for (const line of [...new Set(lines)].sort((a, b) => a - b)) {
    const row = sourceRow(source, line);
    if (!/\S/.test(row.text)) continue;
    if (last !== undefined && hides(last + 1, line)) rows.push(gapRow(last + 1));
    rows.push({ ...row, text: clip(row.text, MAX_LINE_LENGTH) });
    last = line;
  }
  if (last !== undefined && hides(last + 1, end + 1)) rows.push(gapRow(last + 1));
  return joinRows(rows);
}

export function neighboursOf({ item, neighbours, leftOut = 0 }: Piece): string {
  if (!neighbours) return '';
  const entries = neighbours.map(({ path, line, text }) =>
    `${path === item.file.path ? 'line ' : `${path}:`}${line} ${text}`.trimEnd(),
  );
  return `${neighbours[0].relation}: ${entries.join('; ')}${leftOut > 0 ? `; ${leftOut} more` : ''}`;
}
