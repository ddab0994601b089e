import type { IndexedFile } from '../index/snapshot.ts';
import { TYPE_KINDS } from '../languages/facts.ts';
import { memoized } from '../support/collections.ts';
import { type Edge, type Graph, isEdge } from './graph.ts';

/** An edge as the map needs it. One in the first line of a type comes with all that the type derives from. */
export type Use = [from: number, to: number, isValue: 0 | 1, bases?: number[]];

/** Gives what `compute` gave for this key and tree before, perhaps in another process. */
export type Keep = <Value>(key: string, compute: () => Promise<Value>) => Promise<Value>;

const knownOf = memoized((_: Graph) => new Map<IndexedFile, Use[]>());

/** What each of some files uses. Resolving that is most of the work of a map. */
export async function usesIn(graph: Graph, files: IndexedFile[], keep?: Keep): Promise<Use[][]> {
  const known = knownOf(graph);
  const resolve = async (): Promise<Use[][]> => files.map((file) => known.get(file) ?? usesOf(graph, file));
  const uses = await (keep?.(files.map(({ id }) => id).join(), resolve) ?? resolve());
  for (const [index, file] of files.entries()) known.set(file, uses[index]);
  return uses;
}

function usesOf(graph: Graph, file: IndexedFile): Use[] {
  const { symbols } = graph.snapshot.outline(file);
  const useOf = ({ from, to, line, kind }: Edge): Use => {
    const symbol = symbols[from - file.firstUnit];
    const isValue = kind === 'value' ? 1 : 0;
    const isInHeader = symbol?.line === line && TYPE_KINDS.has(symbol.kind);
    return isInHeader ? [from, to, isValue, graph.overridden(from)] : [from, to, isValue];
  };
  return graph
    .linksIn(file, { uses: true })
    .filter((link) => isEdge(link))
    .map(useOf);
}
