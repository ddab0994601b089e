import type { Progress } from '../index/update.ts';
import { terminalSafe } from './output.ts';

export interface ProgressDisplay {
  show(repoId: string, progress: Progress): void;
  clear(): void;
}

const REDRAW_MS = 80;
const BAR_WIDTH = 24;

/** A bar on standard error if that is a terminal, or one JSON object a line on standard output. */
export function progressDisplay(format: 'bar' | 'ndjson' | 'none' = 'bar'): ProgressDisplay {
  // The bar starts late, so that a quick update shows nothing.
  let drawnAt = format === 'bar' ? Date.now() : -REDRAW_MS;
  let isVisible = false;
  return {
    show(repoId, { done, total, phase }) {
      const isDue = Date.now() - drawnAt >= REDRAW_MS;
      if (isDue) drawnAt = Date.now();
      if (format === 'ndjson' && (isDue || done === total)) {
        process.stdout.write(`${JSON.stringify({ event: 'progress', repo_id: repoId, phase, done, total })}\n`);
      } else if (format === 'bar' && isDue && process.stderr.isTTY) {
        const bar = '█'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
        process.stderr.write(
          `\r${`${bar} ${done}/${total} ${terminalSafe(repoId)} ${phase ?? ''}`.slice(0, process.stderr.columns - 1)}\x1b[K`,
        );
        isVisible = true;
      }
    },
    clear() {
      if (isVisible) process.stderr.write('\r\x1b[K');
      isVisible = false;
    },
  };
}
