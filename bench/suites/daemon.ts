import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { sampleFunctions } from '../support/sample-queries.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Suite } from '../support/suite.ts';

export const suite: Suite<{ corpus: string; runs: number }> = {
  description: 'Time `pith search` with and without the daemon, each run beside one of bare Node.',
  options: (command) =>
    command.requiredOption('--corpus <dir>', 'A repository').option('--runs <count>', 'Queries', Number, 100),
  async run({ corpus, runs }, log) {
    const sandbox = new Sandbox();
    const options = { cwd: corpus, env: sandbox.env };
    const time = (args: string[]): number => {
      const start = performance.now();
      execFileSync(process.execPath, args, options);
      return performance.now() - start;
    };
    const sampler = await sandbox.servePith(corpus);
    const queries = (await sampleFunctions(sampler, corpus, runs)).map(({ sentence }) => sentence);
    await sampler.client.close();
    const measure = (tool: string, some: string[]): void => {
      for (const query of some) {
        const [node_ms, search_ms] = [time(['-e', '0']), time([PITH, 'search', '--', query])];
        log.add({ set: basename(corpus), tool, metrics: { node_ms, search_ms, times_node: search_ms / node_ms } });
      }
    };
    measure('no daemon', queries.slice(0, 10));
    const { child } = await startServer([PITH, 'serve', '--daemon'], options);
    time([PITH, 'search', 'warm']);
    measure('daemon', queries);
    child.kill();
  },
};
