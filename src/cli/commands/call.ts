import { messageOf, PithError } from '../../support/error.ts';
import type { DefineCommand } from '../commands.ts';
import { runTool } from '../run-tool.ts';
import { textOrStandardInput } from '../tool-command.ts';

export const call: DefineCommand = (command) =>
  command
    .argument('<tool>')
    .argument('[arguments]', 'A JSON object ("-" reads standard input)', '{}')
    .option('--json', 'Print the structured form')
    .action((tool: string, text: string, options: { json?: boolean }) =>
      runTool(tool, parseArguments(textOrStandardInput(text)), options),
    );

function parseArguments(text: string): Record<string, unknown> {
  try {
    const args: unknown = JSON.parse(text);
    if (typeof args !== 'object' || args === null || Array.isArray(args)) throw new Error('got another kind of value');
    return args as Record<string, unknown>;
  } catch (error) {
    throw new PithError('invalid_argument', `The arguments must be a JSON object: ${messageOf(error)}`);
  }
}
