import { homedir } from 'node:os';
import { PithError } from '../support/error.ts';
import { implicitRoot } from '../workspace/roots.ts';
import type { ServerOptions } from './edits.ts';
import type { Format, Table } from './formats/format.ts';
import type { HookSettings } from './hooks-edit.ts';

export const SCOPES = ['user', 'project'] as const;
export type Scope = (typeof SCOPES)[number];

/** The user's machine, and where on it they stand. */
export interface Place {
  home: string;
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
  /** The current repository, if there is one. */
  root?: string;
}

export interface ClientFiles {
  server: string;
  instructions?: string;
  hooks?: string;
}

export interface Client {
  id: string;
  title: string;
  aliases?: string[];
  /** It is installed if this program is on the PATH, or any of its `traces` exists. */
  program?: string;
  traces(place: Place): string[];
  user(place: Place): ClientFiles;
  /** Relative to the repository. */
  project?(root: string, place: Place): ClientFiles;
  /** Why its project files must not be written here. */
  obstacle?(root: string): string | undefined;
  /** For the project's file. */
  bareServers?: ServerOptions['bareServers'];
  format?: Format;
  serversKey?: string;
  serveFlags?: string[];
  /** Further keys of the server's entry, such as the one that keeps its tools out of a tool search. */
  entry?: Table;
  /** It starts servers in no project and names no roots. */
  hasNoWorkspace?: boolean;
  /** Front matter that makes a new instruction file apply to every request. */
  preamble?: string;
  hooks?: HookSettings;
  /** What the user still has to do. */
  advice?: Partial<Record<Scope | 'hooks', string>>;
}

export function currentPlace(folder: string = process.cwd()): Place {
  const machine = { home: homedir(), env: process.env, platform: process.platform };
  try {
    return { ...machine, root: implicitRoot(folder) };
  } catch (error) {
    if (error instanceof PithError) return machine;
    throw error;
  }
}
