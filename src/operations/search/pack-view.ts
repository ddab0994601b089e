import type { Item } from '../../context/pack/items.ts';
import type { Pack } from '../../context/pack/pack.ts';
import type { Piece } from '../../context/pack/pieces.ts';
import { headingOf, neighboursOf, sourceOf } from '../../context/pack/render.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { groupBy } from '../../support/collections.ts';
import type { View } from '../operation.ts';
import { locationData } from '../render.ts';

export function emptyPack(note: string): View {
  return { text: note, data: { items: [], related: [], keywords: [], note } };
}

/** The first `parts` of a pack. `next` is the handle of the page after it, where there can be one. */
export function packView(
  snapshot: Snapshot,
  { items, pieces, keywords }: Pack,
  parts: number,
  { order, next }: { order(items: Item[]): Item[]; next?: string },
): View {
  const byItem = groupBy(pieces.slice(0, parts), ({ item }) => item);
  const shown = items.filter((item) => byItem.has(item));
  const left = items.filter((item) => !byItem.has(item));
  const closingParts = Math.max(0, parts - pieces.length);
  const related = left.slice(0, Math.max(0, closingParts - 1));
  const shownKeywords = closingParts > 0 ? keywords : [];
  const isTaken = ({ file }: Item, line: number): boolean =>
    pieces.slice(0, parts).some(({ item, lines }) => item.file === file && lines.includes(line));
  const blocks = shown.map((item) =>
    itemView(snapshot, item, byItem.get(item) as Piece[], (line) => isTaken(item, line)),
  );
  const closing = [
    related.length > 0 &&
      `related: ${related.map(({ file, unit }) => `${file.path}:${unit.line} ${unit.symbol?.name ?? ''}`.trimEnd()).join('; ')}`,
    shownKeywords.length > 0 && `grep: ${shownKeywords.join(' ')}`,
    next
      ? `${left.length ? `${left.length} more matches` : 'cut'}; next: query=${next}`
      : left.length > related.length &&
        `${left.length - related.length} more matches: raise max_tokens, or search_source`,
  ].filter(Boolean);
  return {
    text: [...order(shown).map((item) => blocks[shown.indexOf(item)].text), closing.join('\n')]
      .filter(Boolean)
      .join(pieces[0]?.lines.length ? '\n\n' : '\n'),
    data: {
      items: blocks.map(({ data }) => data),
      related: related.map(({ file, unit }) => locationData(file.path, unit, unit.symbol)),
      keywords: shownKeywords,
      omitted: left.length,
      next_query: next,
    },
    files: shown.map(({ file }) => file),
  };
}

function itemView(snapshot: Snapshot, item: Item, pieces: Piece[], isTaken: (line: number) => boolean): View {
  const { file, unit, reach, reason } = item;
  const lines = pieces.flatMap(({ lines, surroundings = [] }) => [
    ...lines,
    ...surroundings.filter((line) => !isTaken(line)),
  ]);
  const source = sourceOf(snapshot, item, lines, unit.endLine);
  return {
    text: [headingOf(item), source, ...pieces.map(neighboursOf)].filter(Boolean).join('\n'),
    data: {
      ...locationData(file.path, { line: unit.line, endLine: reach[1] }, unit.symbol),
      reason,
      source: source || undefined,
      neighbours: pieces.some(({ neighbours }) => neighbours)
        ? pieces.flatMap(({ neighbours }) => neighbours ?? [])
        : undefined,
    },
  };
}
