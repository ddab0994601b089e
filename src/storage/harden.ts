import { chmodSync, existsSync, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { codeOf, messageOf } from '../support/error.ts';
import { PRIVATE_FILE_MODE, PRIVATE_FOLDER_MODE } from './private-files.ts';
import { AccessLists } from './windows-acl.ts';

/** One system's way of saying who may access a file. Never given a link. */
export interface Permissions {
  isExposed(path: string, stats: Stats): boolean;
  restrict(path: string, stats: Stats): void;
}

export interface Hardening {
  repaired: string[];
  /** What other users may access, or what could not be checked. `cause` says what stands in the way. */
  exposed: { path: string; cause?: string }[];
  /** They may lead out of the state, so they are neither followed nor changed. */
  links: string[];
}

/** Finds the stored state that is not owner-only, and with `repair` makes it so. */
export function harden(
  { data, cache, state, configFile }: StatePaths,
  { repair }: { repair: boolean },
  permissions: Permissions = process.platform === 'win32' ? new AccessLists() : modes(configFile),
): Hardening {
  const result: Hardening = { repaired: [], exposed: [], links: [] };

  // A folder is closed before it is listed, so no other user can then swap one of its entries for a link.
  const visit = (path: string): void => {
    try {
      const stats = lstatSync(path);
      if (stats.isSymbolicLink()) return void result.links.push(path);
      if (permissions.isExposed(path, stats)) {
        if (repair) restrict(path, stats);
        else result.exposed.push({ path });
      }
      if (stats.isDirectory()) for (const name of readdirSync(path).sort()) visit(join(path, name));
    } catch (error) {
      if (result.exposed.at(-1)?.path === path) result.exposed.pop();
      // A running server may have deleted it meanwhile.
      if (codeOf(error) !== 'ENOENT') result.exposed.push({ path, cause: messageOf(error) });
    }
  };
  const restrict = (path: string, stats: Stats): void => {
    permissions.restrict(path, stats);
    if (permissions.isExposed(path, lstatSync(path))) throw new Error('its file system did not keep the change');
    result.repaired.push(path);
  };

  // Where one of these three is a link, the user has moved the state itself.
  const folders = [data, cache, state].filter(existsSync).map((folder) => realpathSync(folder));
  for (const path of new Set([...folders, ...[configFile].filter(existsSync)])) visit(path);
  return result;
}

function modes(configFile: string): Permissions {
  const isOwn = ({ uid }: Stats): boolean => uid === process.geteuid?.();
  return {
    // The config is the user's own text and holds no keys, so others may read it. It names programs to run.
    isExposed: (path, stats) =>
      path === configFile ? !!(stats.mode & 0o022) : !!(stats.mode & 0o077) || !isOwn(stats),
    restrict(path, stats) {
      if (!isOwn(stats)) throw new Error('it belongs to another user');
      chmodSync(path, stats.isDirectory() ? PRIVATE_FOLDER_MODE : PRIVATE_FILE_MODE);
    },
  };
}
