import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { StatePaths } from '../config/paths.ts';
import { Database, deleteDatabase, isDamaged } from '../storage/database.ts';
import { DAY_MS } from '../support/time.ts';

/** What was sent in place of a result, or null where it went as it was. */
export interface Decision {
  text: string | null;
}

const MIGRATIONS = ['CREATE TABLE decisions (key TEXT PRIMARY KEY, text TEXT, used INTEGER NOT NULL) WITHOUT ROWID'];
const KEEP_MS = 30 * DAY_MS;

/**
 * What was first sent for each result. Shortening is pure, but a missed deadline, a full disk, an edited filter or an
 * upgrade would still change a conversation's history, which voids its prompt cache and its thinking signatures.
 */
export class Decisions {
  private readonly recent = new LRUCache<string, Decision>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ text }) => (text?.length ?? 0) + 200,
    ttl: DAY_MS,
  });
  private database?: Database;

  constructor(private readonly paths: StatePaths) {}

  find(key: string): Decision | undefined {
    const renew = 'UPDATE decisions SET used = ? WHERE key = ? RETURNING text';
    const decision = this.recent.get(key) ?? this.stored(renew, Date.now(), key);
    if (decision && !this.recent.has(key)) this.recent.set(key, decision);
    return decision;
  }

  /** Gives the decision that stands, which is an earlier one if there is any. */
  make(key: string, text: string | null): Decision {
    const insert = 'INSERT INTO decisions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET used = used RETURNING text';
    const decision = this.recent.get(key) ?? this.stored(insert, key, text, Date.now()) ?? { text };
    this.recent.set(key, decision);
    return decision;
  }

  private stored(sql: string, ...values: (string | number | null)[]): Decision | undefined {
    const path = join(this.paths.state, 'proxy.db');
    try {
      if (!this.database) {
        this.database = new Database(path, MIGRATIONS);
        this.database.run('DELETE FROM decisions WHERE used < ?', Date.now() - KEEP_MS);
      }
      return this.database.all<Decision>(sql, ...values)[0];
    } catch (error) {
      if (isDamaged(error)) {
        this.database?.close();
        this.database = undefined;
        deleteDatabase(path);
      }
      // Without the file, decisions last as long as this process.
      return undefined;
    }
  }
}
