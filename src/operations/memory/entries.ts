import * as z from 'zod';
import { consolidate } from '../../memory/consolidate.ts';
import {
  type Address,
  checkValueSize,
  deleteEntry,
  type Entry,
  expiryFor,
  getEntry,
  isExpired,
  putEntry,
  scopeOf,
} from '../../memory/entries.ts';
import { maskedValue, refuseSecretNames } from '../../memory/masking.ts';
import { nameText } from '../../memory/names.ts';
import { BACKGROUND_MARK, valueText } from '../../memory/presentation.ts';
import { PithError } from '../../support/error.ts';
import { duration, isoDay, isoTime } from '../../support/time.ts';
import { MOST_CHARACTERS_A_TOKEN } from '../../tokens/count.ts';
import { type Draft, defineOperation } from '../operation.ts';
import { memoryOf, namespace, ownerOf, ownerParameters, scope, ttl, visibleOwners, withoutSecrets } from './shared.ts';

const address = { key: nameText, namespace, ...ownerParameters };

export const memoryPut = defineOperation({
  name: 'memory_put',
  toolset: 'memory',
  description: 'Store a JSON value under a key, for this session, this project or all projects.',
  purpose:
    'Remember that something is so, remember this. Save, store, cache, put in memory, write down or make a note ' +
    'of a setting, preference or result for later or future sessions, permanently or until it expires. Set or ' +
    'overwrite a key.',
  followups: ['memory_get', 'memory_search'],
  input: z.object({
    ...address,
    value: z
      .unknown()
      .refine((value) => value !== undefined)
      .describe('Any JSON, up to 1 MB'),
    ttl: ttl.describe('Seconds to keep it; default: a day in session scope, else for good'),
  }),
  advertised: ['key', 'value', 'scope', 'namespace', 'session_id', 'ttl'],
  mutates: true,
  run(input, call) {
    const { key, namespace, session_id } = input;
    refuseSecretNames({ key, namespace, session_id });
    checkValueSize(JSON.stringify(input.value));
    const owner = ownerOf(call, input);
    const json = JSON.stringify(withoutSecrets<unknown>(call, input.value, (value) => maskedValue(key, value)));
    const expiresAt = expiryFor(owner, input.ttl);
    const entry = { ...owner, namespace, key, agent: call.agent.id, updatedAt: Date.now(), expiresAt, json };
    const replaced = putEntry(memoryOf(call), entry);
    const notes = [
      replaced && ', replacing an earlier value',
      expiresAt && `; expires in ${duration(expiresAt - Date.now())}`,
    ];
    return {
      text: `stored ${addressText(entry)}${notes.filter(Boolean).join('')}`,
      data: { status: 'stored', ...entryData(entry), replaced },
    };
  },
});

export const memoryGet = defineOperation({
  name: 'memory_get',
  toolset: 'memory',
  description: 'Get the value stored under a key.',
  purpose:
    'Recall, fetch, look up or read back one saved entry by its exact key or name. What is the value of that key, ' +
    'what is stored under it, what did I save as it?',
  prerequisites: ['memory_put'],
  followups: ['memory_search'],
  input: z.object({
    ...address,
    offset: z.int().min(0).default(0).describe('Characters to skip, for a value longer than one reply'),
    max_tokens: z.int().min(1).optional().describe('Token budget'),
  }),
  advertised: ['key', 'scope', 'namespace', 'session_id', 'offset'],
  run(input, call) {
    const { key, namespace } = input;
    const wanted = { ...ownerOf(call, input), namespace, key };
    const entry = getEntry(memoryOf(call), wanted);
    if (entry && !isExpired(entry)) return valueDraft(entry, input.offset, call.budget);
    const status = entry ? 'expired' : 'not_found';
    const elsewhere = (input.scope ? [] : visibleOwners(call, input))
      .flatMap((owner) => getEntry(memoryOf(call), { ...owner, namespace, key }) ?? [])
      .filter((other) => !isExpired(other))
      .map((other) => `; scope=${scopeOf(other)} has this key`);
    return { text: `${status} ${addressText(wanted)}${elsewhere.join('')}`, data: { status, ...addressData(wanted) } };
  },
});

