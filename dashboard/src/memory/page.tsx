import { type ReactNode, useState } from 'react';
import { ago, duration } from '../../../src/support/time.ts';
import { AdminUnlock } from '../agents/admin-unlock.tsx';
import { type InputOf, type OutputOf, refresh, useChange, useQuery } from '../api.ts';
import { Button, Confirm, Form, Segments, Select } from '../ui/controls.tsx';
import { Badge, Empty, Loaded, PageHeader } from '../ui/layout.tsx';
import { Table } from '../ui/table.tsx';

type Stored = OutputOf<'memory'>;
type Kind = Exclude<keyof Stored, 'project'>;

const PAGE = 100;
const FOLDED_LENGTH = 240;
const KINDS: Record<Kind, [title: string, origin: string]> = {
  entries: ['Entries', 'Agents save notes with memory_put.'],
  facts: ['Facts', 'Agents tie facts and decisions to code with memory_link.'],
  locks: ['Locks', 'Agents reserve a resource with memory_lock.'],
  markers: ['Markers', 'Agents flag code for each other with agent_bus.'],
};

export function Memory(): ReactNode {
  const { data: projects = [], error } = useQuery('memoryProjects', {});
  const [chosen, setChosen] = useState<string>();
  const [kind, setKind] = useState<Kind>('entries');
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const project = chosen ?? projects.at(0)?.project;
  const memory = useQuery('memory', project === undefined ? undefined : { project, query, limit }, {
    keepPreviousData: true,
  });
  const kinds = (Object.keys(KINDS) as Kind[]).map((name) => {
    const length = memory.data?.[name].length ?? 0;
    return [name, `${KINDS[name][0]} ${length}${length === limit ? '+' : ''}`] as const;
  });
  const search = (fields: FormData): void => {
    if (fields.get('query') === query) void refresh('memory');
    setQuery(String(fields.get('query')));
  };
  return (
    <>
      <PageHeader
        title="Memory"
        note="What agents have saved for later sessions and for each other."
        actions={<Segments label="Kind" value={kind} options={kinds} onChange={setKind} />}
      />
      <Form className="row ask" onSubmit={search}>
        <Select
          label="Project"
          value={project ?? ''}
          options={projects.map(({ project, title }) => [project, title])}
          onChange={setChosen}
        />
        <input className="grow" name="query" aria-label="Search memory" placeholder="Search memory" />
        <Button type="submit">Search</Button>
      </Form>
      {kind === 'locks' && <AdminUnlock />}
      <div className="card">
        <Loaded query={error ? { error } : memory}>
          {(stored) => <Items stored={stored} kind={kind} isSearch={!!query} />}
        </Loaded>
        {memory.data?.[kind].length === limit && <Button onClick={() => setLimit(2 * limit)}>Show more</Button>}
      </div>
    </>
  );
}

function Items(props: { stored: Stored; kind: Kind; isSearch: boolean }): ReactNode {
  const { stored, kind, isSearch } = props;
  // Not the chosen one: these rows stay on show while another project loads.
  const { project } = stored;
  const empty = (
    <Empty title={isSearch ? `No ${kind} match` : `No ${kind} here`}>
      {isSearch ? 'Try other words, or another project.' : KINDS[kind][1]}
    </Empty>
  );
  switch (kind) {
    case 'entries':
      return (
        <Table
          rows={stored.entries}
          keyOf={({ session, namespace, key }) => JSON.stringify([session, namespace, key])}
          columns={{
            Key: ({ key }) => <code>{key}</code>,
            Value: ({ value }) => <Prose text={value} />,
            Scope: ({ scope, namespace }) => <Badge>{namespace === 'default' ? scope : `${scope}/${namespace}`}</Badge>,
            Saved: ({ agent, updatedAt }) => <Byline agent={agent} time={updatedAt} />,
            Actions: ({ session, namespace, key }) => (
              <Forget name={key} item={{ what: 'entry', project, session, namespace, key }} />
            ),
          }}
          empty={empty}
        />
      );
    case 'facts':
      return (
        <Table
          rows={stored.facts}
          keyOf={({ id }) => id}
          columns={{
            Fact: ({ id, kind, supersededBy }) => (
              <Badge tone={supersededBy ? 'plain' : 'info'}>
                {`${kind} #${id}${supersededBy ? `, replaced by #${supersededBy}` : ''}`}
              </Badge>
            ),
            Text: ({ topic, text }) => <Prose text={topic ? `${topic}: ${text}` : text} />,
            About: ({ anchors }) => <code>{anchors.join(', ')}</code>,
            Saved: ({ agent, createdAt }) => <Byline agent={agent} time={createdAt} />,
            Actions: ({ id }) => <Forget name={`fact #${id}`} item={{ what: 'fact', project, id }} />,
          }}
          empty={empty}
        />
      );
    case 'locks':
      return (
        <Table
          rows={stored.locks}
          keyOf={({ resource }) => resource}
          columns={{
            Resource: ({ resource }) => <code>{resource}</code>,
            Holder: ({ holder }) => holder,
            'Ends in': ({ expiresAt }) => duration(expiresAt - Date.now()),
            Actions: (lock) => <Forget name={`the lock on ${lock.resource}`} item={{ what: 'lock', ...lock }} />,
          }}
          empty={empty}
        />
      );
    case 'markers':
      return (
        <Table
          rows={stored.markers}
          keyOf={({ place, agent }) => JSON.stringify([place, agent])}
          columns={{
            Place: ({ place }) => <code>{place}</code>,
            Kind: ({ kind }) => <Badge tone="info">{kind}</Badge>,
            Note: ({ note }) => <Prose text={note} />,
            Strength: ({ strength }) => <meter value={strength} />,
            Saved: ({ agent, createdAt }) => <Byline agent={agent} time={createdAt} />,
            Actions: (marker) => <Forget name={`the marker on ${marker.place}`} item={{ what: 'marker', ...marker }} />,
          }}
          empty={empty}
        />
      );
  }
}

function Prose({ text }: { text: string }): ReactNode {
  if (text.length <= FOLDED_LENGTH) return <p className="prose">{text}</p>;
  return (
    <details className="prose">
      <summary>{text.slice(0, FOLDED_LENGTH / 2)}…</summary>
      {text}
    </details>
  );
}

function Byline({ agent, time }: { agent: string; time: number }): ReactNode {
  return <span className="muted">{`${agent}, ${ago(time)}`}</span>;
}

function Forget({ name, item }: { name: string; item: InputOf<'forget'> }): ReactNode {
  const { change } = useChange('memory');
  return (
    <Confirm
      verb="Delete"
      subject={name}
      consequence="This cannot be undone."
      onConfirm={() => change('forget', item)}
    />
  );
}
