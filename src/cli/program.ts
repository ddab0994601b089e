import { statePaths } from '../config/paths.ts';
import { askDaemon } from '../daemon/client.ts';
import { codeOf } from '../support/error.ts';
import { commandCaller, printReply } from './caller.ts';
import { COMMANDS } from './commands.ts';
import { progressDisplay } from './progress.ts';

/** A running daemon gets a tool's command line as it was typed, which saves loading the parser and the tools. */
export async function runProgram(args: string[]): Promise<void> {
  // `pith search x | head` is no failure.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  const mayBeTwin = /^\w/.test(args[0] ?? '') && !COMMANDS.some(({ name }) => name === args[0]);
  if (mayBeTwin && (await ranInDaemon(args))) return;
  const { parseAndRun } = await import('./parser.ts');
  await parseAndRun(args);
}

async function ranInDaemon(words: string[]): Promise<boolean> {
  const progress = progressDisplay();
  const answer = await askDaemon(statePaths(), () => ({ kind: 'command', words, caller: commandCaller() }), {
    onProgress: progress.show,
  });
  progress.clear();
  if (answer?.reply) printReply(answer.reply, answer.json);
  return !!answer?.reply;
}
