import * as z from 'zod';
import { requireAdmin } from '../../governance/admin-token.ts';
import { openGate } from '../../governance/gate.ts';
import { checkedName } from '../../governance/identity.ts';
import { changeRule, EVERYONE, listAgents, POLICIES, type Rule, ruleFor, stateOf } from '../../governance/rules.ts';
import type { Database } from '../../storage/database.ts';
import { PithError } from '../../support/error.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { plural } from '../../support/text.ts';
import { ago, isoTime } from '../../support/time.ts';
import type { Call } from '../call.ts';
import { type Draft, defineOperation, type View } from '../operation.ts';
import { pagedList } from '../paged-list.ts';
import { offset } from '../parameters.ts';

export const CONTROL_ACTIONS = [
  'status',
  'pause',
  'resume',
  'block',
  'unblock',
  'set_policy',
  'revoke_locks',
  'emergency_halt',
  'emergency_resume',
] as const;

const input = z.object({
  action: z.enum(CONTROL_ACTIONS).default('status'),
  agent_id: z.string().optional().describe('The agent to act on, as status names it'),
  policy: z
    .preprocess((name) => (typeof name === 'string' ? name.toLowerCase().replace('-', '_') : name), z.enum(POLICIES))
    .optional(),
  custom_tools: z.array(z.string()).max(256).optional().describe('The tools that policy=custom allows'),
  reason: z.string().max(500).optional().describe('Shown to the agent when it is refused'),
  admin_token: z.string().max(1024).optional().describe('Needed for every change'),
  offset,
});

type Input = z.output<typeof input>;

export const agentControl = defineOperation({
  name: 'agent_control',
  toolset: 'admin',
  description: 'Show, pause, block or restrict agents, revoke their locks, or halt them all.',
  purpose:
    'Govern agents: stop an agent, suspend, ban or unblock a misbehaving or runaway one, resume or unpause it, ' +
    'limit its permissions or policy to read-only or a few tools, force its locks free, or shut down all agents ' +
    'in an emergency and lift the halt.',
  followups: ['audit_logs'],
  input,
  advertised: ['action', 'agent_id', 'policy', 'custom_tools', 'reason', 'admin_token'],
  mutates: true,
  onlyReads: ({ action = 'status' }) => action === 'status',
  async run(input, call) {
    const { database } = call.engine.service(openGate);
    const { action } = input;
    if (action === 'status') return status(database, input);
    requireAdmin(database, call.session.identity, input.admin_token);
    const reason = input.reason ? { reason: maskSecrets(input.reason) } : {};
    if (action !== 'emergency_halt' && action !== 'emergency_resume') return control(database, input, reason, call);
    const { paused } = changeRule(database, EVERYONE, { paused: action === 'emergency_halt', ...reason });
    return { text: paused ? 'All agents are halted.' : 'The halt is lifted.', data: { action, halted: paused } };
  },
});

async function control(database: Database, input: Input, reason: Partial<Rule>, call: Call): Promise<View> {
  const { action } = input;
  if (input.agent_id === undefined) throw new PithError('invalid_argument', `agent_id: is required for ${action}`);
  const agent = checkedName(input.agent_id, 'agent_id');
  call.auditDetail = `on ${agent}`;
  const changes: Partial<Record<Input['action'], Partial<Rule>>> = {
    pause: { paused: true },
    resume: { paused: false, reason: null },
    block: { blocked: true },
    unblock: { blocked: false, reason: null },
  };
  const change = action === 'set_policy' ? await policyOf(input) : changes[action];
  const rule = changeRule(database, agent, { ...change, ...reason });
  if (action === 'set_policy') call.auditDetail += `: ${policyText(rule)}`;
  let revoked: number | undefined;
  // A blocked agent cannot release its locks, and is not coming back to them.
  if (action === 'revoke_locks' || action === 'block') {
    const [{ revokeLocks }, { openMemory }] = await Promise.all([
      import('../../memory/locks.ts'),
      import('../../memory/store.ts'),
    ]);
    revoked = revokeLocks(call.engine.service(openMemory), agent);
  }
  const agents = listAgents(database);
  // A subagent may still be paused through its server.
  const state = agents.find((known) => known.agent === agent)?.state ?? stateOf([rule]);
  const isRestricted = state !== 'active' || rule.policy !== 'full';
  if (isRestricted && !agents.some((known) => known.calls && isNamed(known.agent, agent))) {
    call.warnings.set('agent_unseen', `No agent of this name has called yet; the rule will bind one that does.`);
  }
  return {
    text: `${agent}: ${state}, ${policyText(rule)}${revoked === undefined ? '' : `; ${plural(revoked, 'lock')} revoked`}.`,
    data: { action, agent_id: agent, state, policy: rule.policy, custom_tools: rule.tools, revoked },
  };
}

async function policyOf({
  custom_tools: tools = [],
  policy = tools.length ? 'custom' : undefined,
}: Input): Promise<Partial<Rule>> {
  if (!policy) throw new PithError('invalid_argument', `policy: is required, one of ${POLICIES.join(', ')}`);
  if ((policy === 'custom') !== tools.length > 0) {
    throw new PithError('invalid_argument', 'custom_tools: goes with policy=custom, which needs at least one tool');
  }
  const { findOperation } = await import('../registry.ts');
  return { policy, tools: tools.map((name) => findOperation(name).name) };
}

function status(database: Database, { agent_id, offset }: Input): Draft {
  const halt = ruleFor(database, EVERYONE);
  const agents = listAgents(database).filter(({ agent }) => agent_id === undefined || isNamed(agent, agent_id));
  return pagedList(agents, offset, {
    noun: 'agents',
    heading: halt.paused
      ? `Emergency halt: all agents are refused.${halt.reason ? ` Reason: ${halt.reason}` : ''}`
      : undefined,
    empty: 'No agent has called yet.',
    data: { halted: halt.paused },
    line: (known) => {
      const seen = known.seenAt ? `${plural(known.calls, 'call')}, last ${ago(known.seenAt)}` : 'no calls';
      return `${known.agent}: ${known.state}, ${policyText(known)}, ${seen}${known.reason ? ` (${known.reason})` : ''}`;
    },
    row: ({ agent, tools, seenAt, ...rest }) => ({
      agent_id: agent,
      ...rest,
      custom_tools: tools,
      last_seen: isoTime(seenAt),
    }),
  });
}

function isNamed(agent: string, name: string): boolean {
  return `/${agent}/`.includes(`/${name}/`);
}

function policyText({ policy, tools }: Pick<Rule, 'policy' | 'tools'>): string {
  return policy === 'custom' ? `only ${tools.join(', ')}` : `policy ${policy}`;
}
