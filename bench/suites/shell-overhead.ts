import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture } from '../../test/shell/fixtures.ts';
import { processCost } from '../support/process-cost.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';
import { median } from '../support/summary.ts';

const SPAWN_ONLY = "require('node:child_process').spawn('bash', ['-c', 'true'], { stdio: 'inherit' })";

export const suite: Suite<{ runs: number; megabytes: number }> = {
  description: 'Time pith -c against bare Node, and measure its memory on a huge output.',
  options: (command) =>
    command
      .option('--runs <count>', 'Runs of each command', Number, 100)
      .option('--megabytes <count>', 'The size of the huge output', Number, 1024),
  async run({ runs, megabytes }, log) {
    const { folder: cwd, env } = new Sandbox();
    const install = (name: string, script: string): void => {
      mkdirSync(join(cwd, name));
      writeFileSync(join(cwd, name, 'pytest'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    };
    writeFileSync(join(cwd, 'output'), fixture('python/pytest-verbose.fail').output);
    install('small', 'cat output; exit 1');
    install('huge', `yes 'tests/test_cart.py::test_adds PASSED [ 50%]' | head -c ${megabytes * 1024 ** 2}`);
    const commands: Record<string, string[]> = {
      'node -e 0': [process.execPath, '-e', '0'],
      'node, starting bash and no more': [process.execPath, '-e', SPAWN_ONLY],
      'pith -c, passed through': [process.execPath, PITH, '-c', 'true'],
      'pith -c, shortened': [process.execPath, PITH, '-c', 'small/pytest'],
      'the shortened command alone': ['small/pytest'],
    };
    // In turns, so that a change in the machine's load falls on all alike.
    for (let run = 0; run < runs; run++) {
      for (const [tool, [file, ...args]] of Object.entries(commands)) {
        const start = performance.now();
        spawnSync(file, args, { cwd, env });
        log.add({ set: 'start-up', tool, metrics: { wall_ms: performance.now() - start } });
      }
      // Left there, these would start the ledger's count in the background.
      rmSync(join(env.PITH_HOME, 'state', 'uncounted'), { recursive: true, force: true });
    }
    const [bare, floor, passed, shortened, alone] = Object.keys(commands).map((name) =>
      median(log.records.filter(({ tool }) => tool === name).map(({ metrics }) => metrics.wall_ms)),
    );
    const metrics = { floor: floor / bare, passed_through: passed / bare, shortened: (shortened - alone) / bare };
    log.add({ set: 'start-up', tool: 'overhead as a multiple of node -e 0', metrics });
    const cost = await processCost(process.execPath, [PITH, '-c', 'huge/pytest'], { cwd, env });
    log.add({ set: `${megabytes} MB of output`, tool: 'pith -c', metrics: cost });
  },
};
