import type { Database } from '../storage/database.ts';

export interface Lock {
  project: string;
  resource: string;
  holder: string;
  expiresAt: number;
}

/** Takes or renews a lease without waiting. Returns the lease as it then stands, which may be another's. */
export function acquireLock(
  database: Database,
  { project, resource, holder }: Omit<Lock, 'expiresAt'>,
  seconds: number,
): Lock & { isRenewal: boolean } {
  return database.write(() => {
    // Read inside the transaction: waiting for another writer must not use up the lease.
    const now = Date.now();
    database.run('DELETE FROM locks WHERE expiresAt <= ?', now);
    const current = lockOn(database, project, resource, now);
    if (current && current.holder !== holder) return { ...current, isRenewal: false };
    const expiresAt = now + Math.ceil(seconds * 1000);
    database.run('INSERT OR REPLACE INTO locks VALUES (?, ?, ?, ?)', project, resource, holder, expiresAt);
    return { project, resource, holder, expiresAt, isRenewal: !!current };
  });
}

/** Returns the lease that stood before. It is gone only if it was this holder's. */
export function releaseLock(
  database: Database,
  { project, resource, holder }: Omit<Lock, 'expiresAt'>,
): Lock | undefined {
  return database.write(() => {
    const current = lockOn(database, project, resource, Date.now());
    database.run('DELETE FROM locks WHERE project = ? AND resource = ? AND holder = ?', project, resource, holder);
    return current;
  });
}

export function listLocks(database: Database, project: string): Lock[] {
  return database.all<Lock>('SELECT * FROM locks WHERE project = ? AND expiresAt > ?', project, Date.now());
}

/** Frees, in every project, the leases of an agent, of its subagents, and of subagents so named. */
export function revokeLocks(database: Database, agent: string): number {
  const sql = "DELETE FROM locks WHERE expiresAt > ? AND instr('/' || holder || '/', '/' || ? || '/')";
  return database.run(sql, Date.now(), agent).changes;
}

function lockOn(database: Database, project: string, resource: string, now: number): Lock | undefined {
  return database.get<Lock>(
    'SELECT * FROM locks WHERE project = ? AND resource = ? AND expiresAt > ?',
    project,
    resource,
    now,
  );
}
