import type { StatePaths } from '../config/paths.ts';
import type { Config } from '../config/schema.ts';
import type { Database } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { type AuditRecord, appendAudit } from './audit.ts';
import type { Agent } from './identity.ts';
import { EVERYONE, type Rule, rulesFor } from './rules.ts';
import { openGovernance } from './store.ts';

export interface Request {
  tool: string;
  mutates: boolean;
  /** The admin tools have to work during an emergency halt. */
  passesHalt?: boolean;
}

type Settings = Config['governance'];

const RUNAWAY_LOG_INTERVAL_MS = 1000;
const MAX_AGENTS_REMEMBERED = 4096;

/** Admits or refuses calls, and records them. Rules are read on every call, so a change binds every process at once. */
export class Gate {
  /** Calls that are admitted here but not yet recorded count against the rate limit too. */
  private readonly recent = new Map<string, { busyUntil: number; runawayLoggedAt: number }>();

  constructor(readonly database: Database) {}

  /** Throws the reason why this agent may not make this call. */
  admit(agent: Agent, request: Request, settings: Settings): void {
    for (const rule of rulesFor(this.database, agent.id)) {
      const refusal = refusalBy(rule, agent, request);
      if (refusal) throw new PithError(refusal.code, `${refusal.text}${rule.reason ? ` Reason: ${rule.reason}` : ''}`);
    }
    this.spendCall(agent.id, settings);
  }

  record(record: AuditRecord, settings: Settings): void {
    const recent = this.recent.get(record.agent);
    if (recent && record.code === 'rate_limited') {
      // Or a runaway would push everything else out of the log.
      if (record.at - recent.runawayLoggedAt < RUNAWAY_LOG_INTERVAL_MS) return;
      recent.runawayLoggedAt = record.at;
    }
    const cost = record.status === 'denied' ? 0 : 1000 / settings.rate_per_second;
    this.database.write(() => {
      appendAudit(this.database, record, settings.audit_max_records);
      this.database.run(
        `INSERT INTO activity VALUES (?1, 1, ?2, ?2 + ?3) ON CONFLICT DO UPDATE
         SET calls = calls + 1, seen_at = ?2, busy_until = max(busy_until, ?2) + ?3`,
        record.agent,
        record.at,
        cost,
      );
    });
  }

  get isOrphaned(): boolean {
    return this.database.isOrphaned;
  }

  close(): void {
    this.database.close();
  }

  /** A token bucket kept as one number: the time at which all calls so far would have been made at the steady rate. */
  private spendCall(agent: string, { rate_burst: burst, rate_per_second: rate }: Settings): void {
    const now = Date.now();
    const interval = 1000 / rate;
    if (this.recent.size > MAX_AGENTS_REMEMBERED) this.recent.clear();
    const recent = this.recent.get(agent) ?? { busyUntil: 0, runawayLoggedAt: 0 };
    this.recent.set(agent, recent);
    const stored = this.database.get<{ busy_until: number }>('SELECT busy_until FROM activity WHERE agent = ?', agent);
    let busyUntil = Math.max(now, recent.busyUntil, stored?.busy_until ?? 0);
    if (busyUntil - now > 2 * burst * interval) {
      // No run of calls gets this far ahead: the clock was set back, or the limit was raised.
      this.database.run('UPDATE activity SET busy_until = ? WHERE agent = ?', now, agent);
      busyUntil = now;
    }
    const waitMs = busyUntil - now - (burst - 1) * interval;
    if (waitMs > 0) {
      throw new PithError(
        'rate_limited',
        `${agent} is past its limit of ${burst} calls in a burst and ${rate} a second. Try again in ${Math.ceil(waitMs)} ms.`,
      );
    }
    recent.busyUntil = busyUntil + interval;
  }
}

export function openGate(paths: StatePaths): Gate {
  return new Gate(openGovernance(paths));
}

function refusalBy(
  rule: Rule & { agent: string },
  { id }: Agent,
  { tool, mutates, passesHalt }: Request,
): { code: string; text: string } | undefined {
  const stop = 'Stop and tell the user.';
  if (rule.agent === EVERYONE) {
    return passesHalt ? undefined : { code: 'emergency_halt', text: `An admin has halted all agents. ${stop}` };
  }
  if (rule.blocked) return { code: 'agent_blocked', text: `An admin has blocked ${id}. ${stop}` };
  if (rule.paused) return { code: 'agent_paused', text: `An admin has paused ${id}. ${stop}` };
  if (rule.policy === 'read_only' && mutates) {
    return { code: 'policy_denied', text: `${id} is read-only, and this use of ${tool} changes something.` };
  }
  if (rule.policy === 'custom' && !rule.tools.includes(tool)) {
    return { code: 'policy_denied', text: `${id} may use only: ${rule.tools.join(', ')}.` };
  }
  return undefined;
}
