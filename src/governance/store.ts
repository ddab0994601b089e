import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { UserDatabase } from '../storage/database.ts';

const MIGRATIONS = [
  `CREATE TABLE rules (
     agent TEXT PRIMARY KEY,
     paused INTEGER NOT NULL DEFAULT 0,
     blocked INTEGER NOT NULL DEFAULT 0,
     policy TEXT NOT NULL DEFAULT 'full',
     tools TEXT NOT NULL DEFAULT '[]',
     reason TEXT
   ) WITHOUT ROWID;
   CREATE TABLE activity (
     agent TEXT PRIMARY KEY,
     calls INTEGER NOT NULL,
     seen_at INTEGER NOT NULL,
     busy_until REAL NOT NULL
   ) WITHOUT ROWID;
   CREATE TABLE admin_token (id INTEGER PRIMARY KEY CHECK (id = 1), digest TEXT NOT NULL);
   CREATE TABLE audit (
     id INTEGER PRIMARY KEY,
     at INTEGER NOT NULL,
     agent TEXT NOT NULL,
     surface TEXT NOT NULL,
     tool TEXT NOT NULL,
     detail TEXT NOT NULL,
     status TEXT NOT NULL,
     code TEXT,
     latency_ms REAL NOT NULL
   )`,
];

/** Rules, activity and the audit log, shared by every process of one user. */
export function openGovernance({ data }: StatePaths): UserDatabase {
  return new UserDatabase(join(data, 'governance.db'), MIGRATIONS);
}
