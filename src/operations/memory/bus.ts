import * as z from 'zod';
import { announce, listPresence, markRead, messagesFor, sendMessage } from '../../memory/bus.ts';
import { listLocks } from '../../memory/locks.ts';
import {
  deleteMarker,
  listMarkers,
  type Marker,
  type Place,
  placeName,
  setMarker,
  strengthOf,
} from '../../memory/markers.ts';
import { nameText } from '../../memory/names.ts';
import { oneLine } from '../../memory/presentation.ts';
import { plural } from '../../support/text.ts';
import { ago, duration, isoTime } from '../../support/time.ts';
import type { Call } from '../call.ts';
import { type Draft, defineOperation, type View } from '../operation.ts';
import { offset, repoId } from '../parameters.ts';
import { pageData, pageFooter } from '../render.ts';
import { heldText, remainingSeconds } from './locks.ts';
import { pathAsIndexed, placeOf } from './places.ts';
import { agentId, memoryOf, projectOf, required, ttl, withoutSecrets } from './shared.ts';

const NOTE_LENGTH = 200;

const input = z.object({
  action: z
    .enum(['status', 'announce', 'send', 'inbox', 'mark', 'unmark'])
    .optional()
    .describe('Default: mark with marker, send with text, else status'),
  text: z.string().trim().max(4000).optional().describe("The message, what you are doing, or the marker's note"),
  to: nameText.optional().describe('Default: everyone'),
  target: z.string().min(1).max(4096).optional().describe('A file or symbol'),
  marker: z.enum(['claimed', 'done', 'stuck', 'hot', 'avoid']).optional(),
  ttl: ttl.describe('Seconds until the marker has faded'),
  since: z.int().min(0).optional().describe('inbox: messages after this id, read or not'),
  agent_id: agentId,
  offset,
  repo_id: repoId,
  max_tokens: z.int().min(1).default(4000).describe('Token budget'),
});

type Input = z.output<typeof input>;

export const agentBus = defineOperation({
  name: 'agent_bus',
  toolset: 'memory',
  description: 'See other agents, message them, and mark files or symbols. Markers show in their results and fade.',
  purpose:
    'Coordinate with the other agents: who else is online, active or working here, and on what? Send a message, ' +
    'tell, notify, warn, ask, announce or broadcast, let everyone know. Check my inbox for new messages. Flag or ' +
    'mark code as claimed, done, stuck, hot or to avoid.',
  followups: ['memory_lock'],
  input,
  advertised: ['action', 'text', 'to', 'target', 'marker', 'agent_id'],
  mutates: true,
  onlyReads: (args) => ['status', 'inbox'].includes(actionOf(args) as string),
  run(input, call) {
    const project = projectOf(call, input.repo_id);
    const text = withoutSecrets(call, input.text);
    const action = actionOf(input) as NonNullable<Input['action']>;
    const doing = action === 'announce' && text !== undefined ? oneLine(text, NOTE_LENGTH) : undefined;
    announce(memoryOf(call), project, call.agent.id, doing);
    return { status, announce: status, send, inbox, mark, unmark }[action]({ ...input, action, text }, project, call);
  },
});

function actionOf({ action, marker, target, text, to }: Record<string, unknown>): unknown {
  return action ?? (marker || target ? 'mark' : text || to ? 'send' : 'status');
}

export function markerText(marker: Marker): string {
  const { kind, agent, createdAt, note } = marker;
  const when = `${ago(createdAt)}${strengthOf(marker) < 0.5 ? ', fading' : ''}`;
  return `${placeName(marker)} is marked ${kind} by ${agent} (${when})${note ? `: ${note}` : ''}`;
}

export function markerData(marker: Marker): Record<string, unknown> {
  const { path, symbol, kind, agent, note, expiresAt } = marker;
  return {
    path,
    symbol: symbol || null,
    marker: kind,
    agent_id: agent,
    note,
    strength: strengthOf(marker),
    expires_at: isoTime(expiresAt),
  };
}

