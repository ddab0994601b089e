import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { removePath, renamePath } from '../support/locked-files.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from './private-files.ts';

/** Writes an owner-only file, all or nothing. */
export function replaceFile(file: string, data: string | Uint8Array | Generator<string>): void {
  const draft = `${file}.${process.pid}`;
  makePrivateFolder(dirname(file));
  try {
    let flag = 'w';
    for (const piece of typeof data === 'string' || data instanceof Uint8Array ? [data] : data) {
      writeFileSync(draft, piece, { mode: PRIVATE_FILE_MODE, flag });
      flag = 'a';
    }
    renamePath(draft, file);
  } catch (error) {
    removePath(draft, { force: true });
    throw error;
  }
}
