import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LANGUAGES } from '../../src/languages/table.ts';
import { processCost } from '../support/process-cost.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

const FIXTURES = fileURLToPath(new URL('../../test/fixtures/languages', import.meta.url));
const COPIES_IN_A_FILE = 10;

export const suite: Suite<{ node: string[]; kilobytes: number; workers: string; corpus?: string }> = {
  description: 'Peak memory of a cold index of one repository that holds every language.',
  options: (command) =>
    command
      .option('--node <programs...>', 'The Node.js releases to run', [process.execPath])
      .option('--kilobytes <count>', 'Source in each language, made of its test fixture', Number, 500)
      .option('--workers <count>', 'Parser threads', '2')
      .option('--corpus <dir>', 'Real code to add'),
  async run({ node, kilobytes, workers, corpus }, log) {
    const sandbox = new Sandbox();
    const cwd = corpus ? sandbox.copyOf(corpus) : join(sandbox.folder, 'corpus');
    for (const { id } of LANGUAGES) {
      const name = readdirSync(join(FIXTURES, id)).find((file) => file.startsWith('sample.')) as string;
      const text = readFileSync(join(FIXTURES, id, name), 'utf8').repeat(COPIES_IN_A_FILE);
      mkdirSync(join(cwd, id), { recursive: true });
      // Files with the same bytes would be parsed once.
      for (let copy = 0; copy * text.length < kilobytes * 1024; copy++) {
        writeFileSync(join(cwd, id, `${copy}-${name}`), text.replaceAll('Cart', `Cart${copy}`) + ' '.repeat(copy));
      }
    }
    for (const program of node) {
      const metrics = await processCost(program, [PITH, 'index', '--workers', workers], { cwd, env: sandbox.env });
      log.add({ set: `every language, ${workers} workers`, tool: program, metrics });
      rmSync(sandbox.env.PITH_HOME, { recursive: true });
    }
  },
};
