import { setTimeout } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { residentKilobytes } from '../support/process-cost.ts';
import { sampleFunctions } from '../support/sample-queries.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Suite } from '../support/suite.ts';

const QUERIES = 200;
const WINDOWS = 6;

export const suite: Suite<{ corpus: string; clients: number; seconds: number }> = {
  description: 'Load the HTTP server from clients of both revisions. Each reply must equal the one given unloaded.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository')
      .option('--clients <count>', 'Concurrent clients', Number, 50)
      .option('--seconds <count>', 'How long they call', Number, 60),
  async run({ corpus, clients, seconds }, log) {
    const sandbox = new Sandbox();
    const alone = await sandbox.servePith(corpus);
    const expected: { query: string; text: string }[] = [];
    for (const { sentence: query } of await sampleFunctions(alone, corpus, QUERIES)) {
      expected.push({ query, text: (await alone.call('search_source', { query })).text });
    }
    await alone.client.close();

    const env = { ...sandbox.env, PITH_TOKEN: 'benchmark' };
    const { child, address } = await startServer([PITH, 'serve', '--http', '--port', '0'], { cwd: corpus, env });
    let counts = { calls: 0, errors: 0, wrong_replies: 0 };
    let isOver = false;
    const keepCalling = async (number: number): Promise<void> => {
      const versionNegotiation = number % 2 ? { mode: { pin: '2026-07-28' } } : undefined;
      const client = new Client({ name: 'pith-bench', version: '1' }, { versionNegotiation });
      const requestInit = { headers: { authorization: `Bearer ${env.PITH_TOKEN}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit }));
      for (let turn = number * 7; !isOver; turn++) {
        const { query, text } = expected[turn % expected.length];
        const result = await client.callTool({ name: 'search_source', arguments: { query } }).catch(() => undefined);
        const [block] = result?.content ?? [];
        counts.calls++;
        if (!result || result.isError) counts.errors++;
        else if (block.type !== 'text' || block.text !== text) counts.wrong_replies++;
      }
      await client.close();
    };
    const callers = Promise.all(Array.from({ length: clients }, (_, number) => keepCalling(number)));
    for (let window = 1; window <= WINDOWS; window++) {
      await setTimeout((seconds * 1000) / WINDOWS);
      const metrics = { ...counts, resident_mb: residentKilobytes(String(child.pid)) / 1024 };
      log.add({ set: `${clients} clients`, tool: `to ${(seconds * window) / WINDOWS} s`, metrics });
      counts = { calls: 0, errors: 0, wrong_replies: 0 };
    }
    isOver = true;
    await callers;
    child.kill();
  },
};
