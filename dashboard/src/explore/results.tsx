import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { sum } from '../../../src/support/collections.ts';
import { useTool } from '../api.ts';
import { count, words } from '../format.ts';
import { Button, CopyButton } from '../ui/controls.tsx';
import { Badge, Bars, Card, Empty, Loaded } from '../ui/layout.tsx';
import { ReplyText } from './reply-text.tsx';
import { type Place, SourceLink } from './source.tsx';

interface Hit extends Place {
  signals?: Record<string, number>;
  reason?: string;
}

interface Found {
  hits?: Hit[];
  items?: Hit[];
  budget: { max_tokens: number };
}

interface Props {
  tool: 'search_source' | 'pack_context';
  repoId: string;
  query: string;
  budget?: number;
  onGraph(symbol: string): void;
}

export function Results({ tool, repoId, query, budget, onGraph }: Props): ReactNode {
  const args = { repo_id: repoId, query };
  const reply = useTool<Found>(tool, { ...args, max_tokens: budget });
  // Asked apart, because explanations would change the reply and its cost.
  const explained = useTool<Found>(tool, tool === 'search_source' ? { ...args, explain: true } : undefined);
  const signalsOf = ({ path, line }: Hit): Hit['signals'] =>
    explained.data?.structured.hits?.find((hit) => hit.path === path && hit.line === line)?.signals;
  return (
    <Loaded query={reply}>
      {({ text, tokens, structured }) => {
        const hits = structured.hits ?? structured.items ?? [];
        return (
          <div className="columns lead results">
            <Card
              title="What the agent gets"
              actions={
                <>
                  <Badge tone="good">{`${count(tokens)} of ${count(structured.budget.max_tokens)} tokens`}</Badge>
                  <CopyButton text={text} />
                </>
              }
            >
              <ReplyText text={text} />
            </Card>
            <Card title="Why each hit ranked">
              {hits.length === 0 && <Empty title="No hits">Try other words, or another repository.</Empty>}
              <ol className="list hits">
                {hits.map((hit, position) => (
                  <li key={`${hit.path}:${hit.line}`}>
                    <div className="row">
                      <SourceLink repoId={repoId} place={hit} />
                      {hit.symbol && (
                        <Button
                          className="quiet"
                          title="Call graph"
                          aria-label={`Call graph of ${hit.symbol}`}
                          onClick={() => onGraph(`${hit.path}:${hit.line}`)}
                        >
                          <Waypoints />
                        </Button>
                      )}
                    </div>
                    {hit.reason && <p className="muted">{hit.reason}</p>}
                    <Signals signals={signalsOf(hit)} isOpen={position === 0} />
                  </li>
                ))}
              </ol>
            </Card>
          </div>
        );
      }}
    </Loaded>
  );
}

function Signals({ signals, isOpen }: Pick<Hit, 'signals'> & { isOpen: boolean }): ReactNode {
  if (!signals) return null;
  const values = Object.entries(signals).map(([name, share]): [string, number] => [words(name), share]);
  const leading = values.filter(([, share]) => share > 0).map(([name]) => name);
  const points = sum(Object.values(signals));
  return (
    <details open={isOpen}>
      <summary className="muted">{`${points.toFixed(1)} points: ${leading.slice(0, 3).join(', ')}`}</summary>
      <Bars values={values} format={(share) => share.toFixed(2)} />
    </details>
  );
}
