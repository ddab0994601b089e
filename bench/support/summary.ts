import { groupBy, sum } from '../../src/support/collections.ts';
import type { Measurement } from './run-log.ts';

const RESAMPLES = 2000;

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Uniform in [0, 1), and the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** The 95% percentile bootstrap interval of a statistic. */
export function bootstrap(values: number[], statistic: (sample: number[]) => number): [low: number, high: number] {
  const random = seededRandom(1);
  const estimates = Float64Array.from({ length: RESAMPLES }, () =>
    statistic(values.map(() => values[Math.floor(random() * values.length)])),
  ).sort();
  return [estimates[RESAMPLES * 0.025], estimates[RESAMPLES * 0.975]];
}

export function summarize(records: Measurement[], by?: 'repo' | 'group'): string {
  const lines: string[] = [];
  for (const [title, group] of groupBy(records, ({ set, tool }) => `${set}, ${tool}`)) {
    lines.push(`${title} (n=${group.length})`, ...metricsOf(group).map((metric) => `  ${metric}`));
    for (const [part, rows] of by ? groupBy(group, (record) => record[by]) : []) {
      lines.push(`    ${part} (n=${rows.length}): ${metricsOf(rows, false).join(', ')}`);
    }
  }
  return lines.join('\n');
}

function metricsOf(records: Measurement[], withInterval = true): string[] {
  return [...new Set(records.flatMap(({ metrics }) => Object.keys(metrics)))].map((name) => {
    const statistic = name.endsWith('_ms') ? median : mean;
    const having = records.filter(({ metrics }) => name in metrics);
    const units = records[0].perRepository
      ? [...groupBy(having, ({ repo }) => repo).values()]
      : having.map((record) => [record]);
    const values = units.map((unit) => statistic(unit.map(({ metrics }) => metrics[name])));
    const interval =
      withInterval && values.length > 1 ? ` [${bootstrap(values, statistic).map(format).join(', ')}]` : '';
    return `${name} ${format(statistic(values))}${interval}`;
  });
}

function format(value: number): string {
  return value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) > 1 ? 2 : 3);
}