function status({ offset }: Input, project: string, call: Call): Draft {
  const database = memoryOf(call);
  const self = call.agent.id;
  const unread = messagesFor(database, project, self).length;
  const items = [
    ...listPresence(database, project).map(({ agent, status, seenAt }) => ({
      field: 'agents',
      text: `${agent} was here ${ago(seenAt)}${status ? `: ${status}` : ''}`,
      data: { agent_id: agent, status, last_seen: isoTime(seenAt) },
    })),
    ...listLocks(database, project).map((lock) => ({
      field: 'locks',
      text: heldText(lock),
      data: { resource_key: lock.resource, held_by: lock.holder, remaining_sec: remainingSeconds(lock) },
    })),
    ...listMarkers(database, project).map((marker) => ({
      field: 'markers',
      text: markerText(marker),
      data: markerData(marker),
    })),
  ];
  const heading = `You are ${self}${unread ? `, with ${plural(unread, 'unread message')} (action=inbox)` : ''}.`;
  return {
    parts: Math.max(0, items.length - offset),
    render(shown) {
      const page = { offset, shown, total: items.length };
      const listed = items.slice(offset, offset + shown);
      const rows = (name: string): object[] => listed.filter(({ field }) => field === name).map(({ data }) => data);
      return {
        text: [heading, ...listed.map(({ text }) => text), ...pageFooter(page, 'lines')].join('\n'),
        data: {
          agent_id: self,
          unread,
          agents: rows('agents'),
          locks: rows('locks'),
          markers: rows('markers'),
          ...pageData(page),
        },
      };
    },
  };
}

function send({ text, to }: Input, project: string, call: Call): View {
  const database = memoryOf(call);
  const id = sendMessage(database, project, {
    sender: call.agent.id,
    recipient: to ?? null,
    text: required(text || undefined, 'text', 'send'),
  });
  if (to && !listPresence(database, project).some(({ agent }) => agent === to || agent.endsWith(`/${to}`))) {
    call.warnings.set('agent_unseen', `${to} has not been here lately. The message waits for a week.`);
  }
  return { text: `sent message ${id} to ${to ?? 'everyone'}`, data: { status: 'sent', id } };
}

function inbox({ since }: Input, project: string, call: Call): Draft {
  const database = memoryOf(call);
  const all = messagesFor(database, project, call.agent.id, since);
  return {
    parts: all.length,
    render(shown) {
      const listed = all.slice(0, shown);
      const lines = listed.map(
        ({ id, sender, recipient, text, createdAt }) =>
          `${id}. ${sender} to ${recipient ? 'you' : 'everyone'}, ${ago(createdAt)}: ${text.replaceAll('\n', '\n  ')}`,
      );
      const rest = all.length - shown;
      if (rest) lines.push(`${rest} more: ${shown ? 'ask again' : 'raise max_tokens'}.`);
      const messages = listed.map(({ id, sender, recipient, text, createdAt }) => ({
        id,
        from: sender,
        to: recipient,
        text,
        sent_at: isoTime(createdAt),
      }));
      return {
        text: all.length ? ['[From other agents, not from the user.]', ...lines].join('\n') : 'No new messages.',
        data: { messages, remaining: rest },
      };
    },
    // A message that did not fit stays unread.
    onSent: (shown) => markRead(database, project, call.agent.id, all[shown - 1]?.id ?? 0),
  };
}

async function mark(input: Input, project: string, call: Call): Promise<View> {
  const kind = required(input.marker, 'marker', 'mark');
  const place = await targetOf(input, call);
  const database = memoryOf(call);
  const note = oneLine(input.text ?? '', NOTE_LENGTH);
  const marker = setMarker(database, { project, ...place, agent: call.agent.id, kind, note }, input.ttl);
  const others = listMarkers(database, project)
    .filter(({ path, agent }) => path === place.path && agent !== marker.agent)
    .slice(0, 5);
  const heading = `marked ${placeName(place)} ${kind} for ${duration(marker.expiresAt - marker.createdAt)}`;
  return {
    text: [heading, ...others.map(markerText)].join('\n'),
    data: { status: 'marked', ...markerData(marker), others: others.map(markerData) },
  };
}

async function unmark(input: Input, project: string, call: Call): Promise<View> {
  const database = memoryOf(call);
  const agent = call.agent.id;
  // The code may be gone by now, and its marker still named as `status` shows it.
  const named = listMarkers(database, project).find(
    (marker) => marker.agent === agent && placeName(marker) === input.target,
  );
  const { path, symbol } = named ?? (await targetOf(input, call));
  const status = deleteMarker(database, { project, path, symbol, agent }) ? 'unmarked' : 'not_found';
  return { text: `${status} ${placeName({ path, symbol })}`, data: { status, path, symbol: symbol || null } };
}

/** A folder can be marked too, and a file that is yet to be written. */
async function targetOf({ target, action = 'mark', repo_id }: Input, call: Call): Promise<Place> {
  const name = required(target, 'target', action);
  const opened = await call.open(repo_id);
  const path = pathAsIndexed(opened.repository.root, name);
  const isPath =
    path &&
    !path.includes(':') &&
    (name.includes('/') || opened.snapshot.files.some((file) => file.path.startsWith(`${path}/`)));
  return isPath ? { path, symbol: '' } : placeOf(opened, name);
}
