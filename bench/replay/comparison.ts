import { groupBy, sum } from '../../src/support/collections.ts';
import type { Measurement } from '../support/run-log.ts';
import { bootstrap, mean } from '../support/summary.ts';

type Pair = { ours: Measurement; theirs: Measurement };

/** Each agent against `baseline` on the same tasks: ratios of totals, with intervals from resampling the tasks. */
export function compare(records: Measurement[], baseline: string): string {
  const keyOf = ({ set, repo, id }: Measurement): string => `${set} ${repo} ${id}`;
  const base = new Map(records.filter(({ tool }) => tool === baseline).map((record) => [keyOf(record), record]));
  const rivals = records.filter((record) => record.tool !== baseline && base.has(keyOf(record)));
  return [...groupBy(rivals, ({ tool }) => tool)]
    .flatMap(([tool, rows]) => {
      const pairs = rows.map((ours) => ({ ours, theirs: base.get(keyOf(ours)) as Measurement }));
      const bothDone = pairs.filter(({ ours, theirs }) => ours.metrics.done && theirs.metrics.done);
      const kinds = [
        ...groupBy(pairs, ({ ours }) => ours.set),
        ...groupBy(pairs, ({ ours }) => `${ours.set}, ${ours.group}`),
      ];
      return [
        `${tool} ÷ ${baseline}`,
        row('all', pairs),
        row('completed by both', bothDone),
        row('without the test run', pairs, 'search_'),
        row('whole functions', pairs, 'whole_'),
        `  cost for each completed task: ${ratio(pairs, 'cents', 'done')}`,
        `  no host prompt: cost ${ratio(pairs, 'bare_cents')}`,
        ...kinds.map(([kind, some]) => row(kind, some)),
      ];
    })
    .join('\n');
}

function row(title: string, pairs: Pair[], prefix = ''): string {
  const done = prefix === 'whole_' ? 'whole_done' : 'done';
  const gains = pairs.map(({ ours, theirs }) => ours.metrics[done] - theirs.metrics[done]);
  const dearer = pairs.filter(({ ours, theirs }) => ours.metrics[`${prefix}cents`] > theirs.metrics[`${prefix}cents`]);
  return [
    `  ${title} (n=${pairs.length}): cost ${ratio(pairs, `${prefix}cents`)}`,
    `turns ${ratio(pairs, `${prefix}turns`)}`,
    `completed ${withInterval(gains, mean)} more`,
    `dearer on ${dearer.length}`,
    `alone fails ${gains.filter((gain) => gain < 0).length}`,
  ].join(', ');
}

/** With `per`, each side's total is divided by its total of that metric. */
function ratio(pairs: Pair[], metric: string, per?: string): string {
  const value = (sample: number[], side: keyof Pair): number => {
    const total = (name: string): number => sum(sample.map((at) => pairs[at][side].metrics[name]));
    return total(metric) / (per ? total(per) : 1);
  };
  return withInterval([...pairs.keys()], (sample) => value(sample, 'ours') / value(sample, 'theirs'));
}

function withInterval(values: number[], statistic: (sample: number[]) => number): string {
  const [low, high] = bootstrap(values, statistic);
  return `${statistic(values).toFixed(3)} [${low.toFixed(3)}, ${high.toFixed(3)}]`;
}
