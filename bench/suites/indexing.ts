import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { languageIdOf } from '../../src/languages/detect.ts';
import { languageById } from '../../src/languages/table.ts';
import { sum } from '../../src/support/collections.ts';
import { folderMegabytes, type ProcessCost, processCost } from '../support/process-cost.ts';
import { CODEGRAPH_ENV, PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';
import { seededRandom } from '../support/summary.ts';

interface Options {
  corpus: string;
  codegraph?: string;
  runs: number;
  shares: string[];
  upkeep?: boolean;
}

const BRANCH_SHARE = 0.05;

export const suite: Suite<Options> = {
  description: 'Time a cold index, taking turns with codegraph; how it grows with the tree; and keeping it fresh.',
  options: (command) =>
    command
      .requiredOption('--corpus <dir>', 'A repository; a copy is indexed')
      .option('--codegraph <program>', "The path of codegraph's command")
      .option('--runs <count>', 'Runs of each tool', Number, 3)
      .option('--shares <shares...>', 'Index random parts of the tree, such as 0.1 0.33 1', ['1'])
      .option('--upkeep', 'Also time a new process after no change, an edit and a switch of branch'),
  async run({ corpus, codegraph, runs, shares, upkeep }, log) {
    const sandbox = new Sandbox();
    const cwd = sandbox.copyOf(corpus);
    const options = { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV } };
    const index = (): Promise<ProcessCost> => processCost(process.execPath, [PITH, 'index'], options);
    const random = seededRandom(1);
    const lots = filesUnder(cwd).map((path) => ({ path, lot: random() }));
    for (const share of shares.map(Number).sort((a, b) => b - a)) {
      for (const { path, lot } of lots) if (lot >= share) rmSync(path, { force: true });
      const files = lots.filter(({ lot }) => lot < share).map(({ path }) => path);
      const tree = share < 1 ? `${share} of ${basename(corpus)}` : basename(corpus);
      const set = `cold index of ${tree}`;
      const tree_mb = sum(files.map((path) => statSync(path).size)) / 1024 ** 2;
      for (let run = 0; run < runs; run++) {
        const ours = { ...(await index()), disk_mb: folderMegabytes(sandbox.env.PITH_HOME) };
        log.add({ set, tool: 'pith', metrics: { ...ours, tree_mb } });
        for (const change of upkeep ? changesTo(files) : []) {
          log.add({ set: `upkeep of ${tree}`, tool: change, metrics: await index() });
        }
        rmSync(sandbox.env.PITH_HOME, { recursive: true });
        if (!codegraph) continue;
        const store = join(cwd, '.codegraph');
        const theirs = await processCost(resolve(codegraph), ['init', '-y'], options);
        const disk_mb = folderMegabytes(store);
        rmSync(store, { recursive: true });
        log.add({ set, tool: 'codegraph', metrics: { ...theirs, disk_mb } });
        const metrics = {
          time: theirs.wall_ms / ours.wall_ms,
          cpu: theirs.cpu_ms / ours.cpu_ms,
          memory: theirs.peak_mb / ours.peak_mb,
          disk: disk_mb / ours.disk_mb,
        };
        log.add({ set, tool: 'codegraph ÷ pith', metrics });
      }
    }
  },
};

function filesUnder(root: string): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => !/^\.git\b/.test(relative(root, path)))
    .sort();
}

/** Makes each change in turn and yields its name. It leaves the tree as it was. */
function* changesTo(files: string[]): Generator<string> {
  const random = seededRandom(2);
  const code = files.filter((path) => languageById(languageIdOf(path)));
  const changed = code.filter((_, at) => at === code.length >> 1 || random() < BRANCH_SHARE);
  const originals = changed.map((path) => readFileSync(path));
  yield 'no change';
  appendFileSync(changed[changed.length >> 1], '\n');
  yield 'one edit';
  for (const path of changed) appendFileSync(path, '\n\n');
  yield `a new branch that differs in ${BRANCH_SHARE * 100}% of the code`;
  for (const [at, path] of changed.entries()) writeFileSync(path, originals[at]);
  yield 'back to the first branch';
}