export const memoryDelete = defineOperation({
  name: 'memory_delete',
  toolset: 'memory',
  description: 'Delete the value stored under a key.',
  purpose:
    'Forget, remove, erase or get rid of a saved entry, note or key in memory that is obsolete or no longer ' +
    'needed.',
  prerequisites: ['memory_search'],
  input: z.object(address),
  advertised: ['key', 'scope', 'namespace', 'session_id'],
  mutates: true,
  run(input, call) {
    const wanted = { ...ownerOf(call, input), namespace: input.namespace, key: input.key };
    const status = deleteEntry(memoryOf(call), wanted) ? 'deleted' : 'not_found';
    return { text: `${status} ${addressText(wanted)}`, data: { status, ...addressData(wanted) } };
  },
});

export const memoryConsolidate = defineOperation({
  name: 'memory_consolidate',
  toolset: 'memory',
  description: "Merge one namespace's entries into one, without duplicates.",
  purpose:
    'Tidy, clean up, compact, combine, roll up or deduplicate (dedupe) many scattered, duplicate, redundant or ' +
    'temporary notes into a single summary entry, merge memories, and prune the originals.',
  prerequisites: ['memory_put'],
  followups: ['memory_get'],
  input: z.object({
    target_key: nameText.default('consolidated'),
    prune_transient: z.boolean().default(false).describe('Delete the entries that were merged'),
    namespace,
    ...ownerParameters,
    target_scope: scope.optional().describe('Where the summary goes; default: the same scope'),
    prefix: z.string().max(256).normalize().default('').describe('Merge only keys that start with this'),
  }),
  advertised: ['target_key', 'prune_transient', 'scope', 'namespace', 'session_id', 'target_scope'],
  mutates: true,
  run(input, call) {
    const { target_key: key, namespace, prefix, prune_transient: prune } = input;
    refuseSecretNames({ target_key: key });
    const source = ownerOf(call, input);
    const target = {
      ...(input.target_scope ? ownerOf(call, { ...input, scope: input.target_scope }) : source),
      namespace,
      key,
    };
    const { leftOut, ...counts } = consolidate(memoryOf(call), { source, target, prefix, prune, agent: call.agent.id });
    if (leftOut) {
      const message = `${leftOut} entries would take the summary past 1 MB and stay as they are. Merge them into another target_key.`;
      if (counts.merged === 0) throw new PithError('too_large', message);
      call.warnings.set('summary_full', message);
    }
    const status = counts.merged ? 'consolidated' : 'not_found';
    const text = counts.merged
      ? `${status} ${counts.merged} into ${addressText(target)}: ${counts.duplicates} duplicate, ${counts.pruned} pruned`
      : `${status}: nothing to merge in ${scopeOf(source)} scope, namespace ${namespace}`;
    return { text, data: { status, ...addressData(target), target_key: key, ...counts, left_out: leftOut } };
  },
});

export function addressText(address: Address): string {
  return `${address.key} (${scopeOf(address)}${address.namespace === 'default' ? '' : `, namespace ${address.namespace}`})`;
}

export function entryData(entry: Entry): Record<string, unknown> {
  const { agent, updatedAt, expiresAt } = entry;
  return { ...addressData(entry), agent_id: agent, updated_at: isoTime(updatedAt), expires_at: isoTime(expiresAt) };
}

function addressData(address: Address): Record<string, unknown> {
  return { key: address.key, scope: scopeOf(address), namespace: address.namespace };
}

/** The whole value if it fits, else a part of its text and where the next one starts. */
function valueDraft(entry: Entry, offset: number, budget: number): Draft {
  const text = valueText(entry.json);
  const heading = `${BACKGROUND_MARK}\nfound ${addressText(entry)}, saved ${isoDay(entry.updatedAt)} by ${entry.agent}:`;
  const data = { status: 'found', ...entryData(entry) };
  return {
    parts: Math.max(0, Math.min(text.length - offset, budget * MOST_CHARACTERS_A_TOKEN)),
    render(shown) {
      if (offset === 0 && shown === text.length)
        return { text: `${heading}\n${text}`, data: { ...data, value: JSON.parse(entry.json) } };
      const part = text.slice(offset, offset + shown).replace(/[\ud800-\udbff]$/, '');
      const end = offset + part.length;
      const next = end < text.length ? end : null;
      const footer = `Characters ${offset}-${end} of ${text.length}${next === null ? '' : `; next: offset=${next}`}`;
      return {
        text: `${heading}\n${part}\n${footer}`,
        data: {
          ...data,
          value_part: part,
          is_json: !entry.json.startsWith('"'),
          total: text.length,
          next_offset: next,
        },
      };
    },
  };
}
