import { readFileSync } from 'node:fs';
import { checksumOf } from './checksum.ts';
import { replaceFile } from './replace-file.ts';

/** What `compute` gives, kept in a JSON file for as long as `key` stays the same. `undefined` is not kept. */
export async function keptValue<Value>(file: string, key: string, compute: () => Promise<Value>): Promise<Value> {
  const sumOf = (value: Value): number => checksumOf(JSON.stringify(value));
  try {
    const kept = JSON.parse(readFileSync(file, 'utf8')) as { key: string; value: Value; sum: number };
    if (kept.key === key && kept.sum === sumOf(kept.value)) return kept.value;
  } catch {
    // Missing or damaged.
  }
  const value = await compute();
  try {
    if (value !== undefined) replaceFile(file, JSON.stringify({ key, value, sum: sumOf(value) }));
  } catch {
    // A read-only cache only makes the next start slower.
  }
  return value;
}
