import { Command } from 'commander';
import { asPithError } from '../support/error.ts';
import { VERSION } from '../support/package.ts';
import { COMMANDS, type CommandEntry } from './commands.ts';
import { printError } from './output.ts';

export async function runProgram(args: string[]): Promise<void> {
  if (args[0] === 'dashboard-worker' && process.send) return void (await import('../http/dashboard/worker.ts'));
  const program = new Command('pith').description('A local context engine for coding agents.').version(VERSION);
  program.enablePositionalOptions().showSuggestionAfterError();
  program.addHelpText('after', '\nRun a command and shorten its output:\n  pith -c "npm test"');
  const wanted = args[0] === 'help' ? args[1] : args[0];
  const isOwnCommand = COMMANDS.some(({ name }) => name === wanted);
  try {
    for (const { name, summary, load } of isOwnCommand ? COMMANDS : [...(await toolCommands()), ...COMMANDS]) {
      const command = program.command(name).description(summary);
      if (name === wanted) (await load())(command);
    }
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const { code, message } = asPithError(error);
    printError(`[${code}] ${message}`);
    process.exitCode = 1;
  }
}

async function toolCommands(): Promise<CommandEntry[]> {
  const { twinCommands } = await import('./tool-command.ts');
  return twinCommands();
}
