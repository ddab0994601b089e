import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { codeOf, PithError } from '../support/error.ts';
import { decodeText } from '../support/text.ts';

/** `PITH_TOKEN`, else the token that was made and stored, owner-only, on first use. */
export function bearerToken({ data }: StatePaths): string {
  const given = process.env.PITH_TOKEN?.trim();
  if (given) return checked(given, 'PITH_TOKEN');
  const file = join(data, 'token');
  if (!existsSync(file)) {
    makePrivateFolder(data);
    createOnce(file, `${randomBytes(32).toString('base64url')}\n`);
  }
  return checked(decodeText(readFileSync(file)).trim(), file);
}

/** Servers that start together all end up with the first one's file, and none sees it half written. */
function createOnce(file: string, text: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, text, { mode: PRIVATE_FILE_MODE });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

function checked(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new PithError('invalid_config', `${source} must hold a token of printable ASCII characters, without spaces.`);
}
