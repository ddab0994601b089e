import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { deferEvent, deferUse, HOST_OUTPUT_CHARACTERS } from '../ledger/deferred.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { countBy } from '../support/collections.ts';
import { maskSecrets } from '../support/secrets.ts';
import { checkoutHolding } from '../workspace/git.ts';
import type { Outcome, ShellRun } from './shorten.ts';

const MISSES_FILE = 'shell-misses';
const MOST_MISS_BYTES = 64 * 1024;

/** Enters a shortened run in the ledger. Its tokens are counted later. */
export function recordRun(paths: StatePaths, { output, exitCode, cwd }: ShellRun, { shortened, use }: Outcome): void {
  if (!shortened) {
    if (use) deferUse(paths, use);
    return;
  }
  const { text, filters } = shortened;
  const checkout = cwd && checkoutHolding(cwd);
  deferEvent(paths, {
    kind: 'shell',
    name: filters[0],
    repo: checkout && basename(checkout),
    sentText: text,
    baselineText: maskSecrets(output.slice(0, HOST_OUTPUT_CHARACTERS)),
    failed: !!exitCode,
    use,
  });
}

/** Counts a program that has no filter, for `pith doctor`. Its arguments are not kept. Never throws. */
export function recordMiss({ state }: StatePaths, program: string | undefined): void {
  if (!program || !/^[\w.+-]{1,40}$/.test(program)) return;
  const file = join(state, MISSES_FILE);
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) makePrivateFolder(state);
    ((size ?? 0) < MOST_MISS_BYTES ? appendFileSync : writeFileSync)(file, `${program}\n`, { mode: PRIVATE_FILE_MODE });
  } catch {
    // A count for diagnostics must not fail a command.
  }
}

/** How often each program has lately passed through, the most frequent first. */
export function missCounts({ state }: StatePaths): Record<string, number> {
  const file = join(state, MISSES_FILE);
  const programs = statSync(file, { throwIfNoEntry: false }) ? readFileSync(file, 'utf8').split('\n') : [];
  return countBy(programs.filter(Boolean), String);
}
