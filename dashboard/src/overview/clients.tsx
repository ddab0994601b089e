import { type ReactNode, useState } from 'react';
import { useQuery } from '../api.ts';
import { CopyButton, Select } from '../ui/controls.tsx';
import { Card, Failure } from '../ui/layout.tsx';

export function Clients(): ReactNode {
  const [id, setId] = useState('');
  const [hooks, setHooks] = useState(false);
  const { data: clients = [], error } = useQuery('clients', { hooks }, { keepPreviousData: true });
  const client = clients.find((candidate) => candidate.id === id) ?? clients.at(0);
  return (
    <Card
      title="Connect a client"
      note={
        <>
          Merge this into the client's files, or let Pith do it:{' '}
          <code>{`pith setup ${client?.id ?? ''}${hooks ? ' --hooks' : ''}`}</code>
        </>
      }
      actions={
        <>
          <label className="row">
            <input type="checkbox" checked={hooks} onChange={({ target }) => setHooks(target.checked)} /> With hooks
          </label>
          <Select
            label="Client"
            value={client?.id ?? ''}
            options={clients.map(({ id, title }) => [id, title])}
            onChange={setId}
          />
        </>
      }
    >
      <Failure error={error} />
      {client?.snippets.map(({ file, text }) => (
        <figure key={file}>
          <figcaption className="row">
            <code className="grow">{file}</code>
            <CopyButton text={text} />
          </figcaption>
          <pre>{text}</pre>
        </figure>
      ))}
      {client?.advice.map((line) => (
        <p key={line} className="muted">
          {line}
        </p>
      ))}
    </Card>
  );
}
