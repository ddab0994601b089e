import { type KeyboardEvent, lazy, type ReactNode, Suspense, useState } from 'react';
import { refresh, useQuery } from '../api.ts';
import { Button, Form, Segments, Select } from '../ui/controls.tsx';
import { Empty, Failure, PageHeader } from '../ui/layout.tsx';
import { Results } from './results.tsx';

const CallGraph = lazy(() => import('./call-graph.tsx'));

const VIEWS = [
  ['search_source', 'Search'],
  ['pack_context', 'Pack'],
  ['graph', 'Call graph'],
] as const;

type View = (typeof VIEWS)[number][0];

const HINTS: Record<View, string> = {
  search_source: 'A name, a sentence or a whole bug report',
  pack_context: 'A task or a bug report',
  graph: 'A symbol: Name, Class.method or path:line',
};

export function Explore(): ReactNode {
  const { data: repositories, error } = useQuery('repositories', {});
  const [chosen, setChosen] = useState<string>();
  const [view, setView] = useState<View>('search_source');
  const [asked, setAsked] = useState({ query: '', symbol: '' });
  const [typed, setTyped] = useState('');
  const [budget, setBudget] = useState('');
  const repoId = chosen ?? repositories?.at(0)?.id;
  const field = view === 'graph' ? 'symbol' : 'query';
  const text = asked[field];
  const showGraph = (symbol: string): void => {
    setAsked({ ...asked, symbol });
    setTyped(symbol);
    setView('graph');
  };
  const changeView = (next: View): void => {
    if ((next === 'graph') !== (view === 'graph')) setTyped(next === 'graph' ? asked.symbol : asked.query);
    setView(next);
  };
  const submit = (): void => {
    if (typed.trim() === text) void refresh('tool');
    setAsked({ ...asked, [field]: typed.trim() });
  };
  const budgets = ['', '500', '1000', '2000', '4000', '8000'].map(
    (size) => [size, size ? `${size} tokens` : 'Default budget'] as const,
  );
  return (
    <>
      <PageHeader
        title="Explore"
        note="Ask what an agent would ask. Nothing here enters the ledger."
        actions={<Segments label="Tool" value={view} options={VIEWS} onChange={changeView} />}
      />
      <Failure error={error} />
      {repositories?.length === 0 && (
        <Empty title="Nothing to explore yet">
          <a href="#/repositories">Add a repository</a> first.
        </Empty>
      )}
      {repoId && (
        <>
          <Form className="row ask" onSubmit={submit}>
            <Select
              label="Repository"
              value={repoId}
              options={repositories?.map(({ id }) => [id, id]) ?? []}
              onChange={setChosen}
            />
            <textarea
              className="grow"
              rows={1}
              aria-label="Query"
              placeholder={HINTS[view]}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={submitOnEnter}
            />
            {view !== 'graph' && <Select label="Budget" value={budget} options={budgets} onChange={setBudget} />}
            <Button type="submit" className="primary">
              Run
            </Button>
          </Form>
          {!text && <Empty title="Type a query and press Enter">{HINTS[view]}.</Empty>}
          {text && view === 'graph' && (
            <Suspense>
              <CallGraph repoId={repoId} symbol={text} onFocus={showGraph} />
            </Suspense>
          )}
          {text && view !== 'graph' && (
            <Results
              tool={view}
              repoId={repoId}
              query={text}
              budget={Number(budget) || undefined}
              onGraph={showGraph}
            />
          )}
        </>
      )}
    </>
  );
}

/** The field is a text area because an input would join the lines of a pasted stack trace. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
