import { renameSync, rmSync } from 'node:fs';
import { retryifySync } from 'stubborn-utils';
import { codeOf } from './error.ts';

const LOCKED_CODES: unknown[] = ['EPERM', 'EBUSY', 'EACCES', 'ENOTEMPTY'];
const PATIENCE_MS = 2000;

/** On Windows a virus scanner, the search indexer or another reader may hold a file for a moment. */
function outwaitingLocks<Args extends unknown[]>(action: (...args: Args) => void): (...args: Args) => void {
  if (process.platform !== 'win32') return action;
  const retrying = retryifySync(action, { isRetriable: (error) => LOCKED_CODES.includes(codeOf(error)) });
  return (...args) => retrying({ timeout: PATIENCE_MS })(...args);
}

export const renamePath = outwaitingLocks(renameSync);
export const removePath = outwaitingLocks(rmSync);
