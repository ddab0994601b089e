import { statePaths } from '../config/paths.ts';
import { askDaemon } from '../daemon/client.ts';
import { type Job, readRecord } from '../daemon/protocol.ts';
import { codeOf } from '../support/error.ts';
import { commandCaller, printReply } from './caller.ts';
import { progressDisplay } from './progress.ts';

/**
 * Hands a command line, as it was typed, to a running daemon, which saves loading the parser and the tools.
 * Says whether that ran it.
 */
export async function run(words: string[]): Promise<boolean> {
  // `pith search x | head` is no failure.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  const paths = statePaths();
  if (!readRecord(paths)?.commands?.includes(words[0])) return false;
  const progress = progressDisplay();
  const job = (): Job => ({ kind: 'command', words, caller: commandCaller() });
  // What fails here, before anything is sent, fails again in the program, which reports it.
  const answer = await askDaemon(paths, job, { onProgress: progress.show }).catch(() => undefined);
  progress.clear();
  if (answer?.reply) printReply(answer.reply, answer.json);
  return !!answer?.reply;
}
