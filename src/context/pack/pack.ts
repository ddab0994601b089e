import type { Graph } from '../../graph/graph.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { termOf } from '../../index/words.ts';
import { LineSelector } from '../../search/line-selector.ts';
import type { Query } from '../../search/query.ts';
import type { RankedUnit } from '../../search/rank.ts';
import type { CountTokens } from '../../tokens/count.ts';
import { bestWithin } from '../../tokens/fit.ts';
import { type ShownLines, shownKey } from './bookmarks.ts';
import { type Item, itemsOf } from './items.ts';
import { linesIn, type PackMode, type Piece, piecesOf, sourcePieces } from './pieces.ts';
import { headingOf, neighboursOf, sourceOf } from './render.ts';

export interface Pack {
  /** Best first, shown or not. */
  items: Item[];
  /** What fits, the most valuable first. An item's first piece precedes its others. */
  pieces: Piece[];
  keywords: string[];
  /** Whether any source of the items did not fit. */
  isCut: boolean;
}

export interface PackOptions {
  mode: PackMode;
  budget: number;
  countTokens: CountTokens;
  /** Whether a copy of a better item counts for less. */
  redundancy: boolean;
  /** Set on every page but the first. */
  shown?: ShownLines;
  /** A file's numbered lines as they will be sent, where the caller holds some already. */
  abridge?(path: string, source: string): string;
}

// Below this, an item is more likely to distract than to help, whatever room is left.
const LEAST_LIKELIHOOD = 0.004;
const SHORT_HEAD_LINES = 6;
const KEYWORDS = 5;

/** Chooses what to show of the hits so that the most of what is likely to be needed fits the budget. */
export function buildPack(
  graph: Graph,
  query: Query,
  hits: RankedUnit[],
  { mode, budget, countTokens, redundancy, shown, abridge }: PackOptions,
): Pack {
  const { snapshot } = graph;
  const isNew = (file: IndexedFile, line: number): boolean =>
    !shown?.[shownKey(file)]?.includes(line) && /\S/.test(snapshot.source(file).line(line));
  const items = itemsOf(snapshot, hits, new Set(query.mentions.map(({ name }) => name))).filter(
    ({ file, head, reach }) => !shown || linesIn([head[0], reach[1]]).some((line) => isNew(file, line)),
  );
  const selector = new LineSelector(query, snapshot, redundancy);
  if (mode !== 'paths_only') {
    const heads = items.map(({ file, head }) => ({ source: snapshot.source(file), lines: head }));
    for (const [place, novelty] of selector.novelties(heads).entries()) items[place].likelihood *= novelty;
  }
  const likely = items.filter(({ likelihood }) => shown || likelihood >= LEAST_LIKELIHOOD);
  const costOf = (piece: Piece, isFirst: boolean): number => {
    const whole = sourceOf(snapshot, piece.item, [...piece.lines, ...(piece.surroundings ?? [])]);
    const source = abridge?.(piece.item.file.path, whole) ?? whole;
    return 2 + countTokens([isFirst && headingOf(piece.item), source, neighboursOf(piece)].filter(Boolean).join('\n'));
  };
  const pieces = shown
    ? likely
        .flatMap((item) => sourcePieces(snapshot, item, selector))
        .map((piece) => ({ ...piece, lines: piece.lines.filter((line) => isNew(piece.item.file, line)) }))
        .filter(({ lines }) => lines.length > 0)
    : piecesOf(graph, likely, selector, mode);
  const headLength = pieces[0]?.lines.length;
  // The best hit is always shown, in part if its head alone is over the budget.
  while (pieces[0]?.lines.length > SHORT_HEAD_LINES && costOf(pieces[0], true) > budget) {
    pieces[0].lines.length = Math.floor(pieces[0].lines.length * 0.75);
  }
  const choices = pieces.map((piece, position) => {
    const first = pieces.findIndex(({ item }) => item === piece.item);
    const value = position === 0 ? 1e3 : piece.worth * piece.item.likelihood;
    return { cost: costOf(piece, first === position), value, needs: first === position ? [] : [first] };
  });
  const chosen = bestWithin(budget, choices).sort((a, b) => choices[b].value - choices[a].value || a - b);
  return {
    items,
    pieces: chosen.map((position) => pieces[position]),
    keywords: shown ? [] : keywordsOf(snapshot, query, likely),
    isCut:
      likely.length < items.length ||
      pieces[0]?.lines.length !== headLength ||
      pieces.some(({ lines }, position) => lines.length > 0 && !chosen.includes(position)),
  };
}

/** Identifiers in the best items that hold a word of the query and are rare enough to grep for. */
function keywordsOf(snapshot: Snapshot, { terms }: Query, items: Item[]): string[] {
  const wanted = new Set(terms.map(({ term }) => term));
  const scores = new Map<string, number>();
  for (const { file, head, likelihood } of items.slice(0, 3)) {
    const source = snapshot.source(file);
    const text = source.text.slice(source.offsetOf(head[0]), source.offsetOf(head[1] + 1)).slice(0, 8000);
    for (const identifier of new Set(text.match(/\b[A-Za-z_]\w{4,40}\b/g))) {
      const words = identifier.split(/_|(?<=[a-z\d])(?=[A-Z])/).filter(Boolean);
      const shared = words.length > 1 ? words.filter((word) => wanted.has(termOf(word))).length : 0;
      if (!shared) continue;
      const holders = snapshot.count(termOf(identifier));
      if (holders > 1)
        scores.set(identifier, (scores.get(identifier) ?? 0) + (likelihood * shared) / Math.log(2 + holders));
    }
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, KEYWORDS)
    .map(([identifier]) => identifier);
}
