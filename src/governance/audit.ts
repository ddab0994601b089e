import type { Database } from '../storage/database.ts';

export const AUDIT_STATUSES = ['ok', 'error', 'denied'] as const;

/** One call. It holds names and codes only: no argument's text, and nothing of the reply. */
export interface AuditRecord {
  at: number;
  agent: string;
  surface: string;
  tool: string;
  detail: string;
  status: (typeof AUDIT_STATUSES)[number];
  code: string | null;
  latency_ms: number;
}

export interface AuditFilter {
  agent?: string;
  status?: AuditRecord['status'];
  tool?: string;
  /** Only records older than the one with this id. */
  before?: number;
  limit: number;
}

const PRUNE_EVERY = 64;

export function appendAudit(database: Database, record: AuditRecord, maxRecords: number): void {
  const { at, agent, surface, tool, detail, status, code, latency_ms } = record;
  const values = [at, agent, surface, tool, detail, status, code, latency_ms];
  const { lastId } = database.run('INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
  const batch = Math.min(PRUNE_EVERY, Math.ceil(maxRecords / 10));
  if (lastId % batch !== 0) return;
  // Room is made for the next batch, so the log never passes its bound.
  if (database.run('DELETE FROM audit WHERE id < ?', lastId - maxRecords + batch).changes === 0) return;
  database.run('DELETE FROM activity WHERE seen_at < (SELECT at FROM audit ORDER BY id LIMIT 1)');
}

/** Newest first. A name also finds its subagents, and subagents so named. */
export function readAudit(database: Database, filter: AuditFilter): (AuditRecord & { id: number })[] {
  const { agent = null, status = null, tool = null, before = Number.MAX_SAFE_INTEGER, limit } = filter;
  return database.all(
    `SELECT * FROM audit
     WHERE id < ?4 AND (?1 IS NULL OR instr('/' || agent || '/', '/' || ?1 || '/'))
       AND (?2 IS NULL OR status = ?2) AND (?3 IS NULL OR tool = ?3)
     ORDER BY id DESC LIMIT ?5`,
    agent,
    status,
    tool,
    before,
    limit,
  );
}
