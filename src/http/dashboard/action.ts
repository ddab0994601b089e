import type * as z from 'zod';
import { isAdmin } from '../../governance/admin-token.ts';
import { openGate } from '../../governance/gate.ts';
import type { Engine } from '../../operations/engine.ts';
import { governWork } from '../../operations/governance/governed-work.ts';
import type { Session } from '../../operations/session.ts';
import type { Repositories } from '../../workspace/repositories.ts';
import type { Background } from './background.ts';
import type { IndexJobs } from './index-jobs.ts';

/** What an action may use in any process. */
export interface Context {
  engine: Engine;
  session: Session;
  adminToken?: string;
}

export interface ServerContext extends Context {
  jobs: IndexJobs;
  background: Background;
}

/** One request that the page can make. */
export interface Action<Input extends z.ZodType, Output, Given extends Context> {
  input: Input;
  /** Long work gets a process of its own, which ends with the request. */
  isLong?: boolean;
  run(input: z.output<Input>, context: Given): Output | Promise<Output>;
}

/** Runs in the server, so it must be quick. */
export function quickAction<Input extends z.ZodType, Output>(
  input: Input,
  run: Action<Input, Output, ServerContext>['run'],
): Action<Input, Output, ServerContext> {
  return { input, run };
}

/** Runs in another process, while the server goes on answering. */
export function slowAction<Input extends z.ZodType, Output>(
  input: Input,
  run: Action<Input, Output, Context>['run'],
  { isLong = false } = {},
): Action<Input, Output, Context> {
  return { input, run, isLong };
}

export function repositoriesOf({ engine, session }: Context): Repositories {
  return engine.repositories(session.folder, engine.configFile.current());
}

export function hasAuthority({ engine, session, adminToken }: Context): boolean {
  return isAdmin(engine.service(openGate).database, session.identity, adminToken);
}

export function governed<Output>(
  context: Context,
  { name, mutates = true }: { name: string; mutates?: boolean },
  work: () => Output | Promise<Output>,
): Promise<Output> {
  // Only an admin's work passes an emergency halt.
  const toolset = hasAuthority(context) ? 'admin' : 'manage';
  return governWork(
    { ...context, config: context.engine.configFile.currentOrDefaults() },
    { name, toolset, mutates },
    work,
  );
}
