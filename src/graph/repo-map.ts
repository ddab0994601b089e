import { definitionKey } from '../index/marks.ts';
import { IS_GENERATED } from '../index/segment.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from '../languages/facts.ts';
import { callKey, importKey, useKey } from '../languages/references.ts';
import { languageById } from '../languages/table.ts';
import { roleOf } from '../search/file-roles.ts';
import { groupBy, memoized, sum } from '../support/collections.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { type Edge, type Graph, isEdge } from './graph.ts';
import { rulesFor } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import { DECLARATION_FILE, MIN_WIRED, type MapNode as Node, withoutTrivia } from './map-trivia.ts';

export interface MapOptions {
  filter?: PathFilter;
  includeTests: boolean;
  /** Units that match a query, best first. */
  matches: number[];
  limit: number;
}

export interface MapEntry {
  unit: number;
  score: number;
  /** Its most used methods. */
  members: number[];
  /** `entry`, `registry`, `interface`, `is X`, `N implementations`. */
  marks: string[];
}

// In a larger repository the calls of the most imported files stand for all.
const MAX_LINES_READ = 90_000;
const ROUNDS = 12;
const DAMPING = 0.7;
// Each symbol shown makes the next of its file, and of its folder, count for less.
const FILE_DECAY = 0.6;
const FOLDER_DECAY = 0.93;
const MAX_MEMBERS = 5;
// Trivia only fills up a map of fewer symbols than this, or one of a chosen path.
const MIN_ENTRIES = 12;

const ENTRY_FILE = /(^|\/)(__main__\.py|main\.\w+|cli\.\w+|Program\.cs|(bin|cmd)\/.*)$/;
const ENTRY_NAME = /^(cli|run|create_app|createApp)$/;
const SIDE_FOLDER = /(^|\/)(\.\w+|scripts?|tools?|build|perf[\w-]*|migrations|locale)\//;
const TRIVIA =
  /(Error|Exception|Warning|Utils?|Helpers?|Preconditions|Attribute|Benchmark)$|(^|\/)_?(utils?|helpers?|compat|errors?|exceptions?)[./]/i;

/** The symbols that say most about a repository, the most telling first. */
export function rankForMap(graph: Graph, options: MapOptions): { entries: MapEntry[]; total: number } {
  const { snapshot } = graph;
  const files = snapshot.files.filter((file) => isMapped(snapshot, file, options));
  const { nodes, nodeOf, memberUses } = connect(graph, files);
  const bias = new Map<Node, number>();
  options.matches.forEach((unit, place) => {
    const node = nodeOf.get(unit);
    if (node && !bias.has(node)) bias.set(node, 1 / (place + 2));
    memberUses.set(unit, (memberUses.get(unit) ?? 0) + 200 / (place + 2));
  });
  markEntries(graph, nodeOf);
  const isPartial = sum(files.map(({ content }) => content.lineCount)) > MAX_LINES_READ;
  const rank = centrality(nodes, bias);
  const scored = nodes
    .map((node) => ({
      node,
      score:
        Math.sqrt(rank.get(node) ?? 0) * substance(node) * renown(snapshot, node) * (1 + 12 * (bias.get(node) ?? 0)),
    }))
    .sort((a, b) => b.score - a.score || a.node.unit - b.node.unit);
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
  telling.sort((a, b) => b.score - a.score || a.node.unit - b.node.unit);
  const wanted = options.filter ? Infinity : Math.max(MIN_ENTRIES, telling.length);
  const best = [...telling, ...trivia].slice(0, Math.min(wanted, options.limit));
  const methods = groupBy(
    [...nodeOf].filter(([unit, node]) => unit !== node.unit),
    ([, node]) => node,
  );
  const entries = best.map(({ node, score }) => {
    const units = methods.get(node)?.map(([unit]) => unit) ?? [];
    const isStructural = node.symbol.kind === 'interface' && rulesFor(node.file.language).structural;
    const derived = isStructural ? graph.implementations(node.unit).length : node.derived;
    return {
      unit: node.unit,
      score,
      members: topMembers(snapshot, units, memberUses),
      marks: marksOf({ ...node, derived }, isPartial ? '+' : ''),
    };
  });
  return { entries, total: nodes.length };
}

function isMapped(snapshot: Snapshot, file: IndexedFile, { filter, includeTests }: MapOptions): boolean {
  const { path, language, content, firstUnit } = file;
  if (!languageById(language) || !content.symbolCount || snapshot.columns.flags[firstUnit] & IS_GENERATED) return false;
  const role = roleOf(path);
  if (filter) return filter(path) && (includeTests || role !== 'test');
  return (role === 'source' && !SIDE_FOLDER.test(path)) || (includeTests && role === 'test');
}

const edgesByFile = memoized((_: Graph) => new Map<IndexedFile, Edge[]>());

