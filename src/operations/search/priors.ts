import { adapts } from '../../config/learning.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { listMarkers, type Marker, type MarkerKind } from '../../memory/markers.ts';
import { hasMemory, openMemory } from '../../memory/store.ts';
import type { Priors } from '../../search/rank.ts';
import { editedFiles } from '../../search/recent-edits.ts';
import { groupBy, memoized } from '../../support/collections.ts';
import type { Call, OpenRepository } from '../call.ts';

/** One point is about a factor of e in the odds of being the answer, so these only break near-ties. */
const EDITED_POINTS = 0.5;
/** A marker counts the same until it expires, so that the order does not drift with the clock. */
const MARKER_POINTS: Record<MarkerKind, number> = { hot: 0.5, stuck: 0.5, claimed: 0.25, done: 0.25, avoid: -0.5 };
/** More than this is a formatter's run or a first import, which says nothing about the task. */
const MOST_EDITED_FILES = 100;

/** What the work under way in a repository adds to the points of its units. */
export async function priorsFor(
  call: Call,
  { repository, index, snapshot, isComplete }: OpenRepository,
): Promise<Priors> {
  const { learning } = call.config;
  const priors: Priors = {};
  if (isComplete && adapts(learning, 'recent_edits')) {
    const edited = await editedFiles(index, snapshot, call.engine.paths.cache);
    if (edited.size > 0 && edited.size <= MOST_EDITED_FILES)
      priors.recent_edit = (unit) => (edited.has(snapshot.fileOfUnit[unit]) ? EDITED_POINTS : 0);
  }
  const markers = adapts(learning, 'markers') ? othersMarkers(call, repository.family) : [];
  if (markers.length > 0) priors.marker = markerPoints(snapshot, markers);
  return priors;
}

function othersMarkers(call: Call, project: string): Marker[] {
  if (!hasMemory(call.engine.paths)) return [];
  try {
    const { id, isShared } = call.agent;
    return listMarkers(call.engine.service(openMemory), project).filter(({ agent }) => isShared || agent !== id);
  } catch {
    // The reply's annotations meet the same fault, and report it.
    return [];
  }
}

/** Of the markers on a unit, its owners, its file and its folders, the highest and the lowest count. */
function markerPoints(snapshot: Snapshot, markers: Marker[]): (unit: number) => number {
  const byPath = groupBy(markers, ({ path }) => path);
  const around = memoized(({ path }: IndexedFile): Marker[] => {
    const names = path.split('/');
    return names.flatMap((_, depth) => byPath.get(names.slice(0, depth + 1).join('/')) ?? []);
  });
  return (unit) => {
    const points = around(snapshot.fileOf(unit))
      .filter(({ symbol }) => !symbol || `${snapshot.nameOf(unit)}.`.startsWith(`${symbol}.`))
      .map(({ kind }) => MARKER_POINTS[kind]);
    return Math.max(0, ...points) + Math.min(0, ...points);
  };
}
