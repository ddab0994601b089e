import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { statePaths } from '../../src/config/paths.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { launchChromium } from '../support/chromium.ts';
import { fillLedger } from '../support/long-ledger.ts';
import type { RunLog } from '../support/run-log.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Suite } from '../support/suite.ts';

const TIMEOUT_MS = 600_000;

export const suite: Suite<{ corpus: string; entries: number; runs: number }> = {
  description: 'Time the opening of the dashboard with a long ledger, and its answers during a reindex.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository')
      .option('--entries <count>', 'Entries in the ledger', Number, 1_000_000)
      .option('--runs <count>', 'Openings, each with a new server and an empty browser cache', Number, 5),
  async run({ corpus, entries, runs }, log) {
    const browser = await launchChromium();
    for (const length of [1, entries]) {
      const { env } = new Sandbox();
      const ledger = new Ledger(statePaths(env.PITH_HOME));
      fillLedger(ledger, length);
      // Writers keep the totals up to date as they go.
      ledger.totals();
      ledger.close();
      for (let run = 1; run <= runs; run++) {
        const { child, address } = await startServer([PITH, 'dashboard', '--port', '0'], { cwd: corpus, env });
        const page = await browser.newPage();
        page.setDefaultTimeout(TIMEOUT_MS);
        const profiler = await page.context().newCDPSession(page);
        await profiler.send('Performance.enable', { timeDomain: 'threadTicks' });
        await page.goto(address, { waitUntil: 'commit' });
        const open_ms = await page.evaluate<number>(WHEN_DRAWN);
        const { metrics } = await profiler.send('Performance.getMetrics');
        const page_cpu_ms = 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
        log.add({ set: 'opening', tool: `${length} entries`, metrics: { open_ms, page_cpu_ms } });
        if (length === entries && run === runs) await timeReindex(page, `reindex of ${basename(corpus)}`, log);
        await page.close();
        child.kill();
      }
    }
    await browser.close();
  },
};

/** The time from the start of navigation to the first frame with the chart and the feed. */
const WHEN_DRAWN = `(async () => {
  while (!document.querySelector('canvas') || !document.querySelector('.feed td')) await new Promise(requestAnimationFrame);
  return performance.now();
})()`;

/** From the page: a request for the totals, and the frame after its answer. */
const PROBE = `(async () => {
  const start = performance.now();
  const headers = { authorization: 'Bearer ' + localStorage.token };
  if (!(await fetch('/api/gain', { method: 'POST', body: '{"repo":"repo0"}', headers })).ok) throw new Error('refused');
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
})()`;

async function timeReindex(page: Page, set: string, log: RunLog): Promise<void> {
  const probe = async (tool: string): Promise<void> => {
    log.add({ set, tool, metrics: { answer_ms: await page.evaluate<number>(PROBE) } });
  };
  await page.getByRole('link', { name: 'Repositories' }).click();
  await page.getByText('Not indexed').first().waitFor();
  for (let turn = 0; turn < 20; turn++) await probe('before');
  await page.getByRole('button', { name: 'Reindex all' }).click();
  const progress = page.getByRole('progressbar');
  await progress.waitFor();
  while (await progress.isVisible()) await probe('during');
  await page.getByText('files indexed').waitFor();
  const times = log.records.filter(({ tool }) => tool === 'during').map(({ metrics }) => metrics.answer_ms);
  log.add({ set, tool: 'slowest during', metrics: { answer_ms: Math.max(...times) } });
}
