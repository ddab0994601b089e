import type { Task } from '../support/evals.ts';
import type { Connection } from '../support/sandbox.ts';
import { isGold, type ScoredHit } from '../support/scoring.ts';
import type { Checkout } from './checkout.ts';
import type { Seen } from './episode.ts';

/** The non-blank lines of one definition. */
type Definition = { path: string; line: number; text: string }[];

/** For each gold symbol, its definitions: an overload or a property has several, and any of them counts. */
export type Gold = Definition[][];

/** The evaluation sets count only the start of a long function. */
export const HEAD_LINES = 40;
const ENOUGH = 0.8;

/** The sets name a symbol, and may give its first line; where it ends is Pith's reading. */
export async function goldOf({ call }: Connection, checkout: Checkout, task: Task): Promise<Gold> {
  const gold: Gold = [];
  for (const symbol of task.symbols) {
    const { path, name, line } = symbol;
    const { data } = await call<{ symbols: (ScoredHit & { line: number; end_line: number })[] }>('find_symbols', {
      pattern: name.split('.').at(-1),
      path,
      limit: 200,
    });
    const found =
      line === undefined
        ? data.symbols.filter((hit) => isGold(hit, symbol))
        : data.symbols.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line)).slice(0, 1);
    const definitions = found.map(({ line: start, end_line }) =>
      checkout
        .lines(path)
        .map((text, at) => ({ path, line: at + 1, text }))
        .slice((line ?? start) - 1, end_line)
        .filter(({ text }) => text.trim()),
    );
    // A stub that only declares an overload is not what the fix changed.
    const longest = Math.max(...definitions.map(({ length }) => length));
    gold.push(definitions.filter(({ length }) => length * 2 >= longest));
  }
  return gold;
}

/** Whether 80% of the first `counted` non-blank lines of every symbol were shown, with their numbers and as on disk. */
export function hasSeen(gold: Gold, seen: Seen, counted = Infinity): boolean {
  return gold.every((definitions) =>
    definitions.some((definition) => {
      const lines = definition.slice(0, counted);
      return lines.filter(({ path, line, text }) => seen.of(path).get(line) === text).length >= ENOUGH * lines.length;
    }),
  );
}
