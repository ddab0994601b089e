import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  appendFileSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { codeOf } from '../support/error.ts';
import { removePath, renamePath } from '../support/locked-files.ts';

const MARK = '\ufeff';

/** Where a path leads through any links, whether or not the file is there yet. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    const folder = realLocation(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realLocation(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

/** A file that belongs to the user or to another program, as it was when read. */
export class UserFile {
  /** Without its byte order mark. Nothing if there is no file. */
  readonly text?: string;
  private readonly mark: string = '';

  constructor(readonly path: string) {
    if (!existsSync(path)) return;
    const bytes = readFileSync(path);
    if (!isUtf8(bytes)) throw new Error('it is not saved as UTF-8');
    const text = bytes.toString();
    if (text.startsWith(MARK)) this.mark = MARK;
    this.text = text.slice(this.mark.length);
  }

  requireWritable(): void {
    accessSync(this.text === undefined ? dirname(this.missingPaths().at(-1) as string) : this.path, constants.W_OK);
  }

  /** What a write would have to make: the file, then its folders from the inside out. */
  missingPaths(path: string = this.path): string[] {
    return existsSync(path) ? [] : [path, ...this.missingPaths(dirname(path))];
  }

  /** With the owner and mode that it had. All or nothing, unless it has a second name that must see the change. */
  write(text: string, { isPrivate }: { isPrivate: boolean }): void {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const partial = `${this.path}.pith-${process.pid}`;
    mkdirSync(dirname(this.path), { recursive: true });
    try {
      writeFileSync(partial, this.mark + text, {
        flag: 'wx',
        mode: stats || isPrivate ? PRIVATE_FILE_MODE : undefined,
      });
      if (stats) chmodSync(partial, stats.mode);
      if (stats && process.getuid?.() === 0) chownSync(partial, stats.uid, stats.gid);
      if ((stats?.nlink ?? 1) > 1 || !replace(this.path, partial)) overwrite(this.path, Buffer.from(this.mark + text));
    } finally {
      removePath(partial, { force: true });
    }
  }
}

/** The file grows first, so that a full disk stops the write before any of the old text is gone. */
function overwrite(file: string, bytes: Buffer): void {
  const { size } = statSync(file);
  try {
    appendFileSync(file, bytes.subarray(size));
  } catch (error) {
    truncateSync(file, size);
    throw error;
  }
  writeFileSync(file, bytes, { flag: 'r+' });
  truncateSync(file, bytes.length);
}

/** False for a file that is mounted by itself, as a container's settings often are. */
function replace(file: string, replacement: string): boolean {
  try {
    renamePath(replacement, file);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EBUSY') return false;
    throw error;
  }
}

/** A broken file that Pith never wrote to is no obstacle. */
export function mentionsPith(file: string): boolean {
  return !!statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes('pith');
}

export function removeIfEmpty(folder: string): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}
