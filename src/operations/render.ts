import type { Unit } from '../index/units.ts';
import type { SymbolFact } from '../languages/facts.ts';

/** `12` or `12-40`. */
export function lineRange({ line, endLine }: Unit): string {
  return endLine > line ? `${line}-${endLine}` : `${line}`;
}

/** The fields that every structured location has. */
export function locationData(
  path: string,
  { line, endLine }: Unit,
  symbol: SymbolFact | undefined,
): Record<string, unknown> {
  return { path, line, end_line: endLine, symbol: symbol?.qualifiedName ?? null };
}

/** A line without its indent, cut to `width` characters around `column`. */
export function excerpt(line: string, column: number, width: number): string {
  const indent = line.length - line.trimStart().length;
  const end = line.trimEnd().length;
  const start = Math.max(indent, Math.min(column - Math.floor(width / 3), end - width));
  const stop = Math.min(end, start + width);
  const whole = line.slice(start, stop).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > indent ? '…' : ''}${whole}${stop < end ? '…' : ''}`;
}

export interface Page {
  offset: number;
  shown: number;
  total: number;
}

/** The closing line of a list that goes on, or nothing if it is at its end. */
export function pageFooter({ offset, shown, total }: Page, noun: string): string[] {
  if (offset + shown >= total) return shown === 0 && total > 0 ? [`There are only ${total} ${noun}.`] : [];
  if (shown === 0) return [`${total} ${noun}, but the next does not fit: raise max_tokens.`];
  return [`${offset + 1}-${offset + shown} of ${total} ${noun}; next: offset=${offset + shown}`];
}

export function pageData({ offset, shown, total }: Page): Record<string, unknown> {
  return { total, next_offset: offset + shown < total ? offset + shown : null };
}
