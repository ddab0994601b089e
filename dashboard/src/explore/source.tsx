import { type ReactNode, useState } from 'react';
import { useTool } from '../api.ts';
import { Button, Dialog } from '../ui/controls.tsx';
import { Loaded } from '../ui/layout.tsx';

export interface Place {
  path: string;
  line: number;
  end_line?: number;
  symbol?: string | null;
}

interface Props {
  repoId: string;
  place: Place;
}

const LINES_BEFORE = 6;
const PAGE_LINES = 250;

export function SourceLink({ repoId, place }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button className="place" onClick={() => setOpen(true)}>
        {place.symbol && <strong>{place.symbol}</strong>}
        <span>{`${place.path}:${place.line}`}</span>
      </Button>
      {isOpen && <Source repoId={repoId} place={place} onClose={() => setOpen(false)} />}
    </>
  );
}

export function Source({ repoId, place, onClose }: Props & { onClose(): void }): ReactNode {
  const { path, line, end_line = line } = place;
  const [first, setFirst] = useState(Math.max(1, line - LINES_BEFORE));
  const mode = `lines:${first}-${first + PAGE_LINES - 1}`;
  const read = useTool<{ text: string; total_lines: number }>('read_source', { repo_id: repoId, path, mode });
  return (
    <Dialog title={path} isWide onClose={onClose}>
      <Loaded query={read}>
        {({ structured: { text, total_lines } }) => {
          const rows = Array.from(text.matchAll(/^(\d+)\t([^\n]*)/gm), ([, at, code]) => ({ at: Number(at), code }));
          const last = rows.at(-1)?.at ?? total_lines;
          return (
            <>
              <pre className="source">
                {rows.map(({ at, code }) => (
                  <div key={at} data-line={at} className={at >= line && at <= end_line ? 'marked' : undefined}>
                    {code}
                  </div>
                ))}
              </pre>
              <div className="row">
                <span className="muted grow">{`Lines ${first}-${last} of ${total_lines}`}</span>
                <Button disabled={first === 1} onClick={() => setFirst(Math.max(1, first - PAGE_LINES))}>
                  Earlier
                </Button>
                <Button disabled={last >= total_lines} onClick={() => setFirst(last + 1)}>
                  Later
                </Button>
              </div>
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
