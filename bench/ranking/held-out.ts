import { resolve } from 'node:path';

/** Where the weights fitted without a repository are kept. */
export function heldOutFile(folder: string, repo: string): string {
  return resolve(folder, `${repo.replace('/', '+')}.json`);
}
