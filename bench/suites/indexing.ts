import { rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { folderMegabytes, processCost } from '../support/process-cost.ts';
import { CODEGRAPH_ENV, PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

export const suite: Suite<{ corpus: string; codegraph?: string; runs: number }> = {
  description: 'Time a cold index, taking turns with codegraph.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository; a copy is indexed')
      .option('--codegraph <program>', "The path of codegraph's command")
      .option('--runs <count>', 'Runs of each tool', Number, 3),
  async run({ corpus, codegraph, runs }, log) {
    const sandbox = new Sandbox();
    const cwd = sandbox.copyOf(corpus);
    const set = `cold index of ${basename(corpus)}`;
    const measure = async (tool: string, command: string, args: string[], store: string) => {
      const cost = await processCost(command, args, { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV } });
      const metrics = { ...cost, disk_mb: folderMegabytes(store) };
      rmSync(store, { recursive: true });
      log.add({ set, tool, metrics });
      return metrics;
    };
    for (let run = 0; run < runs; run++) {
      const ours = await measure('pith', process.execPath, [PITH, 'index'], sandbox.env.PITH_HOME);
      if (!codegraph) continue;
      const theirs = await measure('codegraph', resolve(codegraph), ['init', '-y'], join(cwd, '.codegraph'));
      const metrics = {
        time: theirs.wall_ms / ours.wall_ms,
        memory: theirs.peak_mb / ours.peak_mb,
        disk: theirs.disk_mb / ours.disk_mb,
      };
      log.add({ set, tool: 'codegraph ÷ pith', metrics });
    }
  },
};
