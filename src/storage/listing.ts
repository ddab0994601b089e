import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Nothing where the folder is missing. */
export function childrenOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** Every file at or under `path`. */
export function filesIn(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() ? childrenOf(path).flatMap(filesIn) : stats ? [path] : [];
}
