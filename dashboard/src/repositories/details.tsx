import type { ReactNode } from 'react';
import type { ResolutionRates } from '../../../src/graph/rates.ts';
import { useTool } from '../api.ts';
import { type Place, SourceLink } from '../explore/source.tsx';
import { count, percent, words } from '../format.ts';
import { Bars, Loaded } from '../ui/layout.tsx';

interface Status {
  languages: Record<string, number>;
  edge_resolution: ResolutionRates;
  skipped_total: number;
}

const SHOWN = 5;

export function Details({ id }: { id: string }): ReactNode {
  const status = useTool<Status>('get_index_status', { repo_id: id });
  const map = useTool<{ symbols: (Place & { marks: string[] })[] }>('get_repo_map', { repo_id: id, max_tokens: 4000 });
  return (
    <div className="columns details">
      <Loaded query={status}>
        {({ structured: { languages, edge_resolution: edges, skipped_total } }) => (
          <>
            <div className="stack">
              <h3>Files by language</h3>
              <Bars values={Object.entries(languages)} format={count} />
              <p className="muted">
                {count(skipped_total)} skipped; <code>pith status</code> says why.
              </p>
            </div>
            <div className="stack">
              <h3>Edge confidence</h3>
              <Bars values={Object.entries(edges.by_status).map(([name, n]) => [words(name), n])} format={count} />
              <p className="muted">
                {edges.resolved_rate === null
                  ? 'No calls within the repository.'
                  : `${percent(edges.resolved_rate)} of calls within the repository resolve, in ${count(edges.files_examined)} of ${count(edges.files_total)} parsed files.`}
              </p>
            </div>
          </>
        )}
      </Loaded>
      <Loaded query={map}>
        {({ structured: { symbols } }) => {
          const entries = symbols.filter(({ marks }) => marks.includes('entry'));
          return (
            <div className="stack">
              <h3>{entries.length ? 'Entry points' : 'No entry points found. Central symbols'}</h3>
              <ul className="list">
                {(entries.length ? entries : symbols).slice(0, SHOWN).map((place) => (
                  <li key={`${place.path}:${place.line}`}>
                    <SourceLink repoId={id} place={place} />
                  </li>
                ))}
              </ul>
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}
