import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { UserDatabase } from '../storage/database.ts';

/**
 * Words are split before they are stored (`terms.ts`), so FTS5 only has to cut at spaces. Each is indexed behind its
 * owner's tag, the row's first term, so a search never walks another project's postings.
 */
function searchIndex(table: string): string {
  const indexed = (row: string): string => `${row}.id, replace(rtrim(${row}.terms), ' ', substr(${row}.terms, 1, 14))`;
  const add = `INSERT INTO ${table}_terms (rowid, terms) VALUES (${indexed('new')});`;
  const remove = `INSERT INTO ${table}_terms (${table}_terms, rowid, terms) VALUES ('delete', ${indexed('old')});`;
  return `CREATE VIRTUAL TABLE ${table}_terms USING fts5(terms, content = '', tokenize = ascii, columnsize = 0);
    CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN ${add} END;
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN ${remove} END;
    CREATE TRIGGER ${table}_changed AFTER UPDATE OF terms ON ${table} BEGIN ${remove} ${add} END;`;
}

export const MEMORY_MIGRATIONS = [
  `CREATE TABLE entries (
     id INTEGER PRIMARY KEY,
     project TEXT NOT NULL, -- '' in global scope
     session TEXT NOT NULL, -- '' outside session scope
     namespace TEXT NOT NULL,
     key TEXT NOT NULL,
     agent TEXT NOT NULL,
     updatedAt INTEGER NOT NULL,
     expiresAt INTEGER,
     terms TEXT NOT NULL, -- '' once swept
     json TEXT NOT NULL,
     UNIQUE (project, session, namespace, key)
   );
   CREATE INDEX entries_by_age ON entries (project, session, updatedAt);
   CREATE INDEX entries_expiring ON entries (terms = '', expiresAt) WHERE expiresAt IS NOT NULL;
   ${searchIndex('entries')}

   CREATE TABLE facts (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     project TEXT NOT NULL,
     kind TEXT NOT NULL,
     topic TEXT NOT NULL,
     text TEXT NOT NULL,
     agent TEXT NOT NULL,
     createdAt INTEGER NOT NULL,
     supersededBy INTEGER REFERENCES facts ON DELETE SET NULL,
     terms TEXT NOT NULL
   );
   CREATE INDEX facts_by_topic ON facts (project, topic);
   CREATE INDEX facts_by_successor ON facts (supersededBy);
   CREATE TABLE fact_links (
     source INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
     relation TEXT NOT NULL,
     target INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
     PRIMARY KEY (source, relation, target)
   ) WITHOUT ROWID;
   CREATE INDEX fact_links_by_target ON fact_links (target);
   CREATE TABLE fact_anchors (
     fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
     path TEXT NOT NULL,
     symbol TEXT NOT NULL, -- '' for a whole file
     digest TEXT NOT NULL,
     PRIMARY KEY (fact, path, symbol)
   ) WITHOUT ROWID;
   CREATE INDEX fact_anchors_by_path ON fact_anchors (path);
   ${searchIndex('facts')}

   CREATE TABLE checkpoints (
     id INTEGER PRIMARY KEY,
     project TEXT NOT NULL,
     task TEXT NOT NULL,
     agent TEXT NOT NULL,
     createdAt INTEGER NOT NULL,
     isFinal INTEGER NOT NULL,
     json TEXT NOT NULL
   );
   CREATE INDEX checkpoints_by_task ON checkpoints (project, task);`,

  `CREATE TABLE locks (
     project TEXT NOT NULL,
     resource TEXT NOT NULL,
     holder TEXT NOT NULL,
     expiresAt INTEGER NOT NULL,
     PRIMARY KEY (project, resource)
   ) WITHOUT ROWID;
   CREATE TABLE markers (
     project TEXT NOT NULL,
     path TEXT NOT NULL,
     symbol TEXT NOT NULL, -- '' for a whole file
     agent TEXT NOT NULL,
     kind TEXT NOT NULL,
     note TEXT NOT NULL,
     createdAt INTEGER NOT NULL,
     expiresAt INTEGER NOT NULL,
     PRIMARY KEY (project, path, symbol, agent)
   ) WITHOUT ROWID;
   CREATE TABLE presence (
     project TEXT NOT NULL,
     agent TEXT NOT NULL,
     status TEXT NOT NULL,
     seenAt INTEGER NOT NULL,
     readUpTo INTEGER NOT NULL,
     PRIMARY KEY (project, agent)
   ) WITHOUT ROWID;
   CREATE TABLE messages (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     project TEXT NOT NULL,
     sender TEXT NOT NULL,
     recipient TEXT, -- NULL for everyone
     text TEXT NOT NULL,
     createdAt INTEGER NOT NULL
   );
   CREATE INDEX messages_by_age ON messages (createdAt);`,
];

/** It lies with the user's data, where neither reindexing nor clearing the cache reaches. */
export function openMemory(paths: StatePaths): UserDatabase {
  const database = new UserDatabase(memoryPath(paths), MEMORY_MIGRATIONS);
  database.exec('PRAGMA foreign_keys = ON');
  return database;
}

/** Readers ask first, so that a user who stores nothing pays for no database. */
export function hasMemory(paths: StatePaths): boolean {
  return existsSync(memoryPath(paths));
}

function memoryPath({ data }: StatePaths): string {
  return join(data, 'memory.db');
}
