import { type ReactNode, useState } from 'react';
import { DAY_MS, isoDay } from '../../../src/support/time.ts';
import { type OutputOf, useQuery } from '../api.ts';
import { clock, compact, count, percent } from '../format.ts';
import { Segments, Select } from '../ui/controls.tsx';
import { Badge, Card, Empty, Loaded, PageHeader } from '../ui/layout.tsx';
import { Table } from '../ui/table.tsx';
import { Clients } from './clients.tsx';
import { Machine } from './machine.tsx';
import { Savings } from './savings.tsx';

type Gain = OutputOf<'gain'>;

const PERIODS = [
  ['7', '7 days'],
  ['30', '30 days'],
  ['90', '90 days'],
  ['all', 'All time'],
] as const;

export function Overview(): ReactNode {
  const [period, setPeriod] = useState<(typeof PERIODS)[number][0]>('30');
  const [repo, setRepo] = useState('');
  const since = period === 'all' ? undefined : isoDay(Date.now() - (Number(period) - 1) * DAY_MS);
  const live = { refreshInterval: 2000, keepPreviousData: true };
  const gain = useQuery('gain', { since, repo: repo || undefined }, live);
  const ids = useQuery('gain', { since }, live).data?.by_repository.flatMap(({ key }) => key || []) ?? [];
  const choices = [...new Set(['', ...ids, repo])].sort().map((id) => [id, id || 'All repositories'] as const);
  return (
    <>
      <PageHeader
        title="Overview"
        note="What your agents read through Pith, net of Pith's own cost."
        actions={
          <>
            <Select label="Repository" value={repo} options={choices} onChange={setRepo} />
            <Segments label="Period" value={period} options={PERIODS} onChange={setPeriod} />
          </>
        }
      />
      <Loaded query={gain}>
        {(data) =>
          data.total.entries ? (
            <>
              <Totals total={data.total} />
              <Savings gain={data} since={since} hasSpend={!repo && data.by_model.length > 0} />
            </>
          ) : (
            <Empty title="No calls in this period">
              Run <code>pith setup</code>, or copy a client's config from below. Each call of an agent shows here.
            </Empty>
          )
        }
      </Loaded>
      <div className="columns lead">
        <Feed />
        <Machine />
      </div>
      <Clients />
    </>
  );
}

function Totals({ total }: Pick<Gain, 'total'>): ReactNode {
  const { saved, baseline, sent, recovered, entries, estimated } = total;
  const figures = [
    [
      'Net tokens saved',
      saved,
      baseline ? `${percent(saved / baseline)} of ${compact(baseline)}, measured` : 'measured',
    ],
    ['Tokens sent', sent, `${compact(recovered)} on reading back cuts`],
    ['Estimated more avoided', estimated, 'never counted as saved'],
    ['Events', entries, 'tools, commands and proxy'],
  ] as const;
  return (
    <dl className="figures">
      {figures.map(([label, value, note]) => (
        <div key={label} className="card">
          <dt className="muted">{label}</dt>
          <dd className={value < 0 ? 'loss' : undefined} title={count(value)}>
            {compact(value)}
          </dd>
          <dd className="muted">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Feed(): ReactNode {
  const feed = useQuery('feed', {}, { refreshInterval: 1000 });
  return (
    <Card title="Live events">
      <Loaded query={feed}>
        {(entries) => (
          <div className="feed">
            <Table
              rows={entries}
              keyOf={({ hash }) => hash}
              columns={{
                Time: ({ time }) => <time className="muted">{clock(time)}</time>,
                Tool: ({ name, failed, recovery }) => (
                  <>
                    <code>{name}</code> {failed && <Badge tone="bad">failed</Badge>}{' '}
                    {recovery && <Badge tone="warn">recovery</Badge>}
                  </>
                ),
                Repository: ({ repo }) => repo,
                '#Sent': ({ sent }) => count(sent),
                '#Net saved': ({ baseline, sent }) => (
                  <span className={baseline > sent ? 'gain' : 'muted'}>{count(baseline - sent)}</span>
                ),
              }}
              empty={<Empty title="Waiting for an agent">Calls appear here as they happen.</Empty>}
            />
          </div>
        )}
      </Loaded>
    </Card>
  );
}
