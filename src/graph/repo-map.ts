import { definitionKey } from '../index/marks.ts';
import { IS_GENERATED } from '../index/segment.ts';
import type { Snapshot } from '../index/snapshot.ts';
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from '../languages/facts.ts';
import { callKey, useKey } from '../languages/references.ts';
import { languageById } from '../languages/table.ts';
import { roleOf } from '../search/file-roles.ts';
import { groupBy, memoized, sum } from '../support/collections.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import type { Graph } from './graph.ts';
import { rulesFor } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import { type Structure, structureOf, topLevelNodes } from './map-structure.ts';
import { DECLARATION_FILE, MIN_WIRED, type MapNode as Node, withoutTrivia } from './map-trivia.ts';
import type { Keep } from './map-uses.ts';
import { isLarge } from './scale.ts';

export interface MapOptions {
  filter?: PathFilter;
  includeTests: boolean;
  /** Units that match a query, best first. */
  matches: number[];
  limit: number;
  keep?: Keep;
}

export interface MapEntry {
  unit: number;
  /** Its most used methods. */
  members(): number[];
  /** `entry`, `registry of N`, `is X`, `N implementations`. */
  marks: string[];
}

const ROUNDS = 12;
const DAMPING = 0.7;
// Each symbol shown makes the next of its file, and of its folder, count for less.
const FILE_DECAY = 0.6;
const FOLDER_DECAY = 0.93;
const MAX_MEMBERS = 5;
// Trivia only fills up a map of fewer symbols than this, or one of a chosen path.
const MIN_ENTRIES = 12;
// In a very large repository, only so many of the most central symbols are looked up for their renown.
const MAX_CONTENDERS = 3000;

const SIDE_FOLDER = /(^|\/)(\.\w+|scripts?|tools?|build|perf[\w-]*|migrations|locale)\//;
const TRIVIA =
  /(Error|Exception|Warning|Utils?|Helpers?|Preconditions|Attribute|Benchmark)$|(^|\/)_?(utils?|helpers?|compat|errors?|exceptions?)[./]/i;

/** The symbols that say most about a repository, the most telling first. `unranked` counts the files left out. */
export async function rankForMap(
  graph: Graph,
  options: MapOptions,
): Promise<{ entries: MapEntry[]; total: number; unranked: number }> {
  const { snapshot } = graph;
  const files = mappable(snapshot)
    .filter((each) => isMapped(each, options))
    .map(({ file }) => file);
  const structure = await structureOf(graph, files, options.keep);
  const matched = new Set(options.matches.map((unit) => snapshot.fileOf(unit)));
  const added = files.filter((file) => matched.has(file) && !structure.files.has(file));
  const addedNodeOf = topLevelNodes(snapshot, added);
  const nodes = [...structure.nodes, ...new Set(addedNodeOf.values())];
  const bias = new Map<Node, number>();
  options.matches.forEach((unit, place) => {
    const node = structure.nodeOf.get(unit) ?? addedNodeOf.get(unit);
    if (node && !bias.has(node)) bias.set(node, 1 / (place + 2));
  });
  const matchUses = new Map(options.matches.map((unit, place) => [unit, 200 / (place + 2)]));
  const usesOf = (unit: number): number => (structure.memberUses.get(unit) ?? 0) + (matchUses.get(unit) ?? 0);
  const { uses, substances } = measuresOf(structure);
  const rank = centrality(nodes, uses, bias);
  const weights = Float64Array.from(
    nodes,
    (node, place) => Math.sqrt(rank[place]) * (substances[place] ?? substance(node)) * (1 + 12 * (bias.get(node) ?? 0)),
  );
  const least = isLarge(snapshot) ? (weights.toSorted().at(-Math.max(MAX_CONTENDERS, options.limit)) ?? 0) : 0;
  const contenders = nodes.flatMap((node, place) => (weights[place] < least ? [] : { node, score: weights[place] }));
  const renown = renownOf(
    snapshot,
    contenders.map(({ node }) => node),
  );
  const scored = contenders.map(({ node, score }, place) => ({ node, score: score * renown[place] })).sort(bestFirst);
  const core = withoutTrivia(
    snapshot,
    scored.map(({ node }) => node),
  );
  const isTelling = ({ node }: { node: Node }): boolean => core.has(node) || bias.has(node);
  const [telling, trivia] = [scored.filter(isTelling), scored.filter((entry) => !isTelling(entry))];
  const shown = new Map<string, number>();
  for (const entry of telling) {
    const { path } = entry.node.file;
    const [inFile, inFolder] = [shown.get(path) ?? 0, shown.get(folderOf(path)) ?? 0];
    entry.score *= FILE_DECAY ** inFile * Math.max(0.4, FOLDER_DECAY ** inFolder);
    shown.set(path, inFile + 1).set(folderOf(path), inFolder + 1);
  }
  telling.sort(bestFirst);
  const wanted = options.filter ? Infinity : Math.max(MIN_ENTRIES, telling.length);
  const best = [...telling, ...trivia].slice(0, Math.min(wanted, options.limit));
  const entries = best.map(({ node }) => {
    const isStructural = node.symbol.kind === 'interface' && rulesFor(node.file.language).structural;
    const derived = isStructural ? graph.implementations(node.unit).length : node.derived;
    return {
      unit: node.unit,
      members: () => topMembers(snapshot, node.members, usesOf),
      marks: marksOf({ ...node, derived }, structure.isPartial ? '+' : ''),
    };
  });
  return { entries, total: nodes.length, unranked: files.length - structure.files.size - added.length };
}

