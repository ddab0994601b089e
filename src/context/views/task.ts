import { MAX_SEGMENT_UNITS } from '../../index/segment.ts';
import { Snapshot } from '../../index/snapshot.ts';
import { contentKey } from '../../index/store.ts';
import { UnitIndexer } from '../../index/unit-indexer.ts';
import { ownSpans, unitAt } from '../../index/units.ts';
import { CALLABLE_KINDS, type Outline, type Span } from '../../languages/facts.ts';
import { NO_REFERENCES } from '../../languages/references.ts';
import { LineSelector } from '../../search/line-selector.ts';
import { parseQuery } from '../../search/query.ts';
import { rank } from '../../search/rank.ts';
import { sum } from '../../support/collections.ts';
import type { Document } from '../document.ts';
import { keptRows, type LineRange, linesOf, type Row } from '../rows.ts';
import { structureRows } from './symbols.ts';

const env = (name: string, value: number): number => Number(process.env[name] ?? value);
/** The best unit is always shown. Others join it while all of them stay within this share of the file. */
const SHOWN_SHARE = env('T_SHARE', 0.25);
/** Of the best unit's score. */
const MIN_SCORE = env('T_MIN', 0.4);
/** A unit this close to the best may go past the share. */
const RIVAL_SCORE = env('T_RIVAL', 0.8);
const MAX_UNITS = env('T_UNITS', 12);
const WINDOWS = 12;
const WINDOW_LINES = 2;
const MAX_RANKED_LENGTH = 8 * 1024 * 1024;

let indexer: UnitIndexer | undefined;

/** The units that best match a query, whole, and the rest as an outline. Nothing if no word of it occurs. */
export async function taskRows(
  document: Document,
  text: string,
  maxLength: number,
): Promise<Iterable<Row> | undefined> {
  const { source } = document;
  const { outline } = await document.facts();
  const query = parseQuery(text);
  const kept = new Uint8Array(source.lineCount + 2);
  const lengthOf = (ranges: LineRange[]): number =>
    sum(ranges.map(([first, last]) => source.offsetOf(last + 1) - source.offsetOf(first)));
  const windowsIn = (spans: Span[]): LineRange[] =>
    new LineSelector(query)
      .select(source, spans, WINDOWS)
      .map(({ line }) => [Math.max(1, line - WINDOW_LINES), line + WINDOW_LINES]);

  const snapshot = snapshotOf(document, outline);
  const hits = snapshot ? rank(snapshot, query, { limit: MAX_UNITS }).hits : [];
  const share = Math.min(maxLength, source.text.length * SHOWN_SHARE);
  let used = 0;
  for (const { unit, score } of hits) {
    if (score < hits[0].score * MIN_SCORE) break;
    const { symbol } = unitAt(outline, unit);
    const own = ownSpans(outline, unit, source);
    // A function is of no use in part. A large type is shown without its methods, which are units of their own.
    const isWhole = symbol && (CALLABLE_KINDS.has(symbol.kind) || symbol.span[1] - symbol.span[0] <= share - used);
    let ranges = (isWhole ? [symbol.span] : own).map((span) => linesOf(source, span));
    if (!isWhole)
      ranges = own.filter((span) => /\S/.test(source.text.slice(...span))).map((span) => trimmed(document, span));
    if (ranges.every(([first, last]) => !kept.subarray(first, last + 1).includes(0))) continue;
    const room = (used === 0 || score >= hits[0].score * RIVAL_SCORE ? maxLength : share) - used;
    if (lengthOf(ranges) > room) {
      if (used > 0) continue;
      ranges = windowsIn(own);
    }
    for (const [first, last] of ranges) kept.fill(1, first, last + 1);
    used += lengthOf(ranges);
  }
  if (!snapshot) for (const [first, last] of windowsIn([[0, source.text.length]])) kept.fill(1, first, last + 1);
  if (!kept.includes(1)) return undefined;

  const rest = structureRows(outline, ({ line }) => !kept[line]);
  let next = 0;
  return keptRows(
    source,
    (line) => kept[line] === 1,
    ([, last]) => {
      const start = next;
      while (rest[next]?.line <= last) next++;
      return rest.slice(start, next);
    },
  );
}

function trimmed({ source }: Document, [start, end]: Span): LineRange {
  const text = source.text.slice(start, end);
  return linesOf(source, [end - text.trimStart().length, start + text.trimEnd().length]);
}

/** An index of this file alone, so that a view depends on nothing else and needs no index of the repository. */
function snapshotOf({ source, path, hash, language }: Document, outline: Outline): Snapshot | undefined {
  const unitCount = outline.symbols.length + outline.sections.length;
  if (unitCount > MAX_SEGMENT_UNITS || source.text.length > MAX_RANKED_LENGTH) return undefined;
  if (!indexer || indexer.termCount > 20_000) indexer = new UnitIndexer();
  indexer.addFile(source, { outline, references: NO_REFERENCES, comments: [] });
  const segment = indexer.finishSegment();
  const content = {
    id: 0,
    key: contentKey(hash, language),
    skipped: null,
    segment: 0,
    firstUnit: 0,
    unitCount,
    symbolCount: outline.symbols.length,
    lineCount: source.lineCount,
    hasSyntaxErrors: 0,
  } as const;
  const records = new Map([[path, { stamp: 0, size: source.text.length, content }]]);
  return new Snapshot(records, () => segment, {
    outline: () => outline,
    references: () => NO_REFERENCES,
    source: () => source,
  });
}
