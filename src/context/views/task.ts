import { heldSnapshot } from '../../index/held-snapshot.ts';
import { MAX_SEGMENT_UNITS } from '../../index/segment.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { contentKey } from '../../index/store.ts';
import { UnitIndexer } from '../../index/unit-indexer.ts';
import { ownSpans, unitAt } from '../../index/units.ts';
import { CALLABLE_KINDS, type Outline, type Span } from '../../languages/facts.ts';
import { NO_REFERENCES } from '../../languages/references.ts';
import { NO_ROWS } from '../../languages/rows.ts';
import { LineSelector } from '../../search/line-selector.ts';
import { parseQuery } from '../../search/query.ts';
import { type RankedUnit, rank } from '../../search/rank.ts';
import { floorIndex, sum } from '../../support/collections.ts';
import { escapeRegExp } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import type { Document } from '../document.ts';
import { keptRows, type LineRange, linesOf, type Row } from '../rows.ts';
import type { ViewOptions } from '../view.ts';
import { remainderRows } from './symbols.ts';

/** A unit that may be shown. */
interface Candidate {
  unit: number;
  /** Its code, without the doc comment above it. */
  ranges: LineRange[];
  /** 1 for the best match. */
  relevance: number;
}

/** The characters that a unit is worth if it is the only match. Its worth falls with its relevance and its rivals. */
const FULL_WORTH = 180_000;
const RELEVANCE_POWER = 4;
/** What a unit costs beyond its text, in characters: for each line's number, and for breaking the outline. */
const LINE_COST = 9;
const UNIT_COST = 100;
/** What a unit gains from the best match that calls it or that it calls. */
const NEIGHBOUR_SHARE = 0.15;
/** Even with no word of the query, it gets this much, which pays for a short helper. */
const LEAST_NEIGHBOUR_SHARE = 0.22;
/** How many of the best matches bring their neighbours. */
const SEEDS = 6;
const MAX_CANDIDATES = 60;
const SMALL_TYPE_LINES = 30;
const WINDOWS = 12;
const WINDOW_LINES = 2;
const MAX_RANKED_LENGTH = 8 * 1024 * 1024;

let indexer: UnitIndexer | undefined;

