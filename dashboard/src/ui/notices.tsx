import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore } from '../store.ts';

interface Notice {
  text: string;
  tone: 'good' | 'bad';
}

const SHOWN_MS = 5000;

const latest = createStore<Notice | undefined>(undefined);

/** A failure stays until it is dismissed or replaced. */
export function notify(text: string, tone: Notice['tone'] = 'good'): void {
  const notice = { text, tone };
  latest.set(notice);
  if (tone === 'good') setTimeout(() => latest.get() === notice && latest.set(undefined), SHOWN_MS);
}

export function Notices(): ReactNode {
  const notice = latest.useValue();
  return (
    <div className="notices" aria-live="polite">
      {notice && (
        <p className={`banner ${notice.tone}`}>
          {notice.text}
          <button type="button" className="quiet" aria-label="Dismiss" onClick={() => latest.set(undefined)}>
            <X />
          </button>
        </p>
      )}
    </div>
  );
}
