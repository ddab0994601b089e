import { stateOf } from '../../memory/anchors.ts';
import { factsAbout } from '../../memory/facts.ts';
import { listLocks } from '../../memory/locks.ts';
import { listMarkers, type Place, placeName } from '../../memory/markers.ts';
import { oneLine } from '../../memory/presentation.ts';
import { isoDay } from '../../support/time.ts';
import type { Repository } from '../../workspace/repositories.ts';
import type { Call } from '../call.ts';
import type { View } from '../operation.ts';
import type { Annotation } from '../reply.ts';
import { markerData, markerText } from './bus.ts';
import { ANCHOR_FLAGS } from './fact-view.ts';
import { heldText, remainingSeconds } from './locks.ts';
import { pathAsIndexed } from './places.ts';
import { fileProminence, symbolProminence } from './prominence.ts';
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
  for (const { id, family, root } of repositories) {
    const isOther = (agent: string): boolean => call.agent.isShared || agent !== call.agent.id;
    const markers = listMarkers(database, family).filter(({ agent }) => isOther(agent));
    const locks = listLocks(database, family).filter(({ holder }) => isOther(holder));
    if (!markers.length && !locks.length && !database.get('SELECT 1 FROM facts WHERE project = ?', family)) continue;
    view ??= fullView();
    const prefix = repoId === '*' ? `${id}:` : '';
    const pathsIn = ({ files = [] }: View): string[] =>
      files.flatMap(({ path }) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []));
    const paths = pathsIn(view);
    const facts = factsAbout(database, family, paths);
    const needsIndex = facts.length > 0 || markers.some(({ path, symbol }) => symbol && paths.includes(path));
    const opened = call.opened.find(({ repository }) => repository.id === id);
    const snapshot = needsIndex ? (opened ?? (await call.open(id))).snapshot : undefined;
    const about = (place: Place) => (shown: View) => {
      if (!place.symbol) return fileProminence(place.path, pathsIn(shown), shown);
      return snapshot && pathsIn(shown).includes(place.path) ? symbolProminence(place, snapshot, shown) : undefined;
    };
    for (const marker of markers) {
      annotations.push({
        text: `[marker] ${markerText(marker)}`,
        data: { type: 'marker', ...markerData(marker) },
        rankIn: about(marker),
      });
    }
    for (const lock of locks) {
      const path = pathAsIndexed(root, lock.resource) ?? lock.resource;
      const data = { type: 'lock', path, held_by: lock.holder, remaining_sec: remainingSeconds(lock) };
      annotations.push({ text: `[lock] ${heldText(lock)}`, data, rankIn: about({ path, symbol: '' }) });
    }
    for (const { id: fact, kind, text, createdAt, anchors } of facts) {
      const anchor = anchors
        .filter((one) => about(one)(view as View) !== undefined)
        .sort((a, b) => (about(a)(view as View) ?? 0) - (about(b)(view as View) ?? 0))[0];
      if (!anchor || !snapshot) continue;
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
