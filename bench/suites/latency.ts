import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sampleFunctions } from '../support/sample-queries.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

const EDITS = 30;

export const suite: Suite<{ corpus: string; calls: number }> = {
  description: 'Time calls over MCP, and the time from an edit to a reply that has it.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository; a copy is edited')
      .option('--calls <count>', 'Calls of each kind', Number, 100),
  async run({ corpus, calls }, log) {
    const sandbox = new Sandbox();
    const root = sandbox.copyOf(corpus);
    const sampler = await sandbox.servePith(root);
    const samples = await sampleFunctions(sampler, root, calls);
    await sampler.client.close();

    const { call, client } = await sandbox.servePith(root, 'text');
    const record = (tool: string, reply_ms: number): void =>
      log.add({ set: `MCP on ${basename(corpus)}`, tool, metrics: { reply_ms } });
    for (const { sentence } of samples)
      record('search, sentence', (await call('search_source', { query: sentence })).ms);
    for (const { symbol } of samples) record('search, name', (await call('search_source', { query: symbol })).ms);
    for (const { symbol } of samples)
      record('search, exact', (await call('search_source', { query: `${symbol}(`, mode: 'exact' })).ms);
    for (const { symbol } of samples) record('find_symbols', (await call('find_symbols', { pattern: symbol })).ms);
    for (const { path } of samples) record('get_file_skeleton', (await call('get_file_skeleton', { path })).ms);
    for (const [edit, { path }] of samples.slice(0, EDITS).entries()) {
      const word = `zq${edit.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit])}edited`;
      const start = performance.now();
      appendFileSync(join(root, path), `\n${word}\n`);
      const { text } = await call('search_source', { query: word });
      record('edit to fresh answer', performance.now() - start);
      if (!text.includes(path)) throw new Error(`The reply after editing ${path} was stale.`);
    }
    await client.close();
  },
};
