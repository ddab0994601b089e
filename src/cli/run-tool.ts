import { commandIdentity } from '../governance/identity.ts';
import { Engine } from '../operations/engine.ts';
import { callOperation } from '../operations/pipeline.ts';
import { findOperation } from '../operations/registry.ts';
import type { Reply } from '../operations/reply.ts';
import type { Session } from '../operations/session.ts';
import { checkoutHolding } from '../workspace/git.ts';
import { print, printError } from './output.ts';
import { type ProgressDisplay, progressDisplay } from './progress.ts';

export interface RunOptions {
  json?: boolean;
  engine?: Engine;
  progress?: ProgressDisplay;
}

/** A shell inside a checkout means that checkout, whatever project the agent's host was started in. */
export function workingFolder(): string {
  const folder = process.cwd();
  return checkoutHolding(folder) ? folder : process.env.CLAUDE_PROJECT_DIR || folder;
}

export async function callTool(name: string, args: Record<string, unknown>, options: RunOptions): Promise<Reply> {
  const { json, engine = new Engine({ longLived: false }), progress = progressDisplay() } = options;
  const session: Session = {
    surface: 'cli',
    identity: commandIdentity(),
    folder: workingFolder(),
    format: json ? 'structured' : 'text',
    toolsets: new Set([findOperation(name).toolset]),
    onProgress: progress.show,
  };
  const reply = await callOperation(engine, session, name, args);
  progress.clear();
  if (!options.engine) engine.close();
  return reply;
}

export function printReply({ text, structured, isError }: Reply, json: boolean | undefined): void {
  if (json) print(JSON.stringify(structured));
  else (isError ? printError : print)(text);
  if (isError || structured.ok === false) process.exitCode = 1;
}

export async function runTool(name: string, args: Record<string, unknown>, options: RunOptions): Promise<void> {
  printReply(await callTool(name, args, options), options.json);
}
