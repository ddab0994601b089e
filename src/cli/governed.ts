import type { Call } from '../operations/call.ts';
import { Engine } from '../operations/engine.ts';
import { governWork, type Work } from '../operations/governance/governed-work.ts';
import { commandCaller } from './caller.ts';

/** Runs a command that is no tool, as its output has no budget. It is admitted and audited like one. */
export async function runGoverned(about: Work, work: (call: Call) => Promise<void> | void): Promise<void> {
  const session = { ...commandCaller(), format: 'text' as const, toolsets: new Set([about.toolset]) };
  const engine = new Engine({ longLived: false });
  try {
    await governWork({ engine, session, config: engine.configFile.current() }, about, work);
  } finally {
    engine.close();
  }
}
