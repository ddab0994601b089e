import type { Database } from '../storage/database.ts';
import { compareText } from '../support/collections.ts';
import { isoTime } from '../support/time.ts';
import {
  type Address,
  deleteEntry,
  type Entry,
  expiryFor,
  getEntry,
  isExpired,
  listEntries,
  MAX_VALUE_BYTES,
  type Owner,
  putEntry,
} from './entries.ts';

export interface Consolidation {
  /** The target's namespace is the one that is merged. */
  source: Owner;
  target: Address;
  /** Only keys that start with this. */
  prefix: string;
  prune: boolean;
  agent: string;
}

export interface Consolidated {
  merged: number;
  duplicates: number;
  pruned: number;
  /** Entries that would have taken the summary past the size limit. They stay as they were. */
  leftOut: number;
}

/** One distinct value, and every key that held it. */
interface Item {
  keys: string[];
  updated: string;
  value: unknown;
}

/** One transaction: the summary is written, and only then is what went into it removed. */
export function consolidate(database: Database, { source, target, prefix, prune, agent }: Consolidation): Consolidated {
  return database.write(() => {
    const earlier = getEntry(database, target);
    const isTarget = ({ project, session, key }: Entry): boolean =>
      key === target.key && project === target.project && session === target.session;
    const sources = listEntries(database, { ...source, namespace: target.namespace })
      .filter((entry) => entry.key.startsWith(prefix) && !isTarget(entry))
      .reverse();
    const summary = new Summary();
    const kept = earlier && !isExpired(earlier) ? [earlier] : [];
    const merged = kept.every((entry) => summary.add(entry)) ? sources.filter((entry) => summary.add(entry)) : [];
    const result = { merged: merged.length, duplicates: summary.duplicates, leftOut: sources.length - merged.length };
    if (merged.length === 0) return { ...result, pruned: 0 };
    // Nothing may expire sooner for having been merged.
    const latest = [...kept, ...merged].reduce(
      (time, { expiresAt }) => Math.max(time, expiresAt ?? Infinity),
      expiryFor(target) ?? Infinity,
    );
    const expiresAt = latest === Infinity ? null : latest;
    putEntry(database, { ...target, agent, updatedAt: Date.now(), expiresAt, json: summary.json() });
    if (prune) for (const entry of merged) deleteEntry(database, entry);
    return { ...result, pruned: prune ? merged.length : 0 };
  });
}

class Summary {
  duplicates = 0;
  private readonly items = new Map<string, Omit<Item, 'keys'> & { keys: Set<string> }>();
  private bytes = this.json().length;

  /** Adds all of an entry, or nothing if it might not fit. */
  add(entry: Entry): boolean {
    const items = itemsOf(entry).map((item) => ({ item, identity: canonical(item.value) }));
    let bytes = this.bytes;
    for (const { item, identity } of items) {
      const known = this.items.get(identity);
      const added = known ? item.keys.filter((key) => !known.keys.has(key)) : item;
      bytes += Buffer.byteLength(JSON.stringify(added)) + 1;
    }
    if (bytes > MAX_VALUE_BYTES) return false;
    this.bytes = bytes;
    for (const { item, identity } of items) {
      const known = this.items.get(identity);
      if (!known) this.items.set(identity, { ...item, keys: new Set(item.keys) });
      else {
        this.duplicates++;
        for (const key of item.keys) known.keys.add(key);
        if (item.updated > known.updated) known.updated = item.updated;
      }
    }
    return true;
  }

  json(): string {
    return JSON.stringify({
      consolidated: Array.from(this.items.values(), (item) => ({ ...item, keys: [...item.keys] })),
    });
  }
}

/** An earlier summary gives its items, so that summaries do not nest. */
function itemsOf({ key, updatedAt, json }: Entry): Item[] {
  const value = JSON.parse(json);
  const items: unknown = value?.consolidated;
  if (Array.isArray(items) && items.length && Object.keys(value).length === 1 && items.every(isItem)) return items;
  return [{ keys: [key], updated: isoTime(updatedAt) as string, value }];
}

function isItem(item: Partial<Item> | null): item is Item {
  return (
    Object.keys(item ?? {}).join() === 'keys,updated,value' &&
    Array.isArray(item?.keys) &&
    typeof item.updated === 'string'
  );
}

/** Equal for values that differ only in property order, line endings, or space around a text. */
function canonical(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.trim().replaceAll('\r\n', '\n').normalize());
  return JSON.stringify(value, (_, inner) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => compareText(a, b)))
      : inner,
  );
}
