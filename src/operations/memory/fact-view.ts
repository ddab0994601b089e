import type { Snapshot } from '../../index/snapshot.ts';
import { type AnchorState, stateOf } from '../../memory/anchors.ts';
import type { Fact } from '../../memory/facts.ts';
import { placeName } from '../../memory/markers.ts';
import { oneLine } from '../../memory/presentation.ts';
import { isoDay, isoTime } from '../../support/time.ts';
import type { Call } from '../call.ts';

export const MAX_FACT_LENGTH = 2000;

export const ANCHOR_FLAGS: Record<AnchorState, string> = {
  current: '',
  changed: ' [stale: the code has changed since]',
  gone: ' [stale: no longer there]',
};

export interface FactView {
  text: string;
  data: Record<string, unknown>;
}

/** Each fact, with the state of the code that it is about. The index is opened only if there is such code. */
export async function factViews(call: Call, repoId: string | undefined, facts: Fact[]): Promise<FactView[]> {
  const snapshot = facts.some(({ anchors }) => anchors.length) ? (await call.open(repoId)).snapshot : undefined;
  return facts.map(({ id, kind, topic, text, agent, createdAt, supersededBy, anchors, links }) => {
    const about = anchors.map((anchor) => ({
      path: anchor.path,
      symbol: anchor.symbol,
      state: stateOf(snapshot as Snapshot, anchor),
    }));
    const details = [
      ...(supersededBy === null ? [] : [`superseded by #${supersededBy}`]),
      ...about.map((anchor) => `about ${placeName(anchor)}${ANCHOR_FLAGS[anchor.state]}`),
      ...links.map(({ source, relation, target }) => `#${source} ${relation} #${target}`),
    ];
    const heading = `#${id} [${topic}] ${kind}, ${isoDay(createdAt)}: ${oneLine(text, MAX_FACT_LENGTH)}`;
    return {
      text: [heading, ...details].join('\n  '),
      data: {
        id,
        kind,
        topic,
        text,
        agent_id: agent,
        created_at: isoTime(createdAt),
        superseded_by: supersededBy,
        symbols: about.map((anchor) => ({ ...anchor, symbol: anchor.symbol || null })),
        stale: about.some(({ state }) => state !== 'current'),
        links,
      },
    };
  });
}
