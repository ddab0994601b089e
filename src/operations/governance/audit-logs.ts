import * as z from 'zod';
import { AUDIT_STATUSES, readAudit } from '../../governance/audit.ts';
import { openGate } from '../../governance/gate.ts';
import { isoTime } from '../../support/time.ts';
import { defineOperation } from '../operation.ts';

export const auditLogs = defineOperation({
  name: 'audit_logs',
  command: 'audit',
  toolset: 'admin',
  description: 'Recent tool calls, newest first: who, what, outcome and latency.',
  purpose:
    'Review the audit trail, history or record of past activity: what did an agent do, who called which tool and ' +
    'when, how long calls took, and which calls or requests failed or were denied, refused or rejected.',
  followups: ['agent_control'],
  input: z.object({
    limit: z.int().min(1).max(1000).default(50),
    agent_id: z.string().max(256).optional().describe("Only this agent's calls"),
    status: z.enum(AUDIT_STATUSES).optional(),
    tool: z.string().max(64).optional(),
    before: z.int().min(1).optional().describe('Only records older than this id'),
    admin_token: z.string().max(1024).optional().describe('Lets a restricted agent read the log'),
  }),
  advertised: ['limit', 'agent_id', 'status', 'tool', 'before'],
  run({ limit, agent_id, status, tool, before }, call) {
    const filter = { agent: agent_id, status, tool, before, limit: limit + 1 };
    const records = readAudit(call.engine.service(openGate).database, filter);
    return {
      parts: Math.min(limit, records.length),
      render(shown) {
        const logs = records
          .slice(0, shown)
          .map(({ at, agent, ...rest }) => ({ time: isoTime(at), agent_id: agent, ...rest }));
        const lines = logs.map(({ time, agent_id, surface, tool, detail, status, code, latency_ms }) =>
          [time, agent_id, surface, `${tool}(${detail})`, status, code, `${latency_ms} ms`].filter(Boolean).join(' '),
        );
        const next = records[shown] ? records[shown].id + 1 : null;
        if (next) lines.push(`Older records: before=${next}`);
        return { text: lines.join('\n') || 'No calls recorded.', data: { logs, next_before: next } };
      },
    };
  },
});
