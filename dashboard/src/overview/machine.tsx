import type { ReactNode } from 'react';
import { duration } from '../../../src/support/time.ts';
import { useQuery } from '../api.ts';
import { bytes, percent } from '../format.ts';
import { Badge, Card, Loaded } from '../ui/layout.tsx';

export function Machine(): ReactNode {
  const system = useQuery('system', {}, { refreshInterval: 2000 });
  return (
    <Card title="This machine">
      <Loaded query={system}>
        {({ cpu, memory, accelerators, servers }) => (
          <>
            <label className="gauge" title={cpu.model}>
              CPU, {cpu.cores} {cpu.cores === 1 ? 'core' : 'cores'} <span className="muted">{percent(cpu.load)}</span>
              <meter value={cpu.load} />
            </label>
            <label className="gauge">
              Memory
              <span className="muted">
                {bytes(memory.used)} of {bytes(memory.total)}
              </span>
              <meter value={memory.used} max={memory.total} />
            </label>
            <p className="gauge">
              AI hardware <span className="muted">{accelerators.join('; ') || 'No GPU or NPU detected'}</span>
            </p>
            <h3>Running servers</h3>
            <ul className="list">
              {servers.map(({ kind, pid, address, workspace, startedAt, version }) => (
                <li key={`${kind}${pid}`} className="row" title={`Pith ${version}, process ${pid}`}>
                  <Badge tone="good">{kind}</Badge>
                  <span className="grow clipped">{address ?? workspace}</span>
                  <span className="muted">up {duration(Date.now() - startedAt)}</span>
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Card>
  );
}
