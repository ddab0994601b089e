import { existsSync } from 'node:fs';
import { PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';
import type { Client, Place, Scope } from './client.ts';
import { blockEdit, type Edit, type ServerEntry, serverEdit } from './edits.ts';
import { JSONC } from './formats/json.ts';
import { hooksEdit } from './hooks-edit.ts';
import { instructionBlock } from './instructions.ts';
import { loginShell, SHELLS, type Shell, shellEdit } from './interactive-shell.ts';
import { isOnPath, pithCommand, posixLine, powerShellLine, stateVariables } from './launch.ts';
import { CLIENTS, under } from './table.ts';

/** One client or shell at one scope, with all that Pith puts in its files. */
export interface Target {
  id: string;
  title: string;
  /** The repository, at project scope. */
  project?: string;
  edits: Edit[];
  /** Why it must not be set up. */
  obstacle?: string;
  /** The repository to register. */
  registers?: string;
  advice: string[];
}

export interface TargetOptions {
  scope?: Scope;
  hooks?: boolean;
}

export const TARGET_IDS: readonly string[] = [...CLIENTS.map(({ id }) => id), ...SHELLS];

export function targetId(name: string, place: Place): string {
  if (name === 'shell') return loginShell(place.env);
  const id = CLIENTS.find(({ aliases }) => aliases?.includes(name))?.id ?? name;
  if (TARGET_IDS.includes(id)) return id;
  throw new PithError(
    'invalid_argument',
    `There is no client "${clip(name, 60)}". Choose from: ${TARGET_IDS.join(', ')}, shell.`,
  );
}

export function installedClients(place: Place): string[] {
  const isInstalled = ({ program, traces }: Client): boolean =>
    (!!program && isOnPath(program, place.env)) || traces(place).some((path) => existsSync(path));
  return CLIENTS.filter(isInstalled).map(({ id }) => id);
}

export function hasScope(id: string, scope: Scope): boolean {
  return scope === 'user' || CLIENTS.some((client) => client.id === id && client.project);
}

export function targetOf(id: string, place: Place, { scope = 'user', hooks = false }: TargetOptions = {}): Target {
  if (!hasScope(id, scope)) throw new PithError('invalid_argument', `${id} has no project scope.`);
  const client = CLIENTS.find((candidate) => candidate.id === id);
  if (!client) return { id, title: id, edits: [shellEdit(id as Shell, place)], advice: [] };
  if (scope === 'project' && !place.root) {
    throw new PithError('no_repository', 'This folder is no project. Run it in one, or use --scope user.');
  }
  const project = scope === 'project' ? place.root : undefined;
  const files = project && client.project ? under(project, client.project(project, place)) : client.user(place);
  const { title, format = JSONC, serversKey = 'mcpServers', hasNoWorkspace } = client;
  const edits = [
    serverEdit(files.server, format, serversKey, serverEntry(client, place), {
      isShared: !!project,
      bareServers: project ? client.bareServers : undefined,
      // Left alone, such a server would index the folder that the client is installed in. A home is never indexed.
      defaultEnv: hasNoWorkspace && !place.root ? { CLAUDE_PROJECT_DIR: place.home } : undefined,
    }),
  ];
  if (files.instructions)
    edits.push(blockEdit(files.instructions, 'instructions', instructionBlock(place.env, client.preamble)));
  if (files.hooks && client.hooks) edits.push(hooksEdit(files.hooks, hookCommand(id, place), client.hooks, hooks));
  const advice = [
    client.advice?.[scope],
    hooks && (client.hooks ? client.advice?.hooks : `Pith has no hooks for ${title}.`),
    hasNoWorkspace && !place.root && `${title} has no workspace. Run this again in a repository, to register it.`,
  ];
  const registers = hasNoWorkspace ? place.root : undefined;
  const obstacle = project && client.obstacle?.(project);
  return { id, title, project, edits, obstacle, registers, advice: advice.filter((line) => typeof line === 'string') };
}

function serverEntry({ entry, serveFlags = [], hasNoWorkspace }: Client, { env, root }: Place): ServerEntry {
  const [command, script] = pithCommand();
  const variables = { ...stateVariables(env), ...(hasNoWorkspace && root && { CLAUDE_PROJECT_DIR: root }) };
  return {
    ...entry,
    command,
    args: [script, 'serve', ...serveFlags],
    ...(Object.keys(variables).length > 0 && { env: variables }),
  };
}

function hookCommand(id: string, { env, platform }: Place): string {
  const { PITH_HOME } = stateVariables(env);
  const words = [...pithCommand(), 'hook', id, ...(PITH_HOME ? ['--home', PITH_HOME] : [])];
  // On Windows, Claude Code runs hooks in Git Bash.
  return platform === 'win32' && id !== 'claude-code' ? powerShellLine(words) : posixLine(words);
}
