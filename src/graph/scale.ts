import { setFlagsFromString } from 'node:v8';
import type { Snapshot } from '../index/snapshot.ts';
import { languageById } from '../languages/table.ts';
import { memoized, sum } from '../support/collections.ts';

/** How much source the file models of one root may hold between them. */
export const MAX_LOADED_CHARACTERS = 24_000_000;

/**
 * V8 lets the heap grow to four times what is alive before it collects, which with this much alive is over a gigabyte
 * of dropped models. A changed flag makes it refuse stored bytecode, so only a process that gets this far changes it.
 */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=40');
}

/** Whether there is more code than stays in memory. Only then is a question kept from reading all that it may need. */
export const isLarge = memoized(
  ({ files }: Snapshot) =>
    sum(files.map(({ language, size }) => (languageById(language) ? size : 0))) > MAX_LOADED_CHARACTERS,
);
