import { LRUCache } from 'lru-cache';
import { memoized } from '../support/collections.ts';
import type { CountTokens } from '../tokens/count.ts';
import type { Document } from './document.ts';
import { joinRows, type LineRange, sourceRows } from './rows.ts';

/** Where a host's own read tool stops. */
const HOST_READ = { lines: 2000, lineLength: 2000, tokens: 25_000 };
/** A longer text is not counted to the end. */
const MAX_COUNTED_LENGTH = 256 * 1024;

const countsBy = memoized((_: CountTokens) => new LRUCache<string, number>({ max: 10_000 }));

function remembered(countTokens: CountTokens, key: string, text: () => string): number {
  const counts = countsBy(countTokens);
  const count = counts.get(key) ?? countTokens(text());
  counts.set(key, count);
  return count;
}

/** The size of the numbered file; infinite for one so long that no view of it comes close. */
export function fullTokens({ hash, source }: Document, countTokens: CountTokens): number {
  if (source.text.length > MAX_COUNTED_LENGTH) return Infinity;
  return remembered(countTokens, hash, () => joinRows(sourceRows(source, [1, Infinity])));
}

/** What a host's read of these lines would have put into the context. */
export function hostTokens(
  document: Pick<Document, 'hash' | 'source'>,
  [first, last]: LineRange,
  countTokens: CountTokens,
): number {
  const rows = [];
  let [length, isWhole] = [0, first === 1];
  for (const row of sourceRows(document.source, [first, Math.min(last, first + HOST_READ.lines - 1)])) {
    if (row.text.length > HOST_READ.lineLength) isWhole = false;
    row.text = row.text.slice(0, HOST_READ.lineLength);
    rows.push(row);
    length += row.text.length;
    if (length > MAX_COUNTED_LENGTH) break;
  }
  const key = isWhole && rows.length === document.source.lineCount ? '' : `:${first}+${rows.length}`;
  return Math.min(HOST_READ.tokens, remembered(countTokens, document.hash + key, joinRows.bind(undefined, rows)));
}
