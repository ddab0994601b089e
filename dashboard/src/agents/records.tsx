import { type ReactNode, useState } from 'react';
import { type InputOf, useQuery } from '../api.ts';
import { clock, count } from '../format.ts';
import { Button, Select } from '../ui/controls.tsx';
import { Badge, Card, Empty, Failure, Loaded } from '../ui/layout.tsx';
import { Table } from '../ui/table.tsx';

const TONES = { ok: 'good', error: 'warn', denied: 'bad' } as const;
const OUTCOMES = [
  ['', 'Any outcome'],
  ['ok', 'Succeeded'],
  ['error', 'Failed'],
  ['denied', 'Denied'],
] as const;

export function AuditLog(): ReactNode {
  const [filter, setFilter] = useState<InputOf<'audit'>>({});
  const audit = useQuery('audit', filter, { refreshInterval: 2000, keepPreviousData: true });
  const narrow = (change: InputOf<'audit'>): void => setFilter({ ...filter, before: undefined, ...change });
  return (
    <Card
      title="Audit log"
      note="Names and outcomes only, never arguments or source."
      actions={
        <>
          <input
            aria-label="Agent name"
            placeholder="Agent name"
            onChange={({ target }) => narrow({ agent: target.value.trim() || undefined })}
          />
          <Select
            label="Outcome"
            value={filter.status ?? ''}
            options={OUTCOMES}
            onChange={(status) => narrow({ status: status || undefined })}
          />
          <Button disabled={!filter.before} onClick={() => narrow({})}>
            Newest
          </Button>
          <Button disabled={!audit.data?.hasOlder} onClick={() => narrow({ before: audit.data?.records.at(-1)?.id })}>
            Older
          </Button>
        </>
      }
    >
      <Loaded query={audit}>
        {({ records }) => (
          <Table
            rows={records}
            keyOf={({ id }) => id}
            columns={{
              Time: ({ at }) => <time className="muted">{clock(at)}</time>,
              Agent: ({ agent }) => agent,
              Call: ({ tool, detail }) => (
                <code>
                  {tool} <span className="muted">{detail}</span>
                </code>
              ),
              Via: ({ surface }) => surface,
              Outcome: ({ status, code }) => <Badge tone={TONES[status]}>{code ?? status}</Badge>,
              '#Latency': ({ latency_ms }) => `${count(Math.round(latency_ms))} ms`,
            }}
            empty={<Empty title="No records">Each tool call that passes the filter is listed here.</Empty>}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function LedgerCheck(): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const { data, error, isValidating, mutate } = useQuery('verifyLedger', isAsked ? {} : undefined);
  return (
    <Card
      title="Ledger"
      note="Each entry's hash covers the one before, so an edit, gap or swap breaks the chain."
      actions={
        <Button disabled={isValidating} onClick={() => (isAsked ? mutate() : setAsked(true))}>
          {isValidating ? 'Verifying…' : 'Verify ledger'}
        </Button>
      }
    >
      {!isValidating && <Failure error={error} />}
      {!isValidating && !error && data && (
        <p className="banner good" role="status">
          {data.seq
            ? `The chain is whole through entry ${count(data.seq)}, hash ${data.hash.slice(0, 16)}. Only a signed batch can show that its end was not cut or rewritten.`
            : 'The ledger has no entries yet.'}
        </p>
      )}
    </Card>
  );
}
