import { statePaths } from '../../src/config/paths.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { gainOf } from '../../src/ledger/report.ts';
import { fillLedger } from '../support/long-ledger.ts';
import type { RunLog } from '../support/run-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

export const suite: Suite<{ entries: number }> = {
  description: 'Time appends to a long ledger, and its totals.',
  options: (command) => command.option('--entries <count>', 'Entries in the ledger beforehand', Number, 1_000_000),
  async run({ entries }, log) {
    timeLedger(new Ledger(statePaths(new Sandbox().env.PITH_HOME)), entries, log);
  },
};

function timeLedger(ledger: Ledger, entries: number, log: RunLog): void {
  fillLedger(ledger, entries);
  const time = (tool: string, work: () => unknown): void => {
    const start = performance.now();
    work();
    log.add({ set: `ledger of ${entries} entries`, tool, metrics: { took_ms: performance.now() - start } });
  };
  time('rebuild the totals', () => ledger.totals());
  for (let turn = 0; turn < 20; turn++) {
    time('append', () => ledger.append({ kind: 'tool', name: 'tool0', sent: 1, tokenizer: 'o200k_base' }));
    time('all tables of pith gain', () => gainOf(ledger));
    time('feed', () => ledger.feed());
  }
  ledger.close();
}
