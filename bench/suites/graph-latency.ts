import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sampleFunctions } from '../support/sample-queries.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

const EDITS = 20;

export const suite: Suite<{ corpus: string; calls: number }> = {
  description: 'Time the graph tools over MCP, each on a new server and with symbols that it has not seen.',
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
    const record = (tool: string, reply_ms: number): void =>
      log.add({ set: `graph of ${basename(corpus)}`, tool, metrics: { reply_ms } });
    const tools = {
      get_impact_slice: (name: string) => ({ symbol_id: name }),
      inspect_symbol: (name: string) => ({ query: name, view: 'full' }),
      get_module_dependents: (name: string) => ({ path: name.replace(/:\d+$/, '') }),
    };
    for (const [tool, argumentsFor] of Object.entries(tools)) {
      const { call, client } = await sandbox.servePith(root, 'text');
      const ask = async ({ path, line }: (typeof samples)[number]): Promise<number> =>
        (await call(tool, argumentsFor(`${path}:${line}`))).ms;
      for (const sample of samples) record(tool, await ask(sample));
      for (const sample of tool === 'get_impact_slice' ? samples.slice(0, EDITS) : []) {
        appendFileSync(join(root, sample.path), '\n');
        record(`${tool} after an edit`, await ask(sample));
      }
      await client.close();
    }
    const { call, client } = await sandbox.servePith(root, 'text');
    record('get_repo_map, first', (await call('get_repo_map', {})).ms);
    record('get_repo_map, again', (await call('get_repo_map', {})).ms);
    await client.close();
  },
};