function bestFirst(a: { node: Node; score: number }, b: typeof a): number {
  return b.score - a.score || a.node.unit - b.node.unit;
}

const mappable = memoized(({ files, columns }: Snapshot) =>
  files
    .filter(
      ({ language, content, firstUnit }) =>
        languageById(language) && content.symbolCount && !(columns.flags[firstUnit] & IS_GENERATED),
    )
    .map((file) => ({ file, role: roleOf(file.path), isAside: SIDE_FOLDER.test(file.path) })),
);

function isMapped(
  { file, role, isAside }: ReturnType<typeof mappable>[number],
  { filter, includeTests }: MapOptions,
): boolean {
  if (filter) return filter(file.path) && (includeTests || role !== 'test');
  return (role === 'source' && !isAside) || (includeTests && role === 'test');
}

/** By the position of a node: the positions of those that it uses, and its substance. */
const measuresOf = memoized(({ nodes }: Structure) => {
  const places = new Map(nodes.map((node, place) => [node, place]));
  const uses = nodes.map((node) => Array.from(node.uses, (used) => places.get(used) as number));
  return { uses, substances: nodes.map(substance) };
});

/** PageRank by position, whose walks restart at the biased nodes where there are any. */
function centrality(nodes: Node[], uses: number[][], bias: Map<Node, number>): Float64Array {
  const biasShare = bias.size ? 0.9 / sum(bias.values()) : 0;
  const restart = Float64Array.from(
    nodes,
    (node) =>
      ((bias.size ? 0.1 : 1) * (1 + node.usingFiles.size / 4)) / nodes.length + biasShare * (bias.get(node) ?? 0),
  );
  const restarted = restart.map((share) => (1 - DAMPING) * share);
  let rank = restart;
  for (let round = 0; round < ROUNDS; round++) {
    const next = restarted.slice();
    for (let user = 0; user < uses.length; user++) {
      for (const used of uses[user]) next[used] += (DAMPING * rank[user]) / (uses[user].length + 1);
    }
    rank = next;
  }
  return rank;
}

/** Centrality alone favours small helpers. Architecture is in what is large, and also builds on other things. */
function substance(node: Node): number {
  const { symbol, uses, file, derived } = node;
  const isCode = TYPE_KINDS.has(symbol.kind) || CALLABLE_KINDS.has(symbol.kind) || node.wires.size >= MIN_WIRED;
  const size = Math.log2(2 + Math.min(1200, node.lines) + 8 * uses.size + 12 * derived);
  const isTrivial = DECLARATION_FILE.test(file.path) || TRIVIA.test(symbol.name) || TRIVIA.test(file.path);
  const weights = [
    isCode ? 1 : 0.2,
    symbol.kind === 'type' || symbol.kind === 'enum' ? 0.5 : 1,
    symbol.isPrivate ? 0.4 : 1,
  ];
  return weights.reduce((a, b) => a * b, size ** 2 * (isTrivial ? 0.3 : 1) * (node.isEntry ? 2 : 1));
}

/** What tests and examples name in many files is the public face, though the source itself may never use it. */
function renownOf(snapshot: Snapshot, nodes: Node[]): number[] {
  const counts = (key: (name: string) => string): number[] =>
    snapshot.countEach(nodes.map(({ symbol }) => key(symbol.name)));
  const [calls, uses, definitions] = [counts(callKey), counts(useKey), counts(definitionKey)];
  return nodes.map(({ symbol }, at) => {
    const files = Math.max(calls[at], TYPE_KINDS.has(symbol.kind) ? uses[at] : 0);
    return Math.log2(3 + files / Math.sqrt(definitions[at] || 1));
  });
}

function marksOf(node: Node, orMore: string): string[] {
  const { bases, derived, wires, symbol } = node;
  const marks = [
    node.isEntry && 'entry',
    wires.size >= MIN_WIRED && wires.size * 2 >= node.uses.size && `registry of ${wires.size}`,
    bases.size > 0 &&
      `is ${[...bases]
        .slice(0, 2)
        .map((base) => base.symbol.name)
        .join(', ')}`,
    derived > 0 &&
      `${derived}${orMore} ${symbol.kind === 'interface' ? 'implementation' : 'subtype'}${derived > 1 ? 's' : ''}`,
  ];
  return marks.filter((mark) => mark !== false);
}

function topMembers(snapshot: Snapshot, units: number[], usesOf: (unit: number) => number): number[] {
  const methods = units.flatMap((unit) => {
    const { kind, name, isPrivate, isLocal, line, endLine } = snapshot.unit(unit).symbol as SymbolFact;
    const isTelling =
      kind === 'method' && !isPrivate && !isLocal && !/^(__|\[)|^(toString|equals|hashCode)$/i.test(name);
    return isTelling ? [{ unit, name, weight: Math.sqrt(1 + usesOf(unit)) * Math.log2(2 + endLine - line) }] : [];
  });
  const byName = [...groupBy(methods, ({ name }) => name).values()];
  const weightOf = (group: typeof methods): number => sum(group.map(({ weight }) => weight));
  return byName
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MAX_MEMBERS)
    .map(([{ unit }]) => unit);
}
