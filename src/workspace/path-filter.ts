import picomatch from 'picomatch';
import { PithError } from '../support/error.ts';
import { relativeInside } from './jail.ts';

export type PathFilter = (path: string) => boolean;

/** Matches a file, everything under a folder, or a glob. A glob without `/` matches names at any depth. */
export function pathFilter(root: string, pattern: string): PathFilter {
  const inside = relativeInside(root, pattern);
  if (inside === undefined) throw new PithError('outside_root', `${pattern} is outside the repository.`);
  if (inside === '') return () => true;
  // Folder names such as `[id]` or `(group)` look like globs, so the literal reading always counts too.
  const literal: PathFilter = (path) => path === inside || path.startsWith(`${inside}/`);
  if (!picomatch.scan(inside).isGlob) return literal;
  const anchored = inside.includes('/') ? inside : `**/${inside}`;
  const glob = picomatch([anchored, `${anchored}/**`], { dot: true });
  return (path) => literal(path) || glob(path);
}
