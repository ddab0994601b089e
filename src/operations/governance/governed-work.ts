import * as z from 'zod';
import type { Config } from '../../config/schema.ts';
import { Call } from '../call.ts';
import type { Engine } from '../engine.ts';
import type { Operation } from '../operation.ts';
import type { Session } from '../session.ts';
import { govern } from './stage.ts';

export type Work = Pick<Operation, 'name' | 'toolset' | 'mutates'>;

/** Does work that is no tool under the rules for agents, and audits it like one. */
export async function governWork<Output>(
  { engine, session, config, adminToken }: { engine: Engine; session: Session; config: Config; adminToken?: string },
  about: Work,
  work: (call: Call) => Output | Promise<Output>,
): Promise<Output> {
  const operation = { ...about, input: z.object({}) } as Operation;
  const call = new Call(engine, session, config, operation, { admin_token: adminToken });
  return (await govern(call, async () => ({ isError: false, structured: {}, output: await work(call) }))).output;
}
