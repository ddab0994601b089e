import { crc32 } from 'node:zlib';
import type { Database } from '../storage/database.ts';
import { type Entry, USAGE_CLASSES } from './entry.ts';

export const GROUPINGS = ['day', 'kind', 'name', 'repo', 'model', 'tokenizer'] as const;
export type Grouping = (typeof GROUPINGS)[number];

const COUNTERS = ['entries', 'baseline', 'sent', 'recovered', 'estimated', 'approximate', ...USAGE_CLASSES] as const;

/** `recovered` is the part of `sent` that went on recoveries; `approximate` counts entries. */
export type Counts = Record<(typeof COUNTERS)[number], number>;

export interface Total extends Counts {
  /** The day, name or whatever else the rows are grouped by. */
  key: string;
  /** The measured baseline less all that was sent. Estimates have no part in it. */
  saved: number;
}

export interface TotalsFilter {
  /** The first day, as `YYYY-MM-DD` in UTC. */
  since?: string;
  repo?: string;
  kind?: Entry['kind'];
}

export const TOTALS_TABLE = `CREATE TABLE totals (
  ${GROUPINGS.map((name) => `${name} TEXT NOT NULL`)}, ${COUNTERS.map((name) => `${name} INTEGER NOT NULL`)},
  PRIMARY KEY (${GROUPINGS})) WITHOUT ROWID`;

const ADD_ROW = `INSERT INTO totals VALUES (${[...GROUPINGS, ...COUNTERS].map(() => '?')})
  ON CONFLICT DO UPDATE SET ${COUNTERS.map((name) => `${name} = ${name} + excluded.${name}`)}`;

export function noCounts(): Counts {
  return Object.fromEntries(COUNTERS.map((name) => [name, 0])) as Counts;
}

export function addEntry(counts: Counts, entry: Entry): void {
  counts.entries++;
  counts.baseline += entry.baseline;
  counts.sent += entry.sent;
  counts.estimated += entry.estimated ?? 0;
  if (entry.recovery) counts.recovered += entry.sent;
  if (entry.approximate) counts.approximate++;
  if (entry.usage) for (const name of USAGE_CLASSES) counts[name] += entry.usage[name] ?? 0;
}

export function storeTotals(database: Database, entries: Entry[]): void {
  const rows = new Map<string, Counts>();
  for (const entry of entries) {
    const { time, kind, name, repo, model, tokenizer } = entry;
    const key = JSON.stringify([time.slice(0, 10), kind, name, repo ?? '', model ?? '', tokenizer ?? '']);
    const counts = rows.get(key) ?? noCounts();
    rows.set(key, counts);
    addEntry(counts, entry);
  }
  for (const [key, counts] of rows) {
    database.run(ADD_ROW, ...(JSON.parse(key) as string[]), ...COUNTERS.map((name) => counts[name]));
  }
}

export function readTotals(database: Database, by: Grouping | undefined, filter: TotalsFilter): Total[] {
  return database.all<Total>(
    `SELECT ${by ?? "''"} AS key, total(baseline) - total(sent) AS saved, ${COUNTERS.map((name) => `total(${name}) AS ${name}`)}
     FROM totals WHERE day >= ? AND repo = coalesce(?, repo) AND kind = coalesce(?, kind)
     ${by ? 'GROUP BY key ORDER BY key' : ''}`,
    filter.since ?? '',
    filter.repo ?? null,
    filter.kind ?? null,
  );
}

export function totalsChecksum(database: Database): number {
  const fields = [...GROUPINGS, ...COUNTERS].map((name) => `quote(${name})`).join(' || ');
  return crc32(database.get<{ rows: string | null }>(`SELECT group_concat(${fields}) AS rows FROM totals`)?.rows ?? '');
}
