import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const PRIVATE_FOLDER_MODE = 0o700;
export const PRIVATE_FILE_MODE = 0o600;

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER_MODE });
}

/** Creates the file owner-only if it is missing. */
export function touchPrivateFile(path: string): void {
  // Closing any descriptor of a file drops this process's POSIX locks on it, so an existing one is left alone.
  if (existsSync(path)) return;
  makePrivateFolder(dirname(path));
  appendFileSync(path, '', { mode: PRIVATE_FILE_MODE });
}

/** Everything at or under `path` that other users of this machine may access. */
export function exposedPaths(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || process.platform === 'win32') return [];
  const children = stats.isDirectory() ? readdirSync(path).flatMap((name) => exposedPaths(join(path, name))) : [];
  return stats.mode & 0o077 ? [path, ...children] : children;
}