function connect(
  graph: Graph,
  files: IndexedFile[],
): { nodes: Node[]; nodeOf: Map<number, Node>; memberUses: Map<number, number> } {
  const { snapshot } = graph;
  const nodeOf = topLevelNodes(snapshot, files);
  const memberUses = new Map<number, number>();
  const importers = (path: string): number =>
    snapshot.postings(importKey(`/${path.replace(/\/(__init__|index)\.\w+$/, '')}`)).units.length;
  const byImporters = files.map((file) => ({ file, count: importers(file.path) })).sort((a, b) => b.count - a.count);
  let linesLeft = MAX_LINES_READ;
  for (const { file } of byImporters) {
    linesLeft -= file.content.lineCount;
    if (linesLeft < 0) break;
    const edges = edgesByFile(graph).get(file) ?? graph.linksIn(file, { uses: true }).filter((link) => isEdge(link));
    edgesByFile(graph).set(file, edges);
    for (const edge of edges) {
      const [from, to] = [nodeOf.get(edge.from), nodeOf.get(edge.to)];
      memberUses.set(edge.to, (memberUses.get(edge.to) ?? 0) + (from === to ? 0.1 : 1));
      if (!to || from === to) continue;
      if (to.file !== file) to.usingFiles.add(file);
      else if (from) to.isUsedAtHome = true;
      from?.uses.add(to);
      const isInHeader =
        from && edge.from === from.unit && edge.line === from.symbol.line && TYPE_KINDS.has(from.symbol.kind);
      if (isInHeader && graph.overridden(from.unit).includes(to.unit)) {
        if (!from.bases.has(to)) to.derived++;
        from.bases.add(to);
      } else if (edge.kind === 'value' && edge.to === to.unit && to.symbol.bodyStart !== undefined) from?.wires.add(to);
    }
  }
  return { nodes: [...new Set(nodeOf.values())], nodeOf, memberUses };
}

function topLevelNodes(snapshot: Snapshot, files: IndexedFile[]): Map<number, Node> {
  const nodeOf = new Map<number, Node>();
  const types = new Map<string, Node>();
  const detached: [unit: number, owner: string][] = [];
  for (const file of files) {
    const { symbols } = snapshot.outline(file);
    symbols.forEach((symbol, index) => {
      const unit = file.firstUnit + index;
      const parent = nodeOf.get(file.firstUnit + symbol.parent);
      const key = `${folderOf(file.path)}/${symbol.qualifiedName.split('.')[0]}`;
      if (symbol.parent >= 0 && parent && parent.symbol.kind !== 'module') nodeOf.set(unit, parent);
      else if (symbol.kind === 'method') detached.push([unit, key]);
      else if (symbol.kind !== 'extension' && !symbol.isLocal) {
        const sets = { uses: new Set<Node>(), wires: new Set<Node>(), bases: new Set<Node>() };
        const node: Node = {
          unit,
          symbol,
          file,
          ...sets,
          usingFiles: new Set(),
          derived: 0,
          lines: symbol.endLine - symbol.line,
          methods: [],
          isUsedAtHome: false,
          isEntry: false,
        };
        nodeOf.set(unit, node);
        if (!types.has(key)) types.set(key, node);
      }
    });
  }
  for (const [unit, owner] of detached) {
    const node = types.get(owner);
    if (!node) continue;
    nodeOf.set(unit, node);
    node.methods.push(snapshot.nameOf(unit).replace(/.*\./, ''));
    node.lines += snapshot.columns.lines[unit];
  }
  return nodeOf;
}

/** PageRank, whose walks restart at the biased nodes where there are any. */
function centrality(nodes: Node[], bias: Map<Node, number>): Map<Node, number> {
  const biasShare = bias.size ? 0.9 / sum(bias.values()) : 0;
  const restart = (node: Node): number =>
    ((bias.size ? 0.1 : 1) * (1 + node.usingFiles.size / 4)) / nodes.length + biasShare * (bias.get(node) ?? 0);
  let rank = new Map(nodes.map((node) => [node, restart(node)]));
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Map(nodes.map((node) => [node, (1 - DAMPING) * restart(node)]));
    for (const [{ uses }, weight] of rank) {
      for (const used of uses) next.set(used, (next.get(used) ?? 0) + (DAMPING * weight) / (uses.size + 1));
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
function renown(snapshot: Snapshot, { symbol: { name, kind } }: Node): number {
  const count = (key: string): number => snapshot.postings(key).units.length;
  const files = Math.max(count(callKey(name)), TYPE_KINDS.has(kind) ? count(useKey(name)) : 0);
  return Math.log2(3 + files / Math.sqrt(count(definitionKey(name)) || 1));
}

/** A program's `main`, and what does the work in the file that the root's manifest names. */
function markEntries({ snapshot, workspace }: Graph, nodeOf: Map<number, Node>): void {
  const main = rulesFor('javascript').findModule(workspace.files, '', '.');
  const inMainFile = [...nodeOf.values()].filter(({ file }) => main && 'file' in main && main.file === file.path);
  const [busiest] = inMainFile.sort((a, b) => b.uses.size - a.uses.size);
  for (const [unit, node] of nodeOf) {
    const { path } = node.file;
    const name = snapshot.nameOf(unit).replace(/.*\./, '');
    const isOwn = unit === node.unit && node.symbol.bodyStart !== undefined;
    const isMain = /^main$/i.test(name) && snapshot.unit(unit).symbol?.bodyStart !== undefined;
    const isInMainFile = node === busiest;
    node.isEntry ||= isMain || (isOwn && (isInMainFile || (ENTRY_NAME.test(name) && ENTRY_FILE.test(path))));
  }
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

function topMembers(snapshot: Snapshot, units: number[], uses: Map<number, number>): number[] {
  const methods = units.flatMap((unit) => {
    const { kind, name, isPrivate, isLocal, line, endLine } = snapshot.unit(unit).symbol as SymbolFact;
    const isTelling =
      kind === 'method' && !isPrivate && !isLocal && !/^(__|\[)|^(toString|equals|hashCode)$/i.test(name);
    return isTelling
      ? [{ unit, name, weight: Math.sqrt(1 + (uses.get(unit) ?? 0)) * Math.log2(2 + endLine - line) }]
      : [];
  });
  const byName = [...groupBy(methods, ({ name }) => name).values()];
  const weightOf = (group: typeof methods): number => sum(group.map(({ weight }) => weight));
  return byName
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MAX_MEMBERS)
    .map(([{ unit }]) => unit);
}