/** The units that best match a query, whole, and the rest as an outline. Nothing if no word of it occurs. */
export async function taskRows(
  document: Document,
  text: string,
  maxLength: number,
  { generosity = 1, redundancy }: Pick<ViewOptions, 'generosity' | 'redundancy'> = {},
): Promise<Iterable<Row> | undefined> {
  const { source } = document;
  const { outline } = await document.facts();
  const query = parseQuery(text);
  const selector = new LineSelector(query, undefined, redundancy);
  const kept = new Uint8Array(source.lineCount + 1);
  const keep = (ranges: LineRange[]): void => {
    for (const [first, last] of ranges) kept.fill(1, first, last + 1);
  };
  const keepBestLines = (spans: Span[]): void => {
    const lines = selector.select(source, spans, WINDOWS);
    keep(lines.map(({ line }) => [Math.max(1, line - WINDOW_LINES), line + WINDOW_LINES]));
  };

  const snapshot = snapshotOf(document, outline);
  if (!snapshot) keepBestLines([[0, source.text.length]]);
  const candidates = snapshot
    ? candidatesIn(source, outline, rank(snapshot, query, { limit: MAX_CANDIDATES, diversify: false }).hits)
    : [];
  const [best] = candidates;
  if (best && costOf(source, best.ranges) > maxLength) keepBestLines(ownSpans(outline, best.unit, source));
  else if (best) {
    const { symbol } = unitAt(outline, best.unit);
    keep([...best.ranges, ...(symbol ? [[source.lineAt(symbol.span[0]), symbol.line] as LineRange] : [])]);
  }

  // No fixed allowance: a clear winner comes nearly alone, and a query with many likely answers gets them all.
  const rivalry = sum(candidates.map(({ relevance }) => relevance ** 2));
  candidates.sort((a, b) => b.relevance - a.relevance);
  const novelties = selector.novelties(candidates.map(({ ranges }) => ({ source, lines: ranges[0] ?? [1, 0] })));
  const offers = candidates.map(({ ranges, relevance }, place) => {
    const worth = (generosity * novelties[place] * FULL_WORTH * relevance ** RELEVANCE_POWER) / rivalry;
    return { ranges, worth, yield: worth / (costOf(source, ranges) + UNIT_COST) };
  });
  const whole: LineRange[] = [[1, source.lineCount]];
  let room = maxLength - costOf(source, whole, (line) => kept[line] === 1);
  for (const { ranges, worth } of offers.sort((a, b) => b.yield - a.yield)) {
    const cost = costOf(source, ranges, (line) => kept[line] === 0);
    if (cost > room || cost + UNIT_COST > worth) continue;
    keep(ranges);
    room -= cost;
  }
  if (!kept.includes(1)) return undefined;

  const rest = remainderRows(outline, ({ line }) => kept[line] === 1);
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

/** The matches, best first, and then the neighbours of the best ones: what a task needs often has none of its words. */
function candidatesIn(source: SourceText, outline: Outline, hits: RankedUnit[]): Candidate[] {
  const matched = new Map(hits.map(({ unit, score }) => [unit, score / hits[0].score]));
  const relevance = new Map(matched);
  const closeness = new Map<number, number>();
  const callables = outline.symbols.flatMap((symbol, unit) =>
    CALLABLE_KINDS.has(symbol.kind) ? { ...symbol, unit } : [],
  );
  for (const [seed, share] of [...matched].slice(0, SEEDS)) {
    const symbol = outline.symbols[seed];
    const code = ownSpans(outline, seed, source).map((span) => source.text.slice(...span));
    const names = new Set(code.join(' ').match(/[\p{L}\d_$]+/gu));
    const uses = symbol ? usesOf(symbol.name, source) : [];
    for (const { unit, name, span } of callables) {
      const isNeighbour = names.has(name) || uses[floorIndex(uses, span[1] - 1)] >= span[0];
      if (isNeighbour && unit !== seed) closeness.set(unit, Math.max(closeness.get(unit) ?? 0, share));
    }
  }
  for (const [unit, share] of closeness) {
    relevance.set(unit, Math.max((matched.get(unit) ?? 0) + share * NEIGHBOUR_SHARE, share * LEAST_NEIGHBOUR_SHARE));
  }
  return [...relevance].map(([unit, value]) => ({ unit, ranges: codeOf(source, outline, unit), relevance: value }));
}

function usesOf(name: string, { text }: SourceText): number[] {
  return Array.from(text.matchAll(new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g')), ({ index }) => index);
}

/** A function is of no use in part. A large type is shown without its methods, which are units of their own. */
function codeOf(source: SourceText, outline: Outline, unit: number): LineRange[] {
  const { line, endLine, symbol } = unitAt(outline, unit);
  if (!symbol || CALLABLE_KINDS.has(symbol.kind) || endLine - line < SMALL_TYPE_LINES) return [[line, endLine]];
  return ownSpans(outline, unit, source).flatMap(([start, end]): LineRange[] => {
    const text = source.text.slice(start, end);
    const [first, last] = linesOf(source, [end - text.trimStart().length, start + text.trimEnd().length]);
    return text.trim() && last >= line ? [[Math.max(first, line), last]] : [];
  });
}

/** In characters. Blank lines are not shown. */
function costOf(source: SourceText, ranges: LineRange[], counts = (_line: number): boolean => true): number {
  let cost = 0;
  for (const [first, last] of ranges) {
    for (let line = first; line <= last; line++) {
      const text = counts(line) ? source.line(line) : '';
      if (/\S/.test(text)) cost += text.length + LINE_COST;
    }
  }
  return cost;
}

/** An index of this file alone, so that a view depends on nothing else and needs no index of the repository. */
function snapshotOf({ source, path, hash, language }: Document, outline: Outline): Snapshot | undefined {
  const unitCount = outline.symbols.length + outline.sections.length;
  if (unitCount > MAX_SEGMENT_UNITS || source.text.length > MAX_RANKED_LENGTH) return undefined;
  if (!indexer || indexer.termCount > 20_000) indexer = new UnitIndexer();
  indexer.addFile(source, { outline, references: NO_REFERENCES, comments: [] });
  const content = {
    key: contentKey(hash, language),
    skipped: null,
    firstUnit: 0,
    unitCount,
    symbolCount: outline.symbols.length,
    hasSyntaxErrors: false,
    size: source.text.length,
    segment: indexer.finishSegment(),
    source,
    outline: () => outline,
    imports: () => [],
    rows: NO_ROWS,
  };
  return heldSnapshot(new Map([[path, content]]));
}
