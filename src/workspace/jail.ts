import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { codeOf, PithError } from '../support/error.ts';
import { spellingsOf } from '../support/text.ts';
import { isSecretFile } from './secret-files.ts';

export interface JailedFile {
  /** Canonical, relative to the root, with `/`. */
  path: string;
  bytes: Buffer;
  stats: Stats;
}

const OPEN_ATTEMPTS = 5;
// Non-blocking, so that opening a named pipe returns at once.
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** `path` relative to `root` with `/`, or nothing if it lies outside. Looks at the names only. */
export function relativeInside(root: string, path: string): string | undefined {
  const inside = relative(root, resolve(root, path));
  const outside = inside === '..' || inside.startsWith(`..${sep}`) || isAbsolute(inside);
  return outside ? undefined : inside.replaceAll(sep, '/');
}

/** A place such as `/root/a.ts:12` as the index spells it. Any other text stays as it is. */
export function fromRoot(root: string, written: string): string {
  const inside = isAbsolute(written) && !written.includes('\n') ? relativeInside(root, written) : undefined;
  return inside === undefined ? written : inside || '.';
}

/** The absolute path, with its accents in the form that the disk has. */
export function spelledAsOnDisk(root: string, path: string): string {
  const spellings = spellingsOf(path).map((spelling) => resolve(root, spelling));
  return (spellings.length > 1 && spellings.find(existsSync)) || spellings[0];
}

/** The canonical path of a folder inside the root, which must exist. Nothing for anything else. */
export function folderInside(root: string, requested: string): string | undefined {
  const canonical = realpathSync.native(spelledAsOnDisk(root, requested));
  return lstatSync(canonical).isDirectory() ? relativeInside(root, canonical) : undefined;
}

/** The one way to read a repository's file. `root` must be canonical. */
export function readJailed(root: string, requested: string, maxBytes: number): JailedFile {
  for (let attempt = 1; ; attempt++) {
    try {
      return readOnce(root, requested, maxBytes);
    } catch (error) {
      // Editors save by putting a new file in the place of the old one.
      if (attempt === OPEN_ATTEMPTS || codeOf(error) !== 'file_changed') throw error;
    }
  }
}

function readOnce(root: string, requested: string, maxBytes: number): JailedFile {
  let descriptor: number | undefined;
  try {
    // Checked by name first, so that a refusal does not tell whether a file outside exists.
    if (!isAbsolute(requested)) admit(root, requested, requested);
    const canonical = realpathSync.native(spelledAsOnDisk(root, requested));
    const path = admit(root, canonical, requested);
    descriptor = openSync(canonical, OPEN_FLAGS);
    const stats = fstatSync(descriptor);
    if (!isOpenAt(descriptor, stats, canonical)) {
      throw new PithError('file_changed', `${path} was replaced while it was being opened. Try again.`);
    }
    if (!stats.isFile()) {
      throw new PithError(
        'not_a_file',
        `${path || '.'} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`,
      );
    }
    if (stats.size > maxBytes) {
      throw new PithError('too_large', `${path} has ${stats.size} bytes; the limit is ${maxBytes}.`);
    }
    return { path, bytes: readAll(descriptor, stats.size), stats };
  } catch (error) {
    throw error instanceof PithError ? error : explain(error, root, requested);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function admit(root: string, path: string, requested: string): string {
  const inside = relativeInside(root, path);
  if (inside === undefined) throw outsideRoot(requested);
  if (isSecretFile(inside)) {
    throw new PithError('secret_file', `${inside} is withheld: its name marks it as a file of secrets.`);
  }
  return inside;
}

function outsideRoot(requested: string): PithError {
  return new PithError('outside_root', `${requested} is outside the repository.`);
}

/** A folder on the way may have been swapped for a link between the check and the open. */
function isOpenAt(descriptor: number, opened: Stats, canonical: string): boolean {
  if (process.platform === 'linux') return readlinkSync(`/proc/self/fd/${descriptor}`) === canonical;
  const named = lstatSync(canonical);
  return realpathSync.native(canonical) === canonical && named.ino === opened.ino && named.dev === opened.dev;
}

function readAll(descriptor: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(size);
  let filled = 0;
  while (filled < size) {
    const count = readSync(descriptor, bytes, filled, size - filled, filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

/** System errors quote absolute paths, which replies never show. */
function explain(error: unknown, root: string, requested: string): PithError {
  const path = relativeInside(root, requested);
  if (path === undefined) return outsideRoot(requested);
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return new PithError('not_found', `${path} does not exist.`);
  return new PithError('unreadable', `${path} cannot be read (${code}).`);
}
