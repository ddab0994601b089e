import type { ChildProcess } from 'node:child_process';
import { on } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { residentKilobytes } from '../support/process-cost.ts';
import { sampleFunctions } from '../support/sample-queries.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Suite } from '../support/suite.ts';

const QUERIES = 200;
const SAMPLE_MS = 250;
const TOKEN = 'benchmark';
const PROBE = ['--expose-gc', '--import', new URL('../support/heap-probe.js', import.meta.url).href];

export const suite: Suite<{ corpus: string; clients: number; seconds: number; rounds: number }> = {
  description: 'Load the HTTP server from clients of both revisions. Each reply must equal the one given unloaded.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository')
      .option('--clients <count>', 'Concurrent clients', Number, 50)
      .option('--seconds <count>', 'How long they call in each round', Number, 60)
      .option('--rounds <count>', 'Rounds of load; a leak shows as growth from one to the next', Number, 3),
  async run({ corpus, clients, seconds, rounds }, log) {
    const sandbox = new Sandbox();
    const alone = await sandbox.servePith(corpus);
    const expected: { query: string; text: string }[] = [];
    for (const { sentence: query } of await sampleFunctions(alone, corpus, QUERIES)) {
      expected.push({ query, text: (await alone.call('search_source', { query })).text });
    }
    await alone.client.close();

    const { child, address } = await startServer([...PROBE, PITH, 'serve', '--http', '--port', '0'], {
      cwd: corpus,
      env: { ...sandbox.env, PITH_TOKEN: TOKEN },
    });
    let turn = 0;
    const measure = async (phase: string, callers: number, goesOn: () => boolean): Promise<void> => {
      const metrics = { calls: 0, errors: 0, wrong_replies: 0, peak_resident_mb: 0 };
      const sampler = setInterval(() => {
        metrics.peak_resident_mb = Math.max(metrics.peak_resident_mb, residentKilobytes(String(child.pid)) / 1024);
      }, SAMPLE_MS);
      const keepCalling = async (number: number): Promise<void> => {
        const client = await connect(address, number % 2 === 1);
        while (goesOn()) {
          const { query, text } = expected[turn++ % expected.length];
          const result = await client.callTool({ name: 'search_source', arguments: { query } }).catch(() => undefined);
          const [block] = result?.content ?? [];
          metrics.calls++;
          if (!result || result.isError) metrics.errors++;
          else if (block.type !== 'text' || block.text !== text) {
            if (metrics.wrong_replies++ === 0) console.error('Expected', text, 'and got', block);
          }
        }
        await client.close();
      };
      await Promise.all(Array.from({ length: callers }, (_, number) => keepCalling(number)));
      clearInterval(sampler);
      log.add({
        set: `${clients} clients`,
        tool: phase,
        metrics: { ...metrics, retained_mb: await retainedMb(child) },
      });
    };
    await measure('0: one query', 1, () => turn < 1);
    await measure('0: every query once', 1, () => turn < expected.length);
    for (let round = 1; round <= rounds; round++) {
      const end = performance.now() + seconds * 1000;
      await measure(`${round}: ${seconds} s of load`, clients, () => performance.now() < end);
    }
    child.kill();
  },
};

async function connect(address: string, isNewRevision: boolean): Promise<Client> {
  const versionNegotiation = isNewRevision ? { mode: { pin: '2026-07-28' } } : undefined;
  const client = new Client({ name: 'pith-bench', version: '1' }, { versionNegotiation });
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit }));
  return client;
}

/** Resident memory also counts garbage that is yet to be collected, so only this tells a leak. */
async function retainedMb(server: ChildProcess): Promise<number> {
  const output = server.stdout ? on(server.stdout, 'data', { close: ['end'] }) : [];
  server.kill('SIGUSR2');
  for await (const [chunk] of output) {
    const bytes = /retained (\d+)/.exec(String(chunk))?.[1];
    if (bytes) return Number(bytes) / 1024 ** 2;
  }
  throw new Error('The server ended.');
}
