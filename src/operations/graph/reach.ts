import { type Graph, graphOf } from '../../graph/graph.ts';
import { EVERY_FILE, likeliestFiles } from '../../graph/shortlist.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { plural } from '../../support/text.ts';
import type { Call } from '../call.ts';

/** The graph as one call may read it. The reply says so if that leaves files out. */
export function graphFor(call: Call, snapshot: Snapshot): Graph {
  const unread = new Set<IndexedFile>();
  const warn = (files: IndexedFile[]): void => {
    for (const file of files) unread.add(file);
    const left = `${plural(unread.size, 'more file')} with the name went unread`;
    call.warnings.set('not_exhaustive', `Lists and counts are partial: ${left}. exhaustive=true reads all.`);
  };
  return graphOf(snapshot).reading(call.args.exhaustive ? EVERY_FILE : likeliestFiles(snapshot, warn));
}
