import { appendFileSync, existsSync, linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../support/error.ts';
import { removePath } from '../support/locked-files.ts';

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

/** Processes that start together all end up with the first one's file, and none sees it half written. */
export function createOnce(file: string, text: string): void {
  const draft = `${file}.${process.pid}`;
  makePrivateFolder(dirname(file));
  try {
    writeFileSync(draft, text, { mode: PRIVATE_FILE_MODE });
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    removePath(draft, { force: true });
  }
}
