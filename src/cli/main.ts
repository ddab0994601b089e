import { loadQuick, QUICK_COMMANDS } from './quick.ts';

// Each command's code loads only when it is asked for. This file is built as CommonJS, which Node starts faster.
const args = process.argv.slice(2);
const quick = QUICK_COMMANDS.get(args[0]);
if (quick) void loadQuick(__dirname, quick).run(args.slice(1));
else void runInDaemonOrHere();

async function runInDaemonOrHere(): Promise<void> {
  if (await loadQuick<boolean>(__dirname, 'forward').run(args)) return;
  const { runProgram } = await import('./program.ts');
  await runProgram(args);
}
