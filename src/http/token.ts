import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { createOnce } from '../storage/private-files.ts';
import { readTextFile } from '../storage/text-file.ts';
import { PithError } from '../support/error.ts';

/** `PITH_TOKEN`, else the token that was made and stored, owner-only, on first use. */
export function bearerToken({ data }: StatePaths): string {
  const given = process.env.PITH_TOKEN?.trim();
  if (given) return checked(given, 'PITH_TOKEN');
  const file = join(data, 'token');
  if (!existsSync(file)) createOnce(file, `${randomBytes(32).toString('base64url')}\n`);
  return checked(readTextFile(file, 'invalid_config').trim(), file);
}

function checked(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new PithError('invalid_config', `${source} must hold a token of printable ASCII characters, without spaces.`);
}
