import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removePath } from '../support/locked-files.ts';
import { checksumOf } from './checksum.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from './private-files.ts';
import { replaceFile } from './replace-file.ts';

export interface StoreLimits {
  keep_hours: number;
  max_store_bytes: number;
}

const HANDLE_DIGITS = 12;
const SWEEP_MARK = 'swept';
const SWEEP_EVERY_MS = 60_000;
/** A text of this share of the store does not wait for the next sweep. */
const LARGE_SHARE = 1 / 1024;

/** Derived from the content, and decimal, because digits take half the tokens that hexadecimal does. */
export function handleFor(prefix: string, text: string): string {
  // Half a surrogate pair is stored as U+FFFD, and the handle has to fit what is read back.
  return (
    prefix + String(checksumOf(text.replace(/\p{Cs}/gu, '\ufffd')) % 10 ** HANDLE_DIGITS).padStart(HANDLE_DIGITS, '0')
  );
}

/** Texts that a reply refers to by a handle: one owner-only file each, the oldest removed first. */
export class HandleStore {
  constructor(
    private readonly folder: string,
    readonly limits: StoreLimits,
  ) {}

  /** The handle, or nothing if the text could not be stored. Saving again renews it. */
  save(text: string, handle: string): string | undefined {
    const bytes = Buffer.from(text);
    if (bytes.length > this.limits.max_store_bytes) return undefined;
    const file = this.fileOf(handle);
    try {
      if (statSync(file, { throwIfNoEntry: false })) {
        // Two texts may share a handle. The later one is then not stored.
        if (!readFileSync(file).equals(bytes)) return undefined;
        utimesSync(file, new Date(), new Date());
        return handle;
      }
      makePrivateFolder(this.folder);
      if (this.isSweepDue(bytes.length)) this.sweep(this.limits.max_store_bytes - bytes.length);
      replaceFile(file, bytes);
      return handle;
    } catch {
      return undefined;
    }
  }

  /** Nothing for a text that has expired, or that was damaged and no longer fits its handle. */
  find(handle: string): string | undefined {
    const file = this.fileOf(handle);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || this.isExpired(stats.mtimeMs)) return undefined;
    const text = readFileSync(file, 'utf8');
    if (handle.endsWith(handleFor('', text))) return text;
    removePath(file, { force: true });
    return undefined;
  }

  purge(): void {
    removePath(this.folder, { recursive: true, force: true });
  }

  private fileOf(handle: string): string {
    return join(this.folder, handle.slice(-HANDLE_DIGITS));
  }

  private isExpired(savedAt: number): boolean {
    return Date.now() - savedAt > this.limits.keep_hours * 3_600_000;
  }

  private isSweepDue(incomingBytes: number): boolean {
    const sweptAt = statSync(join(this.folder, SWEEP_MARK), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return incomingBytes > this.limits.max_store_bytes * LARGE_SHARE || Date.now() - sweptAt > SWEEP_EVERY_MS;
  }

  private sweep(roomBytes: number): void {
    const files = readdirSync(this.folder).flatMap((name) => {
      const stats = statSync(join(this.folder, name), { throwIfNoEntry: false });
      return stats ? { name, stats } : [];
    });
    let total = 0;
    for (const { name, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      total += stats.size;
      if (total > roomBytes || this.isExpired(stats.mtimeMs)) removePath(join(this.folder, name), { force: true });
    }
    writeFileSync(join(this.folder, SWEEP_MARK), '', { mode: PRIVATE_FILE_MODE });
  }
}
