import { type Command, Option } from 'commander';
import { deleteTask } from '../../memory/checkpoints.ts';
import { type Entry, GLOBAL, getEntry, isExpired, listEntries, listProjects, scopeOf } from '../../memory/entries.ts';
import { deleteFact } from '../../memory/facts.ts';
import { oneLine, valueText } from '../../memory/presentation.ts';
import { exportMemory, importMemory } from '../../memory/transfer.ts';
import type { Call } from '../../operations/call.ts';
import { addressText, entryData } from '../../operations/memory/entries.ts';
import { memoryOf, ownerOf, projectOf } from '../../operations/memory/shared.ts';
import { findOperation } from '../../operations/registry.ts';
import { readTextFile } from '../../storage/text-file.ts';
import { PithError } from '../../support/error.ts';
import { spellingsOf } from '../../support/text.ts';
import { isoDay } from '../../support/time.ts';
import { printReply } from '../caller.ts';
import type { DefineCommand } from '../commands.ts';
import { runGoverned } from '../governed.ts';
import { print, printError } from '../output.ts';
import { callTool } from '../run-tool.ts';
import { addParameters, textOrStandardInput } from '../tool-command.ts';

interface Options {
  scope?: 'session' | 'project' | 'global';
  namespace?: string;
  sessionId?: string;
  repoId?: string;
  project?: string;
  overwrite?: boolean;
  json?: boolean;
}

export const memory: DefineCommand = (command) => {
  twin(command, 'put', 'memory_put', ['key', 'value']);
  twin(command, 'search', 'memory_search', ['query']);
  twin(command, 'delete', 'memory_delete', ['key']);
  twin(command, 'facts', 'memory_link', ['query']);
  twin(command, 'brief', 'memory_checkpoint', []);
  filters(own(command, 'get <key>', 'Print one whole value.', getValue)).option('--session-id <id>');
  filters(own(command, 'list', "List this project's entries and the global ones.", list)).option(
    '--json',
    'Print JSON',
  );
  own(command, 'projects', 'List the projects that have memory.', (call) =>
    print(listProjects(memoryOf(call)).join('\n')),
  );
  own(command, 'export', "Print this project's memory and the global entries as JSON.", (call, { project, repoId }) => {
    if (project && !listProjects(memoryOf(call)).includes(project)) {
      throw new PithError('not_found', `No memory is stored for ${project}. See: pith memory projects`);
    }
    print(JSON.stringify(exportMemory(memoryOf(call), project ?? projectOf(call, repoId)), null, 2));
  }).option('--project <path>', 'One from "pith memory projects", such as a checkout that has moved');
  own(command, 'import <file>', 'Add an export ("-" reads standard input) to this project.', importFile, {
    mutates: true,
  }).option('--overwrite', 'Replace entries that exist with another value');
  own(
    command,
    'delete-fact <id>',
    'Delete a fact for good.',
    (call, { repoId }, id) => {
      if (!/^#?\d+$/.test(id)) throw new PithError('invalid_argument', `"${id}" is not a fact's number.`);
      deleteFact(memoryOf(call), projectOf(call, repoId), Number(id.replace('#', '')));
      print(`deleted fact ${id}`);
    },
    { mutates: true },
  );
  own(
    command,
    'delete-task <name>',
    "Delete a task's checkpoints.",
    (call, { repoId }, task) => {
      if (!spellingsOf(task).some((name) => deleteTask(memoryOf(call), projectOf(call, repoId), name)))
        throw new PithError('not_found', `No task is named "${task}".`);
      print(`deleted task ${task}`);
    },
    { mutates: true },
  );
};

function twin(parent: Command, name: string, tool: string, positionals: string[]): void {
  const operation = findOperation(tool);
  const command = parent.command(name).description(operation.description);
  const readArguments = addParameters(command, operation);
  for (const positional of positionals) command.argument(`[${positional}]`);
  command.action(async () => {
    const flags = readArguments();
    const twice = positionals.slice(0, command.args.length).find((positional) => positional in flags);
    if (twice) throw new PithError('invalid_argument', `${twice}: is given both as an argument and as --${twice}`);
    const given = command.args.map((text, position) => [positionals[position], textOrStandardInput(text)]);
    const { json } = command.opts<Options>();
    const reply = await callTool(tool, { ...Object.fromEntries(given), ...flags }, { json });
    printReply(reply, json);
    if (name === 'delete' && reply.structured.status === 'not_found') process.exitCode = 1;
  });
}

function own(
  parent: Command,
  usage: string,
  description: string,
  work: (call: Call, options: Options, argument: string) => void,
  { mutates = false } = {},
): Command {
  const command = parent.command(usage).description(description).option('--repo-id <id>', "Default: the workspace's");
  const name = `memory_${command.name().replace('-', '_')}`;
  return command.action(() =>
    runGoverned({ name, toolset: 'memory', mutates }, (call) => work(call, command.opts(), command.args[0])),
  );
}

function filters(command: Command): Command {
  return command
    .addOption(new Option('--scope <scope>').choices(['session', 'project', 'global']))
    .option('--namespace <name>');
}

function getValue(call: Call, { scope, sessionId, repoId, namespace = 'default' }: Options, key: string): void {
  const owner = ownerOf(call, { scope, session_id: sessionId?.normalize(), repo_id: repoId });
  const address = { ...owner, namespace: namespace.normalize(), key: key.normalize() };
  const entry = getEntry(memoryOf(call), address);
  if (!entry || isExpired(entry)) throw new PithError(entry ? 'expired' : 'not_found', addressText(address));
  print(valueText(entry.json));
}

function list(call: Call, { scope, namespace, repoId, json }: Options): void {
  const entries = [...(scope === 'global' ? [] : [projectOf(call, repoId)]), GLOBAL.project]
    .flatMap((project) => listEntries(memoryOf(call), { project, namespace: namespace?.normalize() }))
    .filter((entry) => (scope ?? scopeOf(entry)) === scopeOf(entry));
  const row = (entry: Entry): object => ({
    ...entryData(entry),
    session_id: entry.session || undefined,
    value: JSON.parse(entry.json),
  });
  const line = (entry: Entry): string =>
    `${isoDay(entry.updatedAt)} ${addressText(entry)}${entry.session && ` [session ${entry.session}]`}: ${oneLine(valueText(entry.json), 100)}`;
  print(json ? JSON.stringify({ entries: entries.map(row) }) : entries.map(line).join('\n') || 'No entries.');
}

function importFile(call: Call, { repoId, overwrite }: Options, file: string): void {
  const text = file === '-' ? textOrStandardInput(file) : readTextFile(file, 'unreadable');
  const { entries, facts, checkpoints, kept, hadSecrets } = importMemory(
    memoryOf(call),
    projectOf(call, repoId),
    text,
    { overwrite },
  );
  print(`Imported entries: ${entries}, facts: ${facts}, checkpoints: ${checkpoints}.`);
  if (kept)
    printError(`Entries that exist here with another value, and were kept: ${kept}. --overwrite replaces them.`);
  if (hadSecrets) printError('Secrets were masked.');
}
