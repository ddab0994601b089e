import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { ParsedCommand } from '../daemon/server.ts';
import type { Operation } from '../operations/operation.ts';
import { OPERATIONS } from '../operations/registry.ts';
import { fullSchema, type JsonSchema } from '../operations/schema.ts';
import { COMMANDS, type CommandEntry } from './commands.ts';
import { runTool } from './run-tool.ts';

const TWINNED = OPERATIONS.filter(({ command }) => command && !COMMANDS.some(({ name }) => name === command));

export function twinCommands(): CommandEntry[] {
  return TWINNED.map((operation) => ({
    name: operation.command as string,
    summary: operation.description,
    load: async () => (command) => {
      const readArguments = addParameters(command, operation);
      command.action(() => runTool(operation.name, readArguments(), { json: command.opts().json }));
    },
  }));
}

/** The call that a command line stands for. Nothing if it needs the caller's terminal: for help, errors or input. */
export function parseTwin([name, ...words]: string[]): ParsedCommand | undefined {
  const operation = TWINNED.find(({ command }) => command === name);
  if (!operation) return undefined;
  return parsedQuietly(words, (command) => {
    const readArguments = addParameters(command, operation);
    return () => ({ operation, args: readArguments() });
  });
}

/** `define` gives a command its arguments, and returns what reads them after parsing. */
export function parsedQuietly(
  words: string[],
  define: (command: Command) => () => Omit<ParsedCommand, 'json'>,
): ParsedCommand | undefined {
  if (words.includes('-')) return undefined;
  const command = new Command().exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
  const read = define(command);
  try {
    command.parse(words, { from: 'user' });
    return { ...read(), json: !!command.opts().json };
  } catch {
    return undefined;
  }
}

/** Gives a command a flag for each of a tool's parameters, and `--json`. Returns what reads them after parsing. */
export function addParameters(command: Command, operation: Operation): () => Record<string, unknown> {
  const { positional } = operation;
  const { properties } = fullSchema(operation);
  const attributes = new Map<string, string>();
  for (const [name, schema] of Object.entries(properties)) {
    const option = optionFor(name, schema);
    command.addOption(option.hideHelp(name === positional));
    if (schema.type === 'boolean' && schema.default === true) command.option(`--no-${option.name()}`);
    attributes.set(name, option.attributeName());
  }
  if (positional)
    command.argument(`[${positional}...]`, `${properties[positional].description ?? ''} ("-" reads standard input)`);
  command.option('--json', 'Print the structured form');
  return () => {
    // Defaults are left to the tool, so that a profile can replace them.
    const given = [...attributes].filter(([, attribute]) => command.getOptionValueSource(attribute) === 'cli');
    const args = Object.fromEntries(given.map(([name, attribute]) => [name, command.getOptionValue(attribute)]));
    if (positional && command.args.length) args[positional] = textOrStandardInput(command.args.join(' '));
    return args;
  };
}

/** Plain UTF-8: piped text may be cut inside a character, or hold a stray byte, and the rest must stay readable. */
export function textOrStandardInput(text: string): string {
  return text === '-' ? new TextDecoder().decode(readFileSync(0)) : text;
}

function optionFor(name: string, schema: JsonSchema): Option {
  const flag = `--${name.replaceAll('_', '-')}`;
  if (schema.type === 'boolean') return new Option(flag, schema.description);
  const option = new Option(`${flag} <value>`, schema.description).default(schema.default);
  if (schema.enum) return option.choices(schema.enum.map(String));
  return schema.type === 'string' ? option : option.argParser((text) => parseValue(text, schema));
}

function parseValue(text: string, { type, items }: JsonSchema): unknown {
  if (type === 'array' && items?.type === 'string' && !text.startsWith('[')) return text.split(/\s*,\s*/);
  try {
    return JSON.parse(text);
  } catch {
    if (type === undefined) return text;
    throw new InvalidArgumentError(type === 'integer' || type === 'number' ? 'Expected a number.' : 'Expected JSON.');
  }
}
