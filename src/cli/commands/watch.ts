import { setTimeout } from 'node:timers/promises';
import { ConfigFile } from '../../config/load.ts';
import { statePaths } from '../../config/paths.ts';
import type { Entry } from '../../ledger/entry.ts';
import { Ledger } from '../../ledger/ledger.ts';
import { gainOf, gainText } from '../../ledger/report.ts';
import type { TotalsFilter } from '../../ledger/totals.ts';
import { grouped } from '../../support/table.ts';
import { isoDay } from '../../support/time.ts';
import type { DefineCommand } from '../commands.ts';
import { type LiveScreen, liveScreen } from '../live-screen.ts';
import { print, terminalSafe } from '../output.ts';

const POLL_MS = 250;
const MOST_ROWS = 300;
const LINES_OF_HISTORY = 10;
// Few, so that the tools and repositories stay on the screen.
const LIVE_DAYS = 3;
const HEADING = columns('Time', 'Tool', 'Repository', 'Sent', 'Saved', '');

export const watch: DefineCommand = (command) =>
  command
    .option('--repo-id <id>', 'Only this repository')
    .option('--json', 'Print each ledger entry as a line of JSON')
    .action(async ({ repoId, json }: { repoId?: string; json?: boolean }) => {
      const screen = json ? undefined : liveScreen();
      let recent: Entry[] = [];
      await follow(screen, screen ? MOST_ROWS : LINES_OF_HISTORY, (ledger, entries) => {
        const wanted = entries.filter(({ repo }) => repoId === undefined || repo === repoId);
        if (!screen) {
          for (const entry of wanted) print(json ? JSON.stringify(entry) : eventLine(entry, entry.time));
          return;
        }
        recent = [...wanted.reverse(), ...recent].slice(0, MOST_ROWS);
        const [today] = ledger.totals(undefined, { since: isoDay(Date.now()), repo: repoId });
        const lines = recent.map((entry) => eventLine(entry, new Date(entry.time).toTimeString().slice(0, 8)));
        screen.show([
          `Today (UTC): ${grouped(today.entries)} events, ${grouped(today.saved)} tokens saved, net. Ctrl-C quits.`,
          '',
          ...(lines.length ? [HEADING, ...lines] : ['Waiting for an agent to call Pith.']),
        ]);
      });
    });

/** `pith gain --live`. */
export function showGainLive(filter: TotalsFilter, json?: boolean): Promise<void> {
  const screen = json ? undefined : liveScreen();
  return follow(screen, 1, (ledger) => {
    const gain = gainOf(ledger, filter);
    if (screen) return screen.show(gainText({ ...gain, by_day: gain.by_day.slice(0, LIVE_DAYS) }).split('\n'));
    const { entries, baseline, sent, saved } = gain.total;
    const line = `${new Date().toISOString()} entries=${entries} baseline=${baseline} sent=${sent} saved=${saved}`;
    print(json ? JSON.stringify(gain) : line);
  });
}

/** Calls `onEntries` with the last `history` entries, then whenever there are more. Only a failure ends it. */
async function follow(
  screen: LiveScreen | undefined,
  history: number,
  onEntries: (ledger: Ledger, entries: Entry[]) => void,
): Promise<void> {
  const paths = statePaths();
  const [ledger, config] = [new Ledger(paths), new ConfigFile(paths.configFile)];
  try {
    for (let cursor: number | undefined; ; await setTimeout(POLL_MS)) {
      await ledger.settle(config.current().ledger.tokenizer);
      const next = ledger.feed(cursor, history);
      if (next.cursor !== cursor) onEntries(ledger, next.entries);
      cursor = next.cursor;
    }
  } finally {
    screen?.close();
    ledger.close();
  }
}

function eventLine({ name, repo, sent, baseline, failed, recovery }: Entry, time: string): string {
  const note = failed ? 'failed' : recovery ? 'recovery' : '';
  return columns(time, name, repo ?? '-', grouped(sent), grouped(baseline - sent), note);
}

function columns(...cells: string[]): string {
  const [time, name, repo, sent, saved, note] = cells.map((cell) => terminalSafe(cell).replace(/\s/g, ' '));
  return [time.padEnd(8), name.padEnd(21), repo.padEnd(16), sent.padStart(7), saved.padStart(8), note]
    .join('  ')
    .trimEnd();
}
