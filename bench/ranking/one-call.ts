import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../src/support/text.ts';
import type { Corpus, Task } from '../support/evals.ts';
import type { Connection } from '../support/sandbox.ts';

const COUNTED_LINES = 40;
const ENOUGH = 0.8;

/**
 * Whether a pack's text holds at least 80% of the first 40 non-blank lines of every gold symbol, each under its file's
 * heading, with its number and as it is on disk. The sets give where a symbol starts; where it ends is Pith's reading.
 */
export async function printsEveryGoldSymbol(
  { call }: Connection,
  { folder }: Corpus,
  task: Task,
  pack: string,
): Promise<boolean> {
  const printed = new Set<string>();
  let path = '';
  for (const row of pack.split('\n')) {
    if (/^\d+\t/.test(row)) printed.add(`${path}\t${row}`);
    else path = /^(\S+):\d+/.exec(row)?.[1] ?? path;
  }
  for (const { path, name, line = 1 } of task.symbols) {
    const { data } = await call<{ symbols: { line: number; end_line: number }[] }>('find_symbols', {
      pattern: name.split('.').at(-1),
      path,
      limit: 200,
    });
    const [symbol] = data.symbols.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
    if (!symbol) return false;
    const rows = decodeText(readFileSync(join(folder, path)))
      .split(/\r?\n/)
      .flatMap((text, index) =>
        index + 1 >= line && index < symbol.end_line && text.trim() ? [`${path}\t${index + 1}\t${text}`] : [],
      )
      .slice(0, COUNTED_LINES);
    if (rows.filter((row) => printed.has(row)).length < ENOUGH * rows.length) return false;
  }
  return true;
}
