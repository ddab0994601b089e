import { setFlagsFromString } from 'node:v8';
import type { Snapshot } from '../index/snapshot.ts';
import { languageById } from '../languages/table.ts';
import { memoized, sum } from '../support/collections.ts';
import { rulesFor } from './languages/index.ts';

/** How much source the file models of one root may hold between them. */
export const MAX_LOADED_CHARACTERS = 24_000_000;

/**
 * V8 lets the heap grow to four times what is alive before it collects, which with this much alive is over a gigabyte
 * of dropped models. A changed flag makes it refuse stored bytecode, so only a process that gets this far changes it.
 */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=40');
}

const bytesByFamily = memoized(({ files }: Snapshot) => {
  const bytes = new Map<string, number>();
  for (const { language, size } of files) {
    if (!languageById(language)) continue;
    const { family } = rulesFor(language);
    bytes.set(family, (bytes.get(family) ?? 0) + size);
  }
  return bytes;
});

/**
 * Whether there is more code, in all or in one family of languages, than stays in memory. Only then is a question
 * kept from reading all that it may need.
 */
export function isLarge(snapshot: Snapshot, family?: string): boolean {
  const bytes = bytesByFamily(snapshot);
  return (family === undefined ? sum(bytes.values()) : (bytes.get(family) ?? 0)) > MAX_LOADED_CHARACTERS;
}
