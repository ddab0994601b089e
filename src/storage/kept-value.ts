import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE_MODE } from './private-files.ts';

/** What `compute` gives, kept in a JSON file for as long as `key` stays the same. `undefined` is not kept. */
export async function keptValue<Value>(file: string, key: string, compute: () => Promise<Value>): Promise<Value> {
  try {
    const kept = JSON.parse(readFileSync(file, 'utf8')) as { key: string; value?: Value };
    if (kept.key === key && kept.value !== undefined) return kept.value;
  } catch {
    // Missing, or being written.
  }
  const value = await compute();
  try {
    makePrivateFolder(dirname(file));
    writeFileSync(file, JSON.stringify({ key, value }), { mode: PRIVATE_FILE_MODE });
  } catch {
    // A read-only cache only makes the next start slower.
  }
  return value;
}
