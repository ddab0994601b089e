import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { builtFile } from '../support/package.ts';

/** Package managers move these along to each new Node, and delete the versioned folder behind them. */
const LASTING_LINKS = ['/opt/homebrew/bin/node', '/home/linuxbrew/.linuxbrew/bin/node', '/usr/local/bin/node'];
const STATE_VARIABLES = ['PITH_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME', 'XDG_STATE_HOME'];

/** How to start this Pith with no PATH. */
export function pithCommand(): [node: string, script: string] {
  const node = LASTING_LINKS.find((link) => existsSync(link) && realpathSync(link) === process.execPath);
  return [node ?? process.execPath, builtFile('pith.js')];
}

/** Clients start servers with a bare environment. These keep a server on the same state as the user's commands. */
export function stateVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const names = env.PITH_HOME ? ['PITH_HOME'] : STATE_VARIABLES;
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : [])));
}

export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  const folders = env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return folders.some((folder) => ['', '.exe', '.cmd'].some((ending) => existsSync(join(folder, program + ending))));
}

export function posixLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

export function powerShellLine(words: string[]): string {
  return `& ${words.map((word) => (/^[a-z-]+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`)).join(' ')}`;
}

/** The words of a line that `posixLine` or `powerShellLine` made. */
export function wordsOf(line: string): string[] {
  const posix = line.startsWith('& ') ? line.slice(2).replaceAll("''", "'\\''") : line;
  const words = posix.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));
}
