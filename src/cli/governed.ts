import * as z from 'zod';
import { Call } from '../operations/call.ts';
import { Engine } from '../operations/engine.ts';
import { govern } from '../operations/governance/stage.ts';
import type { Operation } from '../operations/operation.ts';
import { commandCaller } from './caller.ts';

/** Runs a command that is no tool, as its output has no budget. It is admitted and audited like one. */
export async function runGoverned(
  about: Pick<Operation, 'name' | 'toolset' | 'mutates'>,
  work: (call: Call) => Promise<void> | void,
): Promise<void> {
  const operation = { ...about, input: z.object({}) } as Operation;
  const session = { ...commandCaller(), format: 'text' as const, toolsets: new Set([operation.toolset]) };
  const engine = new Engine({ longLived: false });
  try {
    const call = new Call(engine, session, engine.configFile.current(), operation, {});
    await govern(call, async () => {
      await work(call);
      return { isError: false, structured: {} };
    });
  } finally {
    engine.close();
  }
}
