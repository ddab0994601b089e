import type { Database } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { DAY_MS } from '../support/time.ts';
import { rankRows } from './ranking.ts';
import { searchTerms, tagOf, termsOf, textsOf } from './terms.ts';

export type Scope = 'session' | 'project' | 'global';

/** Whose entries: both empty for global scope, only `session` empty for project scope. */
export interface Owner {
  project: string;
  session: string;
}

export interface Address extends Owner {
  namespace: string;
  key: string;
}

export interface Entry extends Address {
  agent: string;
  updatedAt: number;
  expiresAt: number | null;
  json: string;
}

type SearchRow = Entry & { id: number; terms: string };

export const GLOBAL: Owner = { project: '', session: '' };
export const MAX_VALUE_BYTES = 1024 * 1024;

const COLUMNS = 'project, session, namespace, key, agent, updatedAt, expiresAt, json';
const AT_ADDRESS = 'project = ? AND session = ? AND namespace = ? AND key = ?';
const SESSION_LIFE_MS = DAY_MS;
/** How long a key still answers "expired" rather than "not found". */
const EXPIRY_REMEMBERED_MS = 7 * DAY_MS;

export function scopeOf({ project, session }: Owner): Scope {
  return session ? 'session' : project ? 'project' : 'global';
}

export function expiryFor(owner: Owner, ttlSeconds?: number): number | null {
  if (ttlSeconds !== undefined) return Date.now() + Math.ceil(ttlSeconds * 1000);
  return owner.session ? Date.now() + SESSION_LIFE_MS : null;
}

export function isExpired({ expiresAt }: Entry): boolean {
  return expiresAt !== null && expiresAt <= Date.now();
}

export function checkValueSize(json: string): void {
  const bytes = Buffer.byteLength(json);
  if (bytes <= MAX_VALUE_BYTES) return;
  throw new PithError('too_large', `The value has ${bytes} bytes as JSON; the limit is ${MAX_VALUE_BYTES}.`);
}

/** Returns whether it replaced a live entry. */
export function putEntry(database: Database, entry: Entry): boolean {
  const { project, session, namespace, key, agent, updatedAt, expiresAt, json } = entry;
  const terms = searchTerms([tagOf(project, session), tagOf(namespace)], key, textsOf(JSON.parse(json)));
  return database.write(() => {
    sweep(database);
    // Removed first, so that ids keep the order of writing.
    const replaced = deleteEntry(database, entry);
    const values = [project, session, namespace, key, agent, updatedAt, expiresAt, json, terms];
    database.run(`INSERT INTO entries (${COLUMNS}, terms) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, ...values);
    return replaced;
  });
}

/** An expired entry is returned too, perhaps without its value. */
export function getEntry(database: Database, { project, session, namespace, key }: Address): Entry | undefined {
  return database.get<Entry>(`SELECT ${COLUMNS} FROM entries WHERE ${AT_ADDRESS}`, project, session, namespace, key);
}

/** Returns whether there was a live entry. */
export function deleteEntry(database: Database, { project, session, namespace, key }: Address): boolean {
  const sql = `DELETE FROM entries WHERE ${AT_ADDRESS} RETURNING expiresAt`;
  return database.all<Entry>(sql, project, session, namespace, key).some((entry) => !isExpired(entry));
}

export interface EntryFilter {
  project: string;
  /** Without it, the project's own entries and those of all its sessions. */
  session?: string;
  namespace?: string;
  limit?: number;
}

/** Live entries, newest first. */
export function listEntries(database: Database, { project, session, namespace, limit = -1 }: EntryFilter): Entry[] {
  return database.all<Entry>(
    `SELECT ${COLUMNS} FROM entries
     WHERE project = ?1 AND ${session === undefined ? '?2 IS NULL' : 'session = ?2'}
       AND (?3 IS NULL OR namespace = ?3) AND (expiresAt IS NULL OR expiresAt > ?4)
     ORDER BY updatedAt DESC, id DESC LIMIT ?5`,
    project,
    session ?? null,
    namespace ?? null,
    Date.now(),
    limit,
  );
}

/** An entry's key and value as plain text. */
function plainText({ key, json }: Entry): string {
  return [key, ...textsOf(JSON.parse(json))].join('\n');
}

export interface EntrySearch {
  owners: Owner[];
  namespace?: string;
  query: string;
  limit: number;
}

/** Best first. A query without words is looked for as it stands, newest first; an empty one matches everything. */
export function searchEntries(database: Database, search: EntrySearch): { item: Entry; score: number }[] {
  const { owners, namespace, query, limit } = search;
  if (database.get("SELECT 1 FROM entries WHERE (terms = '') = 0 AND expiresAt <= ?", Date.now())) sweep(database);
  if (termsOf(query).length === 0) return searchLiterally(database, search);
  const isVisible = (entry: Entry): boolean =>
    owners.some(({ project, session }) => project === entry.project && session === entry.session) &&
    (namespace ?? entry.namespace) === entry.namespace &&
    !isExpired(entry);
  const corpus = {
    table: 'entries' as const,
    owners: owners.map(({ project, session }) => tagOf(project, session)),
    tags: namespace === undefined ? [] : [tagOf(namespace)],
    textOf: plainText,
    load: (ids: number[]) =>
      database
        .all<SearchRow>('SELECT * FROM entries WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids))
        .filter(isVisible),
  };
  return database.read(() => rankRows<SearchRow>(database, corpus, query, limit));
}

function searchLiterally(
  database: Database,
  { owners, namespace, query, limit }: EntrySearch,
): { item: Entry; score: number }[] {
  const text = query.trim().replace(/^"(.+)"$/, '$1');
  return owners
    .flatMap(({ project, session }) =>
      database.all<Entry>(
        `SELECT ${COLUMNS} FROM entries
         WHERE project = ?1 AND session = ?2 AND (?3 IS NULL OR namespace = ?3) AND terms != ''
           AND (instr(key, ?4) OR instr(json, ?5))
         ORDER BY updatedAt DESC LIMIT ?6`,
        project,
        session,
        namespace ?? null,
        text,
        JSON.stringify(text).slice(1, -1),
        limit,
      ),
    )
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, limit)
    .map((item) => ({ item, score: 0 }));
}

/** Drops the values of expired entries, and after a while their keys. */
function sweep(database: Database): void {
  const now = Date.now();
  database.run("UPDATE entries SET terms = '', json = 'null' WHERE (terms = '') = 0 AND expiresAt <= ?", now);
  database.run("DELETE FROM entries WHERE (terms = '') = 1 AND expiresAt <= ?", now - EXPIRY_REMEMBERED_MS);
}

/** The projects that have anything stored. */
export function listProjects(database: Database): string[] {
  return database
    .all<{ project: string }>(
      "SELECT project FROM entries WHERE project != '' UNION SELECT project FROM facts UNION SELECT project FROM checkpoints",
    )
    .map(({ project }) => project);
}
