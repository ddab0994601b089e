import * as z from 'zod';
import { AUDIT_STATUSES, readAudit } from '../../../governance/audit.ts';
import { openGate } from '../../../governance/gate.ts';
import { ADMIN } from '../../../governance/identity.ts';
import { EVERYONE, listAgents, ruleFor } from '../../../governance/rules.ts';
import { OPERATIONS } from '../../../operations/registry.ts';
import { hasAuthority, quickAction } from '../action.ts';
import { callTool } from './tool.ts';

const AUDIT_PAGE = 25;

// The page polls these two. As tool calls they would push everything else out of the audit log.
export const agents = quickAction(z.object({}), (_, context) => {
  const { database } = context.engine.service(openGate);
  return {
    isHalted: ruleFor(database, EVERYONE).paused,
    isAdmin: hasAuthority(context),
    agents: listAgents(database).filter(({ agent }) => agent !== ADMIN),
    tools: OPERATIONS.map(({ name }) => name),
  };
});

export const audit = quickAction(
  z.object({ agent: z.string().optional(), status: z.enum(AUDIT_STATUSES).optional(), before: z.int().optional() }),
  (filter, { engine }) => {
    const records = readAudit(engine.service(openGate).database, { ...filter, limit: AUDIT_PAGE + 1 });
    return { records: records.slice(0, AUDIT_PAGE), hasOlder: records.length > AUDIT_PAGE };
  },
);

export const controlAgent = quickAction(z.record(z.string(), z.unknown()), (args, context) =>
  callTool(context, 'agent_control', { ...args, admin_token: context.adminToken }),
);
