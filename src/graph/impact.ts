import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { TYPE_KINDS } from '../languages/facts.ts';
import { callKey } from '../languages/references.ts';
import { roleOf } from '../search/file-roles.ts';
import { groupBy, memoized } from '../support/collections.ts';
import { type Edge, type Graph, isEdge, type Link } from './graph.ts';
import { isCall } from './model/model.ts';

export interface SliceOptions {
  direction: 'callers' | 'callees' | 'both';
  depth: number;
  minConfidence: number;
  keepAmbiguous: boolean;
  maxNodes: number;
}

export interface SliceEdge extends Edge {
  side: 'callers' | 'callees';
  /** 1 for an edge of a root. */
  depth: number;
}

export interface Slice {
  edges: SliceEdge[];
  /** Calls of a root's name that may or may not reach it, and a root's own calls that lead nowhere known. */
  unresolved: (Link & { side: SliceEdge['side'] })[];
  /** How many symbols were left out at `maxNodes`. */
  omitted: number;
}

export const MAX_TEST_DEPTH = 3;
// The search for tests passes over names that so many files call that nearly every test would be reached.
const MAX_CALLING_FILES = 40;
const MAX_SYMBOLS_SEARCHED = 24;

/** The calls around some symbols, the nearest first. */
export function sliceAround(graph: Graph, roots: number[], options: SliceOptions): Slice {
  const { direction, minConfidence, keepAmbiguous, maxNodes } = options;
  const slice: Slice = { edges: [], unresolved: [], omitted: 0 };
  const [nodes, omitted] = [new Set(roots), new Set<number>()];
  const sides = direction === 'both' ? (['callers', 'callees'] as const) : [direction];
  const walks = sides.map((side) => ({ side, frontier: roots, seen: new Set(roots) }));
  for (let depth = 1; depth <= options.depth; depth++) {
    for (const walk of walks) {
      const { side, seen } = walk;
      const links = walk.frontier.flatMap((unit) => {
        if (side === 'callers') return graph.linksTo(unit);
        return depth === 1 ? graph.linksFrom(unit) : linksWhenCalled(graph, unit);
      });
      walk.frontier = [];
      for (const link of distinct(sourceFirst(graph, links))) {
        if (!isEdge(link, minConfidence) || (link.status === 'ambiguous' && !keepAmbiguous)) {
          const isOpen = link.status === 'unresolved' || link.status === 'ambiguous' || link.to !== undefined;
          if (depth === 1 && isOpen) slice.unresolved.push({ ...link, side });
          continue;
        }
        const far = side === 'callers' ? link.from : link.to;
        if (side === 'callees' && link.kind === 'type') continue;
        if (!nodes.has(far) && nodes.size >= maxNodes + roots.length) {
          omitted.add(far);
          continue;
        }
        nodes.add(far);
        slice.edges.push({ ...link, side, depth });
        if (!seen.has(far) && (side === 'callers' || isCall(link))) walk.frontier.push(far);
        seen.add(far);
      }
    }
  }
  return { ...slice, omitted: omitted.size };
}

/** Calling a class runs its constructor, and none of its other methods. */
function linksWhenCalled(graph: Graph, unit: number): Link[] {
  const { snapshot } = graph;
  if (!TYPE_KINDS.has(snapshot.unit(unit).symbol?.kind ?? '')) return graph.linksFrom(unit);
  const file = snapshot.fileOf(unit);
  const { symbols, rules } = graph.model(file);
  return symbols.flatMap(({ parent, kind, name }, index) => {
    const isConstructor =
      file.firstUnit + parent === unit && (kind === 'constructor' || rules.constructors.includes(name));
    return isConstructor && parent >= 0 ? graph.linksFrom(file.firstUnit + index) : [];
  });
}

/** `f(a) === f(b)` is one place to look at. */
function distinct(links: Link[]): Link[] {
  return [
    ...groupBy(links, ({ from, to, line, name, confidence }) => `${from} ${to} ${line} ${name} ${confidence}`).values(),
  ].map(([first]) => first);
}

function isTestFile({ path }: IndexedFile): boolean {
  return roleOf(path) === 'test';
}

function isTest({ snapshot }: Graph, unit: number): boolean {
  return isTestFile(snapshot.fileOf(unit));
}

export function sourceFirst<T extends Link>(graph: Graph, links: T[]): T[] {
  const tests = new Set([...new Set(links.map(({ from }) => from))].filter((unit) => isTest(graph, unit)));
  return links.toSorted((a, b) => +tests.has(a.from) - +tests.has(b.from) || +!isCall(a) - +!isCall(b));
}

const hasTests = memoized(({ files }: Snapshot) => files.some(isTestFile));

/** The test code that reaches some symbols through a few calls, the nearest first. */
export function testsReaching(graph: Graph, roots: number[]): number[] {
  const { snapshot } = graph;
  if (!hasTests(snapshot)) return [];
  const tests = new Set(roots.filter((unit) => isTest(graph, unit)));
  const seen = new Set(roots);
  const isRare = (unit: number): boolean =>
    snapshot.count(callKey(snapshot.unit(unit).symbol?.name ?? '')) <= MAX_CALLING_FILES;
  const searching = graph.reading((files, sought) => graph.shortlist(files, { ...sought, list: 'tests' }));
  let frontier = roots;
  for (let depth = 1; depth <= MAX_TEST_DEPTH; depth++) {
    const among = depth === MAX_TEST_DEPTH ? isTestFile : undefined;
    const callers = new Set(frontier.flatMap((unit) => searching.callers(unit, among)).map(({ from }) => from));
    const fresh = [...callers].filter((unit) => !seen.has(unit));
    for (const unit of fresh) seen.add(unit);
    for (const unit of fresh) if (isTest(graph, unit)) tests.add(unit);
    frontier = fresh.filter((unit) => !tests.has(unit) && isRare(unit)).slice(0, MAX_SYMBOLS_SEARCHED);
  }
  return [...tests];
}
