import { type QuotedRow, quotedRows } from '../../context/quotes.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { unqualified } from '../../languages/facts.ts';
import type { Place } from '../../memory/markers.ts';
import { memoized } from '../../support/collections.ts';
import { escapeRegExp } from '../../support/text.ts';
import type { View } from '../operation.ts';

const quotedIn = memoized(({ text, files = [] }: View): QuotedRow[] => quotedRows(text, files));

/** How early a view shows a file or folder, or nothing if it does not. It comes before its symbols. */
export function fileProminence(path: string, paths: string[], { text }: View): number | undefined {
  if (!paths.some((shown) => shown === path || shown.startsWith(`${path}/`))) return undefined;
  return Math.max(0, text.indexOf(path));
}

/** How early a view of its file shows a symbol: by its lines where source is quoted, else by its name. */
export function symbolProminence({ path, symbol }: Place, snapshot: Snapshot, view: View): number | undefined {
  const { text } = view;
  const file = snapshot.fileAt(path);
  const definitions = file
    ? snapshot.outline(file).symbols.filter(({ qualifiedName }) => qualifiedName === symbol)
    : [];
  const quoted = quotedIn(view).filter((row) => row.path === path);
  if (quoted.length && definitions.length) {
    const heading = new RegExp(String.raw`^${escapeRegExp(path)}:\d.* ${escapeRegExp(symbol)}(?= |$)`, 'm').exec(text);
    const isInside = ({ line }: QuotedRow): boolean =>
      definitions.some((one) => one.line <= line && line <= one.endLine);
    return heading ? heading.index + path.length : quoted.find(isInside)?.at;
  }
  const name = unqualified(symbol) || symbol;
  // A line that locates a namesake, such as another class's method, is not about this symbol.
  const located = text.split('\n').filter((line) => line.startsWith(`${path}:`) && line.includes(`.${name}`));
  if (located.length && !text.includes(symbol)) return undefined;
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g');
  word.lastIndex = text.lastIndexOf('\n', Math.max(0, text.indexOf(path))) + 1;
  return word.exec(text)?.index;
}
