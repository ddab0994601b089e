import { type ReactNode, useState } from 'react';
import { sum } from '../../../src/support/collections.ts';
import { DAY_MS, isoDay } from '../../../src/support/time.ts';
import { type OutputOf, useQuery } from '../api.ts';
import { compact, dollars } from '../format.ts';
import { Segments } from '../ui/controls.tsx';
import { Bars, Card, Failure } from '../ui/layout.tsx';
import { DayChart, type Series } from './day-chart.tsx';

const PRICE_KEY = 'price';
const MOST_DAYS = 1000;
const UNITS = [
  ['tokens', 'Tokens'],
  ['cost', 'Cost'],
] as const;
const GROUPINGS = [
  ['by_tool', 'Tool'],
  ['by_repository', 'Repository'],
] as const;

interface Props {
  gain: OutputOf<'gain'>;
  since?: string;
  hasSpend: boolean;
}

/** Net savings by day and by tool or repository, in tokens or at the user's price. */
export function Savings({ gain, since, hasSpend }: Props): ReactNode {
  const [unit, setUnit] = useState<'tokens' | 'cost'>('tokens');
  const [by, setBy] = useState<'by_tool' | 'by_repository'>('by_tool');
  const [price, setPrice] = useState(localStorage.getItem(PRICE_KEY) ?? '3');
  const isCost = unit === 'cost';
  const spend = useQuery('spend', isCost && hasSpend ? { since } : undefined);
  const [scale, format] = isCost ? [Number(price) / 1e6, dollars] : [1, compact];
  const daily = (field: 'saved' | 'sent'): Series['values'] =>
    new Map(gain.by_day.map((day) => [day.key, day[field] * scale]));
  const series: Series[] = [
    { label: 'Net saved', color: 'chart', values: daily('saved') },
    { label: 'Sent by Pith', color: 'chart-muted', values: daily('sent') },
  ];
  if (spend.data) {
    const values = new Map(spend.data.map(({ day, cost }) => [day, cost]));
    series.push({ label: 'Spent through the proxy', color: 'info', values, isLine: true });
  }
  const unpriced = sum(spend.data?.map((day) => day.unpriced) ?? []);
  const changePrice = (text: string): void => {
    localStorage.setItem(PRICE_KEY, text);
    setPrice(text);
  };
  return (
    <div className="columns lead">
      <Card
        title={isCost ? 'Cost by day' : 'Tokens by day'}
        actions={<Segments label="Unit" value={unit} options={UNITS} onChange={setUnit} />}
      >
        <div className="chart">
          <DayChart days={daysFrom(since ?? gain.by_day.at(-1)?.key)} series={series} format={format} />
        </div>
        {isCost && (
          <label className="muted">
            {`Estimate: ${dollars(gain.total.saved * scale)} saved, at $ `}
            <input
              type="number"
              min="0"
              step="any"
              value={price}
              onChange={({ target }) => changePrice(target.value)}
            />
            {' per million input tokens. '}
            {!hasSpend && 'Real spending is known only through the proxy, for all repositories together.'}
            {unpriced > 0 && `${compact(unpriced)} proxied requests have no known price and are left out.`}
          </label>
        )}
        <Failure error={spend.error} />
      </Card>
      <Card
        title="Net saved by"
        actions={<Segments label="Grouping" value={by} options={GROUPINGS} onChange={setBy} />}
      >
        <Bars values={gain[by].map(({ key, saved }) => [key || '(none)', saved * scale])} format={format} />
        <p className="muted">A call with no measured baseline, such as a search, counts as pure cost.</p>
      </Card>
    </div>
  );
}

function daysFrom(first = isoDay(Date.now())): string[] {
  const length = Math.min(MOST_DAYS, Math.floor((Date.now() - Date.parse(first)) / DAY_MS) + 1);
  return Array.from({ length }, (_, position) => isoDay(Date.now() - (length - 1 - position) * DAY_MS));
}
