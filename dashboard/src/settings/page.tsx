import type { ReactNode } from 'react';
import { sum } from '../../../src/support/collections.ts';
import { type InputOf, type OutputOf, useChange, useQuery } from '../api.ts';
import { bytes } from '../format.ts';
import { Button, Confirm } from '../ui/controls.tsx';
import { Badge, Card, Loaded, PageHeader } from '../ui/layout.tsx';
import { notify } from '../ui/notices.tsx';
import { Table } from '../ui/table.tsx';
import { ConfigEditor } from './config-editor.tsx';

type Area = OutputOf<'storage'>[number]['area'];
type Purgeable = InputOf<'purge'>['what'];

const TITLES: Record<Area, string> = {
  indexes: 'Indexes',
  orphans: 'Orphaned indexes',
  vectors: 'Embeddings',
  models: 'Embedding models',
  versions: 'Read cache',
  outputs: 'Shell output',
  memory: 'Memory',
  ledger: 'Ledger',
  audit: 'Rules and audit log',
  other: 'Everything else',
};

const AFTER_PURGE: Record<Purgeable, string> = {
  indexes: 'Each is rebuilt by the next call.',
  orphans: 'Nothing is lost: their repositories no longer exist.',
  vectors: 'Everything is embedded again, which a remote provider charges for.',
  models: 'They have to be downloaded again.',
  versions: 'Agents get whole files again, not diffs.',
  outputs: 'Output that was shortened can no longer be expanded.',
};

function isPurgeable(area: Area): area is Purgeable {
  return area in AFTER_PURGE;
}

export function Settings(): ReactNode {
  return (
    <>
      <PageHeader title="Storage and settings" note="What Pith keeps on this machine, and how it is set up." />
      <Storage />
      <ConfigEditor />
    </>
  );
}

function Storage(): ReactNode {
  const storage = useQuery('storage', {});
  const { change, isBusy } = useChange('storage');
  const total = sum(storage.data?.map((area) => area.bytes) ?? []);
  const report = ({ freed, failures = [] }: { freed: number; failures?: string[] }): void =>
    notify([`Freed ${bytes(freed)}.`, ...failures].join(' '), failures.length ? 'bad' : 'good');
  return (
    <Card
      title="Storage"
      note={`${bytes(total)} in all. A vacuum gives back unused space and deletes nothing.`}
      actions={
        <Button disabled={isBusy} onClick={() => change('vacuum', {}, report)}>
          {isBusy ? 'Working…' : 'Vacuum'}
        </Button>
      }
    >
      <Loaded query={storage}>
        {(areas) => (
          <Table
            rows={areas}
            keyOf={({ area }) => area}
            columns={{
              Data: ({ area }) => TITLES[area],
              '#Size': (area) => bytes(area.bytes),
              Share: (area) => <meter value={area.bytes} max={total} />,
              'If purged': ({ area }) => <span className="muted">{isPurgeable(area) && AFTER_PURGE[area]}</span>,
              Actions: ({ area, bytes }) =>
                isPurgeable(area) ? (
                  <Confirm
                    verb="Purge"
                    subject={TITLES[area].toLowerCase()}
                    consequence={AFTER_PURGE[area]}
                    disabled={isBusy || bytes === 0}
                    onConfirm={() => change('purge', { what: area }, report)}
                  />
                ) : (
                  <Badge>never purged</Badge>
                ),
            }}
            empty={null}
          />
        )}
      </Loaded>
    </Card>
  );
}
