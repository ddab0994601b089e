import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Option } from 'commander';
import { EVAL_SETS, type EvalSet, loadCorpora } from '../support/evals.ts';
import { Sandbox } from '../support/sandbox.ts';
import { type ScoredHit, scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';
import { startZoekt } from '../support/zoekt.ts';

export const suite: Suite<{ evals: string; checkouts: string; set: EvalSet }> = {
  description: 'Score search through one Zoekt server that holds all the repositories, against a local index of each.',
  options: (command) =>
    command
      .requiredOption('--evals <dir>', 'The evaluation sets')
      .requiredOption('--checkouts <dir>', 'Their repositories, each as OWNER+NAME@COMMIT (12 digits)')
      .addOption(new Option('--set <set>').choices(EVAL_SETS).default('locate')),
  async run({ evals, checkouts, set }, log) {
    const sandbox = new Sandbox();
    const corpora = loadCorpora(evals, checkouts, set);
    const shards = join(sandbox.folder, 'zoekt');
    mkdirSync(shards);
    const { url, child } = await startZoekt(
      Object.fromEntries(corpora.map(({ folder }) => [basename(folder), folder])),
      shards,
    );
    process.once('exit', () => child.kill());
    sandbox.configure(`[zoekt.org]\nurl = "${url}"\ntimeout_ms = 120_000`);
    for (const { repo, folder, scope, tasks } of corpora) {
      const { call, client } = await sandbox.servePith(folder);
      const prefix = `${basename(folder)}/`;
      const ways = {
        'local index': { path: scope },
        'Zoekt, repository named': { repo_id: 'org', path: prefix + (scope ?? '') },
        'Zoekt, all repositories': { repo_id: 'org' },
      };
      for (const task of tasks) {
        for (const [tool, args] of Object.entries(ways)) {
          const { data, ms } = await call<{ hits: ScoredHit[] }>('search_source', { query: task.query, ...args });
          const hits = data.hits.map((hit) => ({ ...hit, path: hit.path.replace(prefix, '') }));
          log.add({ set, tool, repo, id: task.id, metrics: { ...scoreHits(hits, task), reply_ms: ms } });
        }
      }
      await client.close();
    }
    child.kill();
  },
};
