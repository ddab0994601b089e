import type { Snapshot } from '../../index/snapshot.ts';
import { stateOf } from '../../memory/anchors.ts';
import { factsAbout } from '../../memory/facts.ts';
import { listLocks } from '../../memory/locks.ts';
import { listMarkers, type Place, placeName } from '../../memory/markers.ts';
import { oneLine } from '../../memory/presentation.ts';
import { escapeRegExp } from '../../support/text.ts';
import { isoDay } from '../../support/time.ts';
import type { Repository } from '../../workspace/repositories.ts';
import type { Call } from '../call.ts';
import type { View } from '../operation.ts';
import type { Annotation } from '../reply.ts';
import { markerData, markerText } from './bus.ts';
import { ANCHOR_FLAGS } from './fact-view.ts';
import { heldText, remainingSeconds } from './locks.ts';
import { memoryOf } from './shared.ts';

const FACT_LENGTH = 300;

/** What memory and other agents have to say about the code in a reply, given that reply at its longest. */
export async function annotationsFor(call: Call, fullView: () => View): Promise<Annotation[]> {
  const repoId = call.args.repo_id as string | undefined;
  const repositories = call.opened.length
    ? call.opened.map(({ repository }) => repository)
    : ownRepository(call, repoId);
  const database = memoryOf(call);
  const annotations: Annotation[] = [];
  let view: View | undefined;
  for (const { id, family } of repositories) {
    const isOther = (agent: string): boolean => call.agent.isShared || agent !== call.agent.id;
    const markers = listMarkers(database, family).filter(({ agent }) => isOther(agent));
    const locks = listLocks(database, family).filter(({ holder }) => isOther(holder));
    if (!markers.length && !locks.length && !database.get('SELECT 1 FROM facts WHERE project = ?', family)) continue;
    view ??= fullView();
    const prefix = repoId === '*' ? `${id}:` : '';
    const pathsIn = ({ files = [] }: View): string[] =>
      files.flatMap(({ path }) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []));
    const about = (place: Place) => (shown: View) => prominence(place, pathsIn(shown), shown);
    for (const marker of markers) {
      annotations.push({
        text: `[marker] ${markerText(marker)}`,
        data: { type: 'marker', ...markerData(marker) },
        rankIn: about(marker),
      });
    }
    for (const lock of locks) {
      const data = { type: 'lock', path: lock.resource, held_by: lock.holder, remaining_sec: remainingSeconds(lock) };
      annotations.push({ text: `[lock] ${heldText(lock)}`, data, rankIn: about({ path: lock.resource, symbol: '' }) });
    }
    let snapshot: Snapshot | undefined = call.opened.find(({ repository }) => repository.id === id)?.snapshot;
    for (const { id: fact, kind, text, createdAt, anchors } of factsAbout(database, family, pathsIn(view))) {
      const anchor = anchors
        .filter((one) => about(one)(view as View) !== undefined)
        .sort((a, b) => (about(a)(view as View) ?? 0) - (about(b)(view as View) ?? 0))[0];
      if (!anchor) continue;
      snapshot ??= (await call.open(id)).snapshot;
      const state = stateOf(snapshot, anchor);
      const said = oneLine(text, FACT_LENGTH);
      annotations.push({
        text: `[saved ${kind} #${fact}, ${isoDay(createdAt)}] ${placeName(anchor)}: ${said}${ANCHOR_FLAGS[state]}`,
        data: {
          type: kind,
          id: fact,
          path: anchor.path,
          symbol: anchor.symbol || null,
          text: said,
          date: isoDay(createdAt),
          stale: state !== 'current',
        },
        rankIn: about(anchor),
      });
    }
  }
  return annotations.filter(({ rankIn }) => rankIn(view as View) !== undefined);
}

function ownRepository(call: Call, repoId: string | undefined): Repository[] {
  try {
    return [call.repositories.find(repoId ?? undefined)];
  } catch {
    // The reply is about something else, such as a command's output or a remote index.
    return [];
  }
}

/** How early a view shows a place, or nothing if it does not. A file, or a folder, comes before its symbols. */
function prominence({ path, symbol }: Place, paths: string[], { text }: View): number | undefined {
  if (!paths.some((shown) => shown === path || (!symbol && shown.startsWith(`${path}/`)))) return undefined;
  const from = Math.max(0, text.indexOf(path));
  if (!symbol) return from;
  const name = symbol.slice(symbol.lastIndexOf('.') + 1) || symbol;
  // A line that locates a namesake, such as another class's method, is not about this symbol.
  const located = text.split('\n').filter((line) => line.startsWith(`${path}:`) && line.includes(`.${name}`));
  if (located.length && !text.includes(symbol)) return undefined;
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g');
  word.lastIndex = text.lastIndexOf('\n', from) + 1;
  return word.exec(text)?.index;
}
