import { callersAcross, edgeAcross } from '../../graph/across.ts';
import { type Edge, graphOf } from '../../graph/graph.ts';
import type { Slice, SliceEdge, SliceOptions } from '../../graph/impact.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { PithError } from '../../support/error.ts';
import type { Call, OpenRepository } from '../call.ts';
import type { Item, Section } from './listing.ts';
import { certainty, siteItem } from './symbols.ts';

/** Where one end of an edge is. `id` is set for another repository than the one asked about. */
interface End {
  snapshot: Snapshot;
  id?: string;
}

export interface EdgeLists {
  sections: Section[];
  callers: Item[];
  callees: Item[];
  unresolved: Item[];
}

export function edgeLists(
  snapshot: Snapshot,
  { edges, unresolved }: Slice,
  subject = '',
  namesTargets = false,
): EdgeLists {
  const of = subject && ` of ${subject}`;
  const callers: Section = { title: `Callers${of}`, field: 'edges' };
  const callees: Section = { title: `Callees${of}`, field: 'edges' };
  const possible: Section = { title: 'Unresolved calls of that name', field: 'unresolved' };
  const open: Section = { title: `Unresolved callees${of}`, field: 'unresolved' };
  const here = { snapshot };
  const onSide = (side: SliceEdge['side']): SliceEdge[] => edges.filter((edge) => edge.side === side);
  return {
    sections: [callers, possible, callees, open],
    callers: onSide('callers').map((edge) => callerItem(here, here, edge, callers, namesTargets || edge.depth > 1)),
    callees: onSide('callees').map((edge) => calleeItem(here, here, edge, callees, namesTargets || edge.depth > 1)),
    unresolved: unresolved.map((link) => siteItem(snapshot, link, link.side === 'callers' ? possible : open)),
  };
}

function callerItem(from: End, to: End, edge: Edge, section: Section, namesTarget: boolean): Item {
  const item = siteItem(from.snapshot, edge, section, namesTarget ? ` → ${to.snapshot.nameOf(edge.to)}` : '');
  return {
    ...item,
    group: pathIn(from, edge.from),
    data: edgeData(from, to, edge),
    file: from.id ? undefined : item.file,
  };
}

function calleeItem(from: End, to: End, edge: Edge, section: Section, namesSource: boolean): Item {
  const source = namesSource ? `${from.snapshot.nameOf(edge.from)}:` : '';
  const text = ` ${to.snapshot.unit(edge.to).line} ${to.snapshot.nameOf(edge.to)} ← ${source}${edge.line}${certainty(edge)}`;
  const file = to.id ? undefined : to.snapshot.fileOf(edge.to);
  return { section, group: pathIn(to, edge.to), text, data: edgeData(from, to, edge), file };
}

function pathIn({ snapshot, id }: End, unit: number): string {
  return `${id ? `[${id}] ` : ''}${snapshot.fileOf(unit).path}`;
}

function edgeData(from: End, to: End, edge: Edge): Record<string, unknown> {
  const end = ({ snapshot, id }: End, unit: number): Record<string, unknown> => ({
    repo_id: id,
    path: snapshot.fileOf(unit).path,
    symbol: snapshot.nameOf(unit) || null,
  });
  const { line, confidence, reason, kind } = edge;
  return {
    from: end(from, edge.from),
    to: end(to, edge.to),
    line,
    confidence,
    reason,
    kind: kind === 'call' ? undefined : kind,
  };
}

/** Adds the direct calls between some symbols and the other registered repositories. */
export async function addEdgesAcross(
  call: Call,
  opened: OpenRepository,
  roots: number[],
  options: SliceOptions,
  lists: EdgeLists,
): Promise<void> {
  if (options.depth === 0) return;
  const [callers, , callees] = lists.sections;
  const here = { snapshot: opened.snapshot };
  const graph = graphOf(opened.snapshot);
  for (const { id, family } of call.repositories.primary()) {
    if (family === opened.repository.family) continue;
    const other = await call.open(id).catch((error: unknown) => {
      if (!(error instanceof PithError)) throw error;
      call.warnings.set('repository_unavailable', `Calls across repositories leave out ${id}: ${error.message}`);
    });
    if (!other) continue;
    // The reply is about one repository, whichever others it looked at.
    call.opened.splice(call.opened.indexOf(other), 1);
    const [there, theirs] = [{ snapshot: other.snapshot, id }, graphOf(other.snapshot)];
    for (const root of roots) {
      const incoming = options.direction === 'callees' ? [] : callersAcross(theirs, graph, root);
      const outgoing =
        options.direction === 'callers'
          ? []
          : graph.linksFrom(root).flatMap((link) => edgeAcross(graph, theirs, link) ?? []);
      for (const edge of incoming) lists.callers.push(callerItem(there, here, edge, callers, roots.length > 1));
      for (const edge of outgoing) lists.callees.push(calleeItem(here, there, edge, callees, roots.length > 1));
    }
  }
}
