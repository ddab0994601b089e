import { lazy, type ReactNode, Suspense, useState } from 'react';
import { DAY_MS, isoDay } from '../../../src/support/time.ts';
import { type OutputOf, useQuery } from '../api.ts';
import { compact, dollars } from '../format.ts';
import { Segments } from '../ui/controls.tsx';
import { Card, Failure } from '../ui/layout.tsx';
import type { Series } from './day-chart.tsx';

const DayChart = lazy(() => import('./day-chart.tsx'));

const PRICE_KEY = 'price';
const MOST_DAYS = 1000;
const UNITS = [
  ['tokens', 'Tokens'],
  ['cost', 'Cost'],
] as const;

interface Props {
  gain: OutputOf<'gain'>;
  since?: string;
  hasSpend: boolean;
}

export function History({ gain, since, hasSpend }: Props): ReactNode {
  const [unit, setUnit] = useState<'tokens' | 'cost'>('tokens');
  const [price, setPrice] = useState(localStorage.getItem(PRICE_KEY) ?? '3');
  const isCost = unit === 'cost';
  const spend = useQuery('spend', isCost && hasSpend ? { since } : undefined);
  const scale = isCost ? Number(price) / 1e6 : 1;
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
  const unpriced = spend.data?.reduce((total, day) => total + day.unpriced, 0);
  const changePrice = (text: string): void => {
    localStorage.setItem(PRICE_KEY, text);
    setPrice(text);
  };
  return (
    <Card
      title={isCost ? 'Cost by day' : 'Tokens by day'}
      actions={<Segments label="Unit" value={unit} options={UNITS} onChange={setUnit} />}
    >
      <div className="chart">
        <Suspense>
          <DayChart
            days={daysFrom(since ?? gain.by_day.at(-1)?.key ?? isoDay(Date.now()))}
            series={series}
            format={isCost ? dollars : compact}
          />
        </Suspense>
      </div>
      {isCost && (
        <label className="muted">
          Estimate: {dollars(gain.total.saved * scale)} saved, at ${' '}
          <input type="number" min="0" step="any" value={price} onChange={({ target }) => changePrice(target.value)} />{' '}
          per million input tokens.{' '}
          {!hasSpend && 'Real spending is known only through the proxy, for all repositories together.'}
          {!!unpriced && `${compact(unpriced)} proxied requests have no known price and are left out.`}
        </label>
      )}
      <Failure error={spend.error} />
    </Card>
  );
}

function daysFrom(first: string): string[] {
  const length = Math.min(MOST_DAYS, Math.floor((Date.now() - Date.parse(first)) / DAY_MS) + 1);
  return Array.from({ length }, (_, position) => isoDay(Date.now() - (length - 1 - position) * DAY_MS));
}
