import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Everything at or under `path` whose mode lets other users in. */
export function exposedPaths(path: string): string[] {
  const stats = lstatSync(path);
  const children = stats.isDirectory() ? readdirSync(path).flatMap((name) => exposedPaths(join(path, name))) : [];
  return stats.mode & 0o077 && !stats.isSymbolicLink() ? [path, ...children] : children;
}
