import { type Graph, graphOf } from '../../graph/graph.ts';
import { EVERY_FILE, likeliestFiles, type Sought } from '../../graph/shortlist.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { memoized } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import type { Call } from '../call.ts';

const unreadOf = memoized((_: Graph) => new Map<Sought['list'], Set<IndexedFile>>());

/** The graph as one call may read it. The reply names the lists for which that leaves files out. */
export function graphFor(call: Call, snapshot: Snapshot): Graph {
  const warn = (files: IndexedFile[], { list }: Sought): void => {
    const unread = unreadOf(graph);
    unread.set(list, new Set([...(unread.get(list) ?? []), ...files]));
    const lists = [...unread].map(([each, { size }]) => `${each} (${plural(size, 'more file')} unread)`);
    call.warnings.set('not_exhaustive', `Partial lists and counts: ${lists.join(', ')}. exhaustive=true reads all.`);
  };
  const graph = graphOf(snapshot).reading(call.args.exhaustive ? EVERY_FILE : likeliestFiles(snapshot, warn));
  return graph;
}

export function isPartial(graph: Graph, list: Sought['list']): boolean {
  return unreadOf(graph).has(list);
}
