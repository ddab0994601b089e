import { randomBytes } from 'node:crypto';
import type { Database } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { sha256 } from '../support/text.ts';
import type { Identity } from './identity.ts';

/** Whether the caller is a person at a terminal, or knows the admin token. */
export function isAdmin(database: Database, identity: Identity, token: unknown): boolean {
  if (identity.firstAdminToken) adoptFirstToken(database, identity.firstAdminToken);
  if (identity.isPerson) return true;
  return typeof token === 'string' && !!database.get('SELECT 1 FROM admin_token WHERE digest = ?', sha256(token));
}

export function requireAdmin(database: Database, identity: Identity, token: unknown): void {
  if (isAdmin(database, identity, token)) return;
  const cause = token ? 'That is not the admin token.' : 'This needs admin_token, or a person at a terminal.';
  throw new PithError('admin_required', `${cause} A person can make a token with: pith agents token`);
}

/** Replaces the admin token. Only its digest is kept, so it cannot be read back from disk. */
export function newAdminToken(database: Database): string {
  const token = randomBytes(24).toString('hex');
  database.run('INSERT OR REPLACE INTO admin_token VALUES (1, ?)', sha256(token));
  return token;
}

/** Not once anyone is restricted: a paused agent could otherwise bring a token of its own. */
function adoptFirstToken(database: Database, token: string): void {
  database.run('INSERT OR IGNORE INTO admin_token SELECT 1, ? WHERE NOT EXISTS (SELECT 1 FROM rules)', sha256(token));
}
