import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { PithError } from '../support/error.ts';
import { spellingsOf } from '../support/text.ts';
import { relativeInside } from './jail.ts';

export type PathFilter = (path: string) => boolean;

/**
 * Matches a file, everything under a folder, or a glob. A glob without `/` matches names at any depth, and so does a
 * path that the root itself lacks. `!` in front turns the match around.
 */
export function pathFilter(root: string, pattern: string): PathFilter {
  // `!(a|b)` is a glob of its own.
  if (/^![^(]/.test(pattern)) {
    const excluded = pathFilter(root, pattern.slice(1));
    return (path) => !excluded(path);
  }
  const filters = spellingsOf(pattern).map((spelling) => filterAsSpelled(root, spelling));
  return filters.length === 1 ? filters[0] : (path) => filters.some((filter) => filter(path));
}

function filterAsSpelled(root: string, pattern: string): PathFilter {
  const inside = relativeInside(root, pattern);
  if (inside === undefined) throw new PithError('outside_root', `${pattern} is outside the repository.`);
  if (inside === '') return () => true;
  // Folder names such as `[id]` or `(group)` look like globs, so the literal reading always counts too.
  const literal: PathFilter = (path) => path === inside || path.startsWith(`${inside}/`);
  if (!picomatch.scan(inside).isGlob) {
    const isAnchored = inside.includes('/') && (isAbsolute(pattern) || pattern.startsWith('./'));
    return isAnchored || existsSync(join(root, inside)) ? literal : (path) => `/${path}/`.includes(`/${inside}/`);
  }
  const glob = globFilter(inside);
  return (path) => literal(path) || glob(path);
}

export function globFilter(glob: string): PathFilter {
  const anchored = glob.includes('/') ? glob : `**/${glob}`;
  const matches = picomatch([anchored, `${anchored}/**`].flatMap(spellingsOf), { dot: true });
  return (path) => matches(path);
}
