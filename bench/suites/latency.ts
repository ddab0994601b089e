import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Option } from 'commander';
import { statePaths } from '../../src/config/paths.ts';
import { checkEveryToolHasAKind, IMPACT, KINDS, type Kind, labelOf, SEARCH } from '../latency/calls.ts';
import { INTERFACES, type Interface, runProgram } from '../latency/interfaces.ts';
import { standInSettings } from '../latency/stand-ins.ts';
import { FLOOR, latencyTables } from '../latency/table.ts';
import { type SampledSymbol, sampleFunctions } from '../support/sample-queries.ts';
import { CODEGRAPH_ENV, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

interface Options {
  corpus: string[];
  via: string[];
  calls: number;
  commands: number;
  only?: RegExp;
  home?: string;
  model?: string;
  codegraph?: string;
}

type Time = <T>(label: string, work: () => Promise<T>) => Promise<T>;

const FLOOR_CALLS = 20;
const MOST_SAMPLES = 200;
const EDITS = 'after an edit';

export const suite: Suite<Options> = {
  description: 'Time every tool over MCP on stdio and HTTP, and as a command with and without the daemon.',
  options: (command) =>
    command
      .requiredOption('--corpus <dirs...>', 'Repositories; a copy of each is edited')
      .addOption(new Option('--via <interfaces...>').choices(Object.keys(INTERFACES)).default(Object.keys(INTERFACES)))
      .option('--calls <count>', 'Calls of each kind over MCP', Number, 21)
      .option('--commands <count>', 'Commands of each kind with the daemon; one runs without it', Number, 3)
      .option('--only <pattern>', 'The kinds of call to time', (pattern) => new RegExp(pattern))
      .option('--home <dir>', 'Keep the copies and their indexes here between runs')
      .option('--model <folder>', 'Switch on this local embedding model, so that searches are hybrid')
      .option('--codegraph <program>', 'Also time its commands, on the same questions'),
  summarize: latencyTables,
  async run(options, log) {
    checkEveryToolHasAKind();
    const { via, calls, commands, only = /./, home, model, codegraph } = options;
    const sandbox = new Sandbox(home && resolve(home, 'pith'));
    sandbox.configure(await standInSettings(model));
    const copyOf = (corpus: string, folder: string): string => {
      const copy = resolve(home ?? sandbox.folder, folder, basename(resolve(corpus)));
      if (!existsSync(copy)) cpSync(corpus, copy, { recursive: true, verbatimSymlinks: true });
      return copy;
    };
    for (const corpus of options.corpus) {
      const root = copyOf(corpus, 'corpora');
      const repo = basename(root);
      const timer =
        (group: string): Time =>
        async (tool, work) => {
          const start = performance.now();
          const result = await work();
          log.add({ set: `${repo} via ${group}`, tool, repo, group, metrics: { reply_ms: performance.now() - start } });
          return result;
        };
      const samples = await indexAndSample(sandbox, root, Math.min(MOST_SAMPLES, calls * KINDS.length), !!model);
      // Kinds draw different samples, so that one does not fill the caches for the next.
      const plan = (count: number): [Kind, SampledSymbol[]][] =>
        KINDS.map((kind, turn): [Kind, SampledSymbol[]] => [
          kind,
          Array.from({ length: count }, (_, call) => samples[(turn * calls + call) % samples.length]),
        ]).filter(([kind]) => only.test(labelOf(kind)));
      for (const name of via) {
        // What the last interface remembered would show in this one's replies.
        rmSync(statePaths(sandbox.env.PITH_HOME).data, { recursive: true, force: true });
        const count = { daemon: commands, command: 1 }[name] ?? calls;
        const time = timer(name);
        const surface = await time('start to first reply', async () => {
          const started = await INTERFACES[name](sandbox, root);
          await started.ask('search_source', { query: samples[samples.length - 1].sentence });
          return started;
        });
        for (let call = 0; call < FLOOR_CALLS; call++) await time(FLOOR, surface.floor);
        for (const [kind, own] of plan(count)) for (const sample of own) await timeCall(surface, time, kind, sample);
        if (only.test(EDITS)) await timeEdits(surface, time, root, samples.slice(-count));
        await surface.close();
      }
      if (codegraph)
        await timeCodegraph(codegraph, sandbox, copyOf(corpus, 'codegraph'), timer('codegraph'), plan(commands));
    }
  },
};

async function indexAndSample(
  sandbox: Sandbox,
  root: string,
  count: number,
  embeds: boolean,
): Promise<SampledSymbol[]> {
  const connection = await sandbox.servePith(root);
  if (embeds) await connection.call('reindex', { index_embeddings: true });
  return sampleFunctions(connection, root, count).finally(() => connection.client.close());
}

async function timeCall({ ask }: Interface, time: Time, kind: Kind, sample: SampledSymbol): Promise<void> {
  const args = await kind.args(sample, ask);
  if (args) await time(labelOf(kind), () => ask(kind.tool, args));
}

async function timeEdits(surface: Interface, time: Time, root: string, samples: SampledSymbol[]): Promise<void> {
  for (const [edit, sample] of samples.entries()) {
    const file = join(root, sample.path);
    const original = readFileSync(file);
    // A kept index has seen the words of earlier runs.
    const word = `zq${Date.now()}${edit}`;
    try {
      writeFileSync(file, `${original}\n${word}\n`);
      const text = await time(`${SEARCH.tool}, ${EDITS}`, () => surface.ask(SEARCH.tool, { query: word }));
      if (!text.includes(sample.path)) throw new Error(`The reply after editing ${sample.path} was stale.`);
      await timeCall(surface, time, { ...IMPACT, variant: EDITS }, sample);
    } finally {
      writeFileSync(file, original);
    }
    await surface.ask('reindex', {});
  }
}

async function timeCodegraph(
  program: string,
  sandbox: Sandbox,
  cwd: string,
  time: Time,
  plan: [Kind, SampledSymbol[]][],
): Promise<void> {
  const options = { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV }, maxBuffer: 2 ** 28 };
  if (!existsSync(join(cwd, '.codegraph'))) await runProgram(program, ['init', '-y'], options);
  for (let call = 0; call < FLOOR_CALLS; call++)
    await time(FLOOR, () => runProgram(process.execPath, ['-e', '0'], options));
  for (const [kind, samples] of plan) {
    for (const words of samples.map((sample) => kind.codegraph?.(sample)))
      if (words) await time(labelOf(kind), () => runProgram(program, words, options));
  }
}
