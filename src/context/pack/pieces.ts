import type { Graph } from '../../graph/graph.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { CALLABLE_KINDS } from '../../languages/facts.ts';
import { lastSegment } from '../../languages/references.ts';
import { roleOf } from '../../search/file-roles.ts';
import type { LineSelector } from '../../search/line-selector.ts';
import { hasFewCallers } from '../../search/ranking/graph-signals.ts';
import { clip } from '../../support/text.ts';
import { type LineRange, linesOf } from '../rows.ts';
import type { Item } from './items.ts';

export type PackMode = 'paths_only' | 'compact' | 'snippets';

export interface Neighbour {
  relation: 'calls' | 'called by' | 'tested by';
  path: string;
  line: number;
  /** A callee's signature, or a caller's name. */
  text: string;
}

/** Something that a pack may or may not have room for. An item's first piece comes with each of its others. */
export interface Piece {
  item: Item;
  /** As a share of the item's likelihood. */
  worth: number;
  lines: number[];
  /** Lines outside the item that an edit of it needs: the declarations around it, and its imports. */
  surroundings?: number[];
  neighbours?: Neighbour[];
  /** How many more neighbours of that kind there are. */
  leftOut?: number;
}

const WORTH = {
  head: 1,
  code: 0.32,
  matches: 0.16,
  rest: 0.08,
  doc: 0.02,
  imports: 0.016,
  calls: 0.048,
  callers: 0.04,
  tests: 0.032,
};
const ITEMS_WITH_NEIGHBOURS = 2;
const MOST = {
  calls: 4,
  callers: 3,
  tests: 2,
  imports: 4,
  matches: 4,
  compactMatches: 2,
  codeLines: 25,
  restLines: 400,
};

export function piecesOf(graph: Graph, items: Item[], selector: LineSelector, mode: PackMode): Piece[] {
  return items.flatMap((item, place) => {
    if (mode === 'paths_only') return [{ item, worth: WORTH.head, lines: [] }];
    const text =
      mode === 'compact'
        ? [compactPiece(graph.snapshot, item, selector)]
        : sourcePieces(graph.snapshot, item, selector, place === 0);
    return place < ITEMS_WITH_NEIGHBOURS && item.unit.symbol ? [...text, ...neighbourPieces(graph, item)] : text;
  });
}

export function linesIn([first, last]: LineRange): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);
}

function matchingLines(
  snapshot: Snapshot,
  { file }: Item,
  [first, last]: LineRange,
  selector: LineSelector,
  count: number,
): number[] {
  const source = snapshot.source(file);
  return selector.select(source, [[source.offsetOf(first), source.offsetOf(last + 1)]], count).map(({ line }) => line);
}

function compactPiece(snapshot: Snapshot, item: Item, selector: LineSelector): Piece {
  const matches = matchingLines(snapshot, item, [item.head[0] + 1, item.reach[1]], selector, MOST.compactMatches);
  return { item, worth: WORTH.head, lines: [item.head[0], ...matches] };
}

export function sourcePieces(snapshot: Snapshot, item: Item, selector: LineSelector, isBest = false): Piece[] {
  const { head, reach, file, unit } = item;
  // A long docstring can fill the head, and the code after it matters as much.
  const docEnd = unit.symbol?.doc ? linesOf(snapshot.source(file), unit.symbol.doc)[1] : 0;
  const code: LineRange = [Math.max(docEnd, head[1]) + 1, Math.min(reach[1], docEnd + MOST.codeLines)];
  const tail: LineRange = [Math.max(head[1], docEnd > head[0] ? code[1] : 0) + 1, reach[1]];
  const around = (line: number): number[] => linesIn([Math.max(tail[0], line - 2), Math.min(tail[1], line + 2)]);
  const matches = new Set(matchingLines(snapshot, item, tail, selector, MOST.matches).flatMap(around));
  const rest = tail[1] - tail[0] < MOST.restLines ? linesIn(tail).filter((line) => !matches.has(line)) : [];
  const holder = snapshot.outline(file).symbols[unit.symbol?.parent ?? -1];
  const optional: Piece[] = [
    { item, worth: WORTH.code, lines: docEnd > head[0] ? linesIn(code) : [] },
    { item, worth: WORTH.matches, lines: [...matches] },
    { item, worth: WORTH.rest, lines: rest },
    { item, worth: WORTH.doc, lines: linesIn([reach[0], head[0] - 1]) },
    {
      item,
      worth: WORTH.imports,
      lines: [],
      surroundings: isBest ? [...importLines(snapshot, item), ...(holder ? [holder.line] : [])] : [],
    },
  ];
  return [
    { item, worth: WORTH.head, lines: linesIn(head) },
    ...optional.filter(({ lines, surroundings }) => lines.length || surroundings?.length),
  ];
}

function importLines(snapshot: Snapshot, { file, unit, reach }: Item): number[] {
  const source = snapshot.source(file);
  const used = new Set(
    source.text.slice(source.offsetOf(unit.line), source.offsetOf(unit.endLine + 1)).match(/[\w$]+(?=[.(<])/g),
  );
  const lines = snapshot.imports(file).flatMap(({ module, name, alias, span }) => {
    const [first, last] = linesOf(source, span);
    const bound = alias ?? name ?? lastSegment(module);
    return used.has(bound) && first === last && last < reach[0] ? [first] : [];
  });
  return [...new Set(lines)].slice(0, MOST.imports);
}

function neighbourPieces(graph: Graph, item: Item): Piece[] {
  const { snapshot } = graph;
  const isInside = (unit: number): boolean =>
    snapshot.fileOf(unit) === item.file &&
    snapshot.unit(unit).line >= item.unit.line &&
    snapshot.unit(unit).line <= item.unit.endLine;
  const callees = [
    ...new Set(
      graph
        .callees(item.number)
        .filter(({ to }) => CALLABLE_KINDS.has(snapshot.unit(to).symbol?.kind ?? ''))
        .map(({ to }) => to),
    ),
  ].filter((unit) => !isInside(unit));
  const calls = callees.map((unit): Neighbour => {
    const { line, symbol } = snapshot.unit(unit);
    return { relation: 'calls', path: snapshot.fileOf(unit).path, line, text: clip(symbol?.signature ?? '', 120) };
  });
  const sites = hasFewCallers(snapshot, item.number)
    ? graph.callers(item.number).filter(({ from }) => !isInside(from))
    : [];
  const callers = sites
    .filter(({ from }, index) => sites[index - 1]?.from !== from)
    .map(({ from, line }): Neighbour => {
      const { path } = snapshot.fileOf(from);
      return { relation: roleOf(path) === 'test' ? 'tested by' : 'called by', path, line, text: snapshot.nameOf(from) };
    });
  const piece = (kind: 'calls' | 'callers' | 'tests', neighbours: Neighbour[]): Piece[] =>
    neighbours.length
      ? [
          {
            item,
            worth: WORTH[kind],
            lines: [],
            neighbours: neighbours.slice(0, MOST[kind]),
            leftOut: neighbours.length - MOST[kind],
          },
        ]
      : [];
  return [
    ...piece('calls', calls),
    ...piece(
      'callers',
      callers.filter(({ relation }) => relation === 'called by'),
    ),
    ...piece(
      'tests',
      callers.filter(({ relation }) => relation === 'tested by'),
    ),
  ];
}
