import { Brain, FolderGit2, Gauge, Moon, Search, Settings2, ShieldCheck, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { Agents } from './agents/page.tsx';
import { useQuery } from './api.ts';
import { Explore } from './explore/page.tsx';
import { Memory } from './memory/page.tsx';
import { Overview } from './overview/page.tsx';
import { Repositories } from './repositories/page.tsx';
import { Settings } from './settings/page.tsx';
import { toggleTheme, useTheme } from './theme.ts';
import { Empty } from './ui/layout.tsx';
import { Notices } from './ui/notices.tsx';

const PAGES = [
  { hash: '#/overview', title: 'Overview', Icon: Gauge, Page: Overview },
  { hash: '#/repositories', title: 'Repositories', Icon: FolderGit2, Page: Repositories },
  { hash: '#/explore', title: 'Explore', Icon: Search, Page: Explore },
  { hash: '#/memory', title: 'Memory', Icon: Brain, Page: Memory },
  { hash: '#/agents', title: 'Agents and security', Icon: ShieldCheck, Page: Agents },
  { hash: '#/settings', title: 'Storage and settings', Icon: Settings2, Page: Settings },
];

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function App(): ReactNode {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const current = PAGES.find((page) => page.hash === hash) ?? PAGES[0];
  const { data, error } = useQuery('agents', {}, { refreshInterval: 2000 });
  const isDark = useTheme() === 'dark';
  const isLocked = error?.code === 'unauthorized' || error?.code === 'unreachable';
  useEffect(() => {
    document.title = `${current.title} · Pith`;
  }, [current]);
  return (
    <div className="shell">
      <nav aria-label="Pages">
        <div className="brand">
          <img src="/icon.svg" alt="" />
          Pith
        </div>
        {PAGES.map(({ hash, title, Icon }) => (
          <a key={hash} href={hash} aria-current={hash === current.hash ? 'page' : undefined}>
            <Icon /> {title}
          </a>
        ))}
        <button type="button" onClick={toggleTheme}>
          {isDark ? <Sun /> : <Moon />} {isDark ? 'Light theme' : 'Dark theme'}
        </button>
      </nav>
      <main>
        {data?.isHalted && !isLocked && (
          <p className="banner bad" role="status">
            Emergency halt: every agent is refused. <a href="#/agents">Manage agents</a>
          </p>
        )}
        {isLocked && (
          <Empty title="Not connected">
            {error.code === 'unauthorized' ? (
              <>
                Open the address that <code>pith dashboard</code> printed. Its token changes at each start.
              </>
            ) : (
              error.message
            )}
          </Empty>
        )}
        {/* Hidden, not removed, so that unsaved edits outlast a lost connection. */}
        <div className="stack" hidden={isLocked}>
          <current.Page />
        </div>
      </main>
      <Notices />
    </div>
  );
}
