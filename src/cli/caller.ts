import { resolve } from 'node:path';
import type { Caller } from '../daemon/protocol.ts';
import { commandIdentity } from '../governance/identity.ts';
import type { Reply } from '../operations/reply.ts';
import { checkoutHolding } from '../workspace/git.ts';
import { print, printError } from './output.ts';

/** A shell inside a checkout means that checkout, whatever project the agent's host was started in. */
export function workingFolder(): string {
  const folder = process.cwd();
  const project = process.env.CLAUDE_PROJECT_DIR;
  return project && !checkoutHolding(folder) ? resolve(project) : folder;
}

/** The part of a command's session that only its own process knows. */
export function commandCaller(): Caller {
  return { surface: 'cli', identity: commandIdentity(), folder: workingFolder() };
}

export function printReply({ text, structured, isError }: Reply, json: boolean | undefined): void {
  if (json) print(JSON.stringify(structured));
  else (isError ? printError : print)(text);
  if (isError || structured.ok === false) process.exitCode = 1;
}
