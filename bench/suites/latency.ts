import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJsonLines } from '../support/run-log.ts';
import { type SampledSymbol, sampleFunctions } from '../support/sample-queries.ts';
import { type Connection, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

type Request = [tool: string, args: Record<string, unknown>];

const EDITS = 20;

const KINDS: Record<string, (sample: SampledSymbol) => Request> = {
  'search, sentence': ({ sentence }) => ['search_source', { query: sentence }],
  'search, name': ({ symbol }) => ['search_source', { query: symbol }],
  'search, exact': ({ symbol }) => ['search_source', { query: `${symbol}(`, mode: 'exact' }],
  pack_context: ({ sentence }) => ['pack_context', { query: sentence }],
  find_symbols: ({ symbol }) => ['find_symbols', { pattern: symbol }],
  get_impact_slice: ({ path, line }) => ['get_impact_slice', { symbol_id: `${path}:${line}` }],
  inspect_symbol: ({ path, line }) => ['inspect_symbol', { query: `${path}:${line}`, view: 'full' }],
  get_module_dependents: ({ path }) => ['get_module_dependents', { path }],
};

export const suite: Suite<{ corpus: string; calls: number; evals?: string }> = {
  description: 'Time each kind of call over MCP, on a new server and with queries that it has not seen.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository; a copy is edited')
      .option('--calls <count>', 'Calls of each kind', Number, 100)
      .option('--evals <dir>', 'Also time the bug reports of these evaluation sets as queries'),
  async run({ corpus, calls, evals }, log) {
    const sandbox = new Sandbox();
    const root = sandbox.copyOf(corpus);
    const withServer = async <T>(outputMode: string, use: (connection: Connection) => Promise<T>): Promise<T> => {
      const connection = await sandbox.servePith(root, outputMode);
      return use(connection).finally(() => connection.client.close());
    };
    const record = (tool: string, reply_ms: number): void =>
      log.add({ set: `MCP on ${basename(corpus)}`, tool, metrics: { reply_ms } });
    const time = (kind: string, requests: Request[]): Promise<void> =>
      withServer('text', async ({ call }) => {
        for (const request of requests) record(kind, (await call(...request)).ms);
      });

    const samples = await withServer('legacy_dual', (connection) => sampleFunctions(connection, root, calls));
    for (const [kind, requestFor] of Object.entries(KINDS)) await time(kind, samples.map(requestFor));
    const reports = evals ? readJsonLines<{ query: string }>(join(evals, 'bug-reports.jsonl')) : [];
    await time(
      'search, bug report',
      reports.map(({ query }) => ['search_source', { query }]),
    );
    await withServer('text', async ({ call }) => {
      record('get_repo_map, first', (await call('get_repo_map', {})).ms);
      record('get_repo_map, again', (await call('get_repo_map', {})).ms);
      for (const [edit, sample] of samples.slice(0, EDITS).entries()) {
        const word = `zq${String.fromCharCode(97 + edit)}edited`;
        const start = performance.now();
        appendFileSync(join(root, sample.path), `\n${word}\n`);
        const { text } = await call('search_source', { query: word });
        record('edit to fresh answer', performance.now() - start);
        if (!text.includes(sample.path)) throw new Error(`The reply after editing ${sample.path} was stale.`);
        record('get_impact_slice after an edit', (await call(...KINDS.get_impact_slice(sample))).ms);
      }
    });
  },
};
