import { expect, test } from 'vitest';
import { billOf, Seen } from '../../bench/replay/episode.ts';
import { hasSeen } from '../../bench/replay/gold.ts';

test('each request reads the history from the cache and writes what is new', () => {
  const count = (text: string) => (text === 'reply' ? 1000 : 20);
  const bill = billOf([{ calls: [{ tool: 'Read', args: {}, text: 'reply' }] }], 500, 10_000, count);
  const first = 10_000 * 0.3 + 500 * 3.75 + 100 * 15;
  const second = 10_500 * 0.3 + 1100 * 3.75 + 150 * 15;
  expect(bill).toEqual({ turns: 2, calls: 1, toolTokens: 1000, cents: (first + second) / 1e4 });
});

test('a function counts as seen only with its true lines, under its own path', () => {
  const lines = Array.from({ length: 100 }, (_, at) => ({ path: 'a.py', line: at + 1, text: `x${at}` }));
  const after = (shown: typeof lines, counted?: number) => {
    const seen = new Seen();
    seen.add(shown);
    return hasSeen([[lines]], seen, counted);
  };
  expect([after(lines.slice(0, 80)), after(lines.slice(0, 79))]).toEqual([true, false]);
  expect([after(lines.slice(0, 32), 40), after(lines.slice(9), 40)]).toEqual([true, false]);
  expect(after(lines.map((line) => ({ ...line, path: 'b.py' })))).toBe(false);
  expect(after(lines.map((line) => ({ ...line, line: line.line + 1 })))).toBe(false);
});
