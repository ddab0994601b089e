import type { Command } from 'commander';
import type { ParsedCommand } from '../../daemon/server.ts';
import { findOperation } from '../../operations/registry.ts';
import { messageOf, PithError } from '../../support/error.ts';
import type { DefineCommand } from '../commands.ts';
import { runTool } from '../run-tool.ts';
import { parsedQuietly, textOrStandardInput } from '../tool-command.ts';

export const call: DefineCommand = (command) =>
  addArguments(command).action((tool: string, text: string, options: { json?: boolean }) =>
    runTool(tool, parseArguments(textOrStandardInput(text)), options),
  );

/** As `parseTwin`, for the words after `pith call`. */
export function parseCall(words: string[]): ParsedCommand | undefined {
  return parsedQuietly(words, (command) => {
    addArguments(command);
    return () => {
      const [tool, text] = command.processedArgs as string[];
      return { operation: findOperation(tool), args: parseArguments(text) };
    };
  });
}

function addArguments(command: Command): Command {
  return command
    .argument('<tool>')
    .argument('[arguments]', 'A JSON object ("-" reads standard input)', '{}')
    .option('--json', 'Print the structured form');
}

function parseArguments(text: string): Record<string, unknown> {
  try {
    const args: unknown = JSON.parse(text);
    if (typeof args !== 'object' || args === null || Array.isArray(args)) throw new Error('got another kind of value');
    return args as Record<string, unknown>;
  } catch (error) {
    throw new PithError('invalid_argument', `The arguments must be a JSON object: ${messageOf(error)}`);
  }
}
