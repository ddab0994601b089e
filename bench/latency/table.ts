import { groupBy } from '../../src/support/collections.ts';
import type { Measurement } from '../support/run-log.ts';
import { median } from '../support/summary.ts';

export const FLOOR = 'floor';

/** A Markdown table for each corpus: a row for each kind of call, a column for each interface. */
export function latencyTables(records: Measurement[]): string {
  return [...groupBy(records, ({ repo }) => repo)]
    .map(([corpus, own]) => {
      const columns = [...groupBy(own, ({ group }) => group)].map(([name, calls]) => ({
        name,
        byKind: groupBy(calls, ({ tool }) => tool),
      }));
      const rows = [...new Set(own.map(({ tool }) => tool))].map((kind) => [
        kind,
        ...columns.map(({ byKind }) => cell(timesOf(byKind.get(kind)), median(timesOf(byKind.get(FLOOR))))),
      ]);
      const heading = ['Call', ...columns.map(({ name }) => name)];
      return [
        `${corpus}, in ms: the first call / the median of later ones (times the floor) / their 95th percentile\n`,
        ...[heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`),
      ].join('\n');
    })
    .join('\n\n');
}

function timesOf(records: Measurement[] = []): number[] {
  return records.map(({ metrics }) => metrics.reply_ms);
}

function cell([first, ...later]: number[], floor: number): string {
  if (first === undefined) return '';
  if (later.length === 0) return `${rounded(first)} (${rounded(first / floor)}×)`;
  const slow = later.toSorted((a, b) => a - b)[Math.ceil(later.length * 0.95) - 1];
  return `${rounded(first)} / ${rounded(median(later))} (${rounded(median(later) / floor)}×) / ${rounded(slow)}`;
}

function rounded(value: number): string {
  return value.toFixed(value >= 10 ? 0 : value >= 1 ? 1 : 2);
}
