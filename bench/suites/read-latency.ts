import { readdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { statePaths } from '../../src/config/paths.ts';
import { languageIdOf } from '../../src/languages/detect.ts';
import { languageById } from '../../src/languages/table.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { gainOf } from '../../src/ledger/report.ts';
import { roleOf } from '../../src/search/file-roles.ts';
import { fillLedger } from '../support/long-ledger.ts';
import type { RunLog } from '../support/run-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

const MODES = ['auto', 'full', 'signatures', 'map', 'task'];

export const suite: Suite<{ corpus: string; calls: number; entries: number }> = {
  description: 'Time first reads and re-reads over MCP, ledger included, and the totals of a long ledger.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository')
      .option('--calls <count>', 'Files for each mode', Number, 100)
      .option('--entries <count>', 'Entries in the ledger beforehand', Number, 1_000_000),
  async run({ corpus, calls, entries }, log) {
    const sandbox = new Sandbox();
    timeLedger(new Ledger(statePaths(sandbox.env.PITH_HOME)), entries, log);
    const paths = readdirSync(corpus, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(corpus, join(entry.parentPath, entry.name)))
      .filter((path) => !path.startsWith('.') && roleOf(path) === 'source' && languageById(languageIdOf(path)))
      .sort();
    const step = Math.max(MODES.length, Math.floor(paths.length / calls));
    const { call, client } = await sandbox.servePith(corpus, 'text');
    const record = (tool: string, reply_ms: number): void =>
      log.add({ set: `read_source on ${basename(corpus)}`, tool, metrics: { reply_ms } });
    // Each mode gets files of its own, so that every first read finds nothing cached.
    for (const [turn, mode] of MODES.entries()) {
      for (const path of paths.filter((_, index) => index % step === turn)) {
        const args = {
          path,
          mode,
          query: mode === 'task' ? 'check the value and raise an error if it is invalid' : '',
        };
        const { text, ms } = await call('read_source', args);
        record(mode, ms);
        record('unchanged', (await call('read_source', { ...args, known: /v\d{12}/.exec(text)?.[0] })).ms);
      }
    }
    await client.close();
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
