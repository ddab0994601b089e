import { join } from 'node:path';
import { CachedScript } from './bytecode.ts';
import type * as program from './program.ts';

/** Commands that stand in the path of every shell command an agent runs: the first argument, and the file in `cli`. */
const QUICK_COMMANDS = new Map([
  ['-c', 'wrap'],
  ['hook', 'hook'],
]);

// This file is built as CommonJS, which Node starts faster.
const args = process.argv.slice(2);
const quick = QUICK_COMMANDS.get(args[0]);
if (quick) void runQuick(quick, args.slice(1));
else void runInDaemonOrHere();

function scriptOf(name: string, use: string): CachedScript {
  return new CachedScript(join(__dirname, 'chunks', `${name}.script`), use);
}

function runQuick(name: string, words: string[]): Promise<unknown> {
  const script = scriptOf(name, 'all');
  script.keepWhole();
  return script.evaluate<{ run(words: string[]): Promise<unknown> }>().run(words);
}

async function runInDaemonOrHere(): Promise<void> {
  if (await runQuick('forward', args)) return;
  const script = scriptOf('program', /^[a-z-]{1,20}$/.exec(args[0])?.[0] ?? 'other');
  const keep = (): void => {
    process.off('exit', keep);
    if (!process.exitCode) script.keepUsed();
  };
  // Help ends the process, while a server has only started when the program returns.
  process.on('exit', keep);
  await script.evaluate<typeof program>().runProgram(args);
  keep();
}
