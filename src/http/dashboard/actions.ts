import type * as z from 'zod';
import { PithError } from '../../support/error.ts';
import { clip } from '../../support/text.ts';
import type { Action, Context } from './action.ts';
import { agents, audit, controlAgent } from './actions/agents.ts';
import { feed, gain, spend, verifyLedger } from './actions/ledger.ts';
import { forget, memory, memoryProjects } from './actions/memory.ts';
import * as repositories from './actions/repositories.ts';
import { checkConfig, config, purge, saveConfig, storage, vacuum } from './actions/settings.ts';
import { clients, system } from './actions/system.ts';
import { tool } from './actions/tool.ts';

const { freshness, ...registry } = repositories;

export const QUICK_ACTIONS = {
  ...registry,
  gain,
  feed,
  system,
  clients,
  agents,
  audit,
  controlAgent,
  memoryProjects,
  forget,
  purge,
  config,
  checkConfig,
  saveConfig,
};

export const SLOW_ACTIONS = { tool, freshness, memory, spend, verifyLedger, storage, vacuum };

type Actions = typeof QUICK_ACTIONS & typeof SLOW_ACTIONS;

export type ActionName = keyof Actions;
export type InputOf<Name extends ActionName> = z.input<Actions[Name]['input']>;
export type OutputOf<Name extends ActionName> = Awaited<ReturnType<Actions[Name]['run']>>;

export async function runAction<Given extends Context>(
  actions: Record<string, Action<z.ZodType, unknown, Given>>,
  name: string,
  input: unknown,
  context: Given,
): Promise<unknown> {
  if (!Object.hasOwn(actions, name)) throw new PithError('unknown_action', `There is no action "${clip(name, 60)}".`);
  const checked = actions[name].input.safeParse(input);
  if (checked.success) return actions[name].run(checked.data, context);
  const causes = checked.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new PithError('invalid_argument', causes.join('; '));
}
