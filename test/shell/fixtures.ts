import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dirname, '../fixtures/shell');

/** A header of `key: value` lines, an empty line, and then the output. */
export function fixture(name: string) {
  const text = readFileSync(join(FOLDER, `${name}.txt`), 'utf8');
  const end = text.indexOf('\n\n');
  const fields = (key: string) =>
    [...text.slice(0, end).matchAll(new RegExp(`^${key}: (.*)`, 'gm'))].map(([, value]) => value);
  return {
    name,
    command: fields('command')[0],
    exitCode: Number(fields('exit')[0]),
    cwd: fields('cwd')[0],
    source: fields('source')[0],
    keeps: fields('keeps'),
    output: text.slice(end + 2),
  };
}

export const FIXTURES = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.txt'))
  .sort()
  .map((name) => fixture(name.slice(0, -'.txt'.length)));
