import { type ReactNode, useDeferredValue } from 'react';
import { useChange, useQuery } from '../api.ts';
import { createStore } from '../store.ts';
import { Button } from '../ui/controls.tsx';
import { Card, Loaded } from '../ui/layout.tsx';
import { notify } from '../ui/notices.tsx';

const EXAMPLE = '# Nothing is set, so the defaults hold. For example:\n[server]\ntools = ["core", "memory"]';
const FEWEST_ROWS = 10;

// An edit outlasts a visit to another page.
const draft = createStore<{ text: string; previous: string } | undefined>(undefined);
addEventListener('beforeunload', (event) => draft.get() && event.preventDefault());

export function ConfigEditor(): ReactNode {
  const config = useQuery('config', {});
  const edit = draft.useValue();
  const text = edit?.text ?? config.data?.text ?? '';
  const problem = useQuery('checkConfig', { text: useDeferredValue(text) }, { keepPreviousData: true }).data?.problem;
  const { change, isBusy } = useChange('config');
  const onSaved = async (): Promise<void> => {
    await config.mutate();
    draft.set(undefined);
    notify('Saved.');
  };
  const rows = Math.max(FEWEST_ROWS, text.split('\n').length + 1);
  return (
    <Card
      title="config.toml"
      note={<code>{config.data?.path}</code>}
      actions={
        <>
          <Button disabled={!edit} onClick={() => draft.set(undefined)}>
            Discard changes
          </Button>
          <Button
            className="primary"
            disabled={!edit || !!problem || isBusy}
            onClick={() => edit && change('saveConfig', edit, onSaved)}
          >
            Save
          </Button>
        </>
      }
    >
      <Loaded query={config}>
        {(saved) => (
          <>
            <div className="editor">
              <pre aria-hidden>{Array.from({ length: rows }, (_, row) => row + 1).join('\n')}</pre>
              <textarea
                aria-label="Settings"
                aria-invalid={!!problem}
                spellCheck={false}
                wrap="off"
                rows={rows}
                placeholder={EXAMPLE}
                value={text}
                onChange={({ target }) => draft.set({ text: target.value, previous: edit?.previous ?? saved.text })}
              />
            </div>
            <p className={problem ? 'banner bad' : 'muted'} role="status">
              {problem ?? 'Valid. The text is saved as you write it, comments included.'}
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}
