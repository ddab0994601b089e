import { Plus, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { ago } from '../../../src/support/time.ts';
import { type OutputOf, refresh, useChange, useQuery } from '../api.ts';
import { clock, count } from '../format.ts';
import { Button, Confirm } from '../ui/controls.tsx';
import { Badge, Card, Empty, Failure, Loaded, PageHeader, type Tone } from '../ui/layout.tsx';
import { Details } from './details.tsx';
import { FolderPicker } from './folder-picker.tsx';

type Jobs = OutputOf<'jobs'>;

const STATES: Record<OutputOf<'freshness'>['state'], [label: string, tone: Tone, meaning: string]> = {
  fresh: ['Fresh', 'good', 'The index equals the disk.'],
  stale: ['Stale', 'warn', 'Files have changed. The next call catches up by itself.'],
  docs_changed: ['Docs changed', 'info', 'Only documentation has changed.'],
  schema_outdated: ['Schema outdated', 'warn', 'Another version of Pith built the index. The next call rebuilds it.'],
  not_indexed: ['Not indexed', 'plain', 'The first call indexes it.'],
  missing: ['Folder missing', 'bad', 'Its folder no longer exists.'],
};

export function Repositories(): ReactNode {
  const repositories = useQuery('repositories', {}, { refreshInterval: 5000 });
  const { queue = [], log = [] } = useQuery('jobs', {}, { refreshInterval: 300 }).data ?? {};
  const [isAdding, setAdding] = useState(false);
  const { change } = useChange('jobs');
  const ids = repositories.data?.filter(({ origin }) => origin !== 'worktree').map(({ id }) => id) ?? [];
  const lastLogged = log.at(-1)?.id;
  useEffect(() => {
    if (lastLogged) void refresh('freshness');
  }, [lastLogged]);
  return (
    <>
      <PageHeader
        title="Repositories"
        note="Every call brings its index up to date. Indexing here saves the first one the wait."
        actions={
          <>
            <Button disabled={ids.length === 0} onClick={() => change('reindex', { ids })}>
              <RefreshCw /> Reindex all
            </Button>
            <Button className="primary" onClick={() => setAdding(true)}>
              <Plus /> Add repository
            </Button>
          </>
        }
      />
      <Loaded query={repositories}>
        {(all) =>
          all.length ? (
            all.map((repository) => <Repository key={repository.id} {...repository} queue={queue} />)
          ) : (
            <Empty title="No repositories yet">Add one, or start the dashboard inside a project.</Empty>
          )
        }
      </Loaded>
      {log.length > 0 && <Activity queue={queue} log={log} />}
      {isAdding && <FolderPicker onClose={() => setAdding(false)} />}
    </>
  );
}

function Repository({ id, root, origin, queue }: OutputOf<'repositories'>[number] & Pick<Jobs, 'queue'>): ReactNode {
  const place = queue.findIndex(({ repoId }) => repoId === id);
  const isQueued = place >= 0;
  const { data, error } = useQuery('freshness', isQueued ? undefined : { id }, { refreshInterval: 3000 });
  const [isOpen, setOpen] = useState(false);
  const { change } = useChange('jobs', 'repositories');
  const [label, tone, meaning] = data
    ? STATES[data.state]
    : ([['Checking', 'Indexing'][place + 1] ?? 'Waiting', isQueued ? 'info' : 'plain'] as const);
  const isBlocked = isQueued || data?.state === 'missing';
  const { index } = data ?? {};
  return (
    <Card
      title={id}
      note={<code>{root}</code>}
      actions={
        <>
          <Button disabled={!index} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Details
          </Button>
          <Button disabled={isBlocked} onClick={() => change('reindex', { ids: [id] })}>
            Reindex
          </Button>
          <Button
            title="Parse every file again"
            disabled={isBlocked}
            onClick={() => change('reindex', { ids: [id], full: true })}
          >
            Rebuild
          </Button>
          {origin === 'registered' && (
            <Confirm
              verb="Remove"
              subject={id}
              consequence="Agents can no longer name it. Its files, index and memory stay."
              disabled={isQueued}
              onConfirm={() => change('unregister', { id })}
            />
          )}
        </>
      }
    >
      <div className="row">
        <span title={meaning}>
          <Badge tone={tone}>{label}</Badge>
        </span>
        {origin !== 'registered' && <Badge>{origin}</Badge>}
        <span className="muted">
          {index &&
            `${count(index.files)} files · ${count(index.symbols)} symbols · indexed ${ago(index.indexedAt)}${index.outdated ? ` · ${count(index.outdated)} changed since` : ''}`}
          {!index && meaning}
        </span>
        {place === 0 && <Progress {...queue[0]} />}
      </div>
      <Failure error={error} />
      {isOpen && index && <Details id={id} />}
    </Card>
  );
}

function Progress({ progress }: Jobs['queue'][number]): ReactNode {
  const { change, isBusy } = useChange('jobs');
  return (
    <>
      <progress className="grow" aria-label="Indexing" value={progress?.done} max={progress?.total} />
      <span className="muted number">
        {progress
          ? `${count(progress.done)} of ${count(progress.total)} ${progress.phase ?? 'files'}`
          : 'Listing files'}
      </span>
      <Button disabled={isBusy} onClick={() => change('cancel', {})}>
        Cancel
      </Button>
    </>
  );
}

function Activity({ queue, log }: Jobs): ReactNode {
  return (
    <Card title="Log" note={queue.length > 1 && `${queue.length - 1} more waiting`}>
      <div className="log" role="log">
        {log.toReversed().map(({ id, time, text, isError }) => (
          <p key={id} className={isError ? 'loss' : undefined}>
            <time className="muted">{clock(time)}</time> {text}
          </p>
        ))}
      </div>
    </Card>
  );
}
