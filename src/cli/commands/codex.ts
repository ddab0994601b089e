import { runRoutedTask } from '../../operations/routing/run-routed-task.ts';
import type { DefineCommand } from '../commands.ts';
import { printError } from '../output.ts';
import { runTool } from '../run-tool.ts';
import { addParameters } from '../tool-command.ts';

export const codex: DefineCommand = (command) => {
  const readArguments = addParameters(command, runRoutedTask);
  command.option('--quiet', 'Print no progress').action(() => {
    const { json, quiet } = command.opts<{ json?: boolean; quiet?: boolean }>();
    const args = readArguments();
    // Codex runs in a process group of its own, which the terminal's signals do not reach.
    const cancel = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => cancel.abort());
    const onStatus = quiet ? undefined : (status: string): void => printError(`· ${status}`);
    return runTool(runRoutedTask.name, args, { json, signal: cancel.signal, onStatus });
  });
};
