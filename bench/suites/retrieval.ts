import { Option } from 'commander';
import { tokenCounter } from '../../src/tokens/count.ts';
import { EVAL_SETS, type EvalSet, loadCorpora } from '../support/evals.ts';
import { Sandbox } from '../support/sandbox.ts';
import { type ScoredHit, scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options {
  evals: string;
  checkouts: string;
  sets: EvalSet[];
  home?: string;
}

export const suite: Suite<Options> = {
  description: 'Score search_source, with default arguments, on queries with known answers.',
  options: (command) =>
    command
      .requiredOption('--evals <dir>', 'The evaluation sets')
      .requiredOption('--checkouts <dir>', 'Their repositories, each as OWNER+NAME@COMMIT (12 digits)')
      .addOption(new Option('--sets <sets...>').choices(EVAL_SETS).default(EVAL_SETS))
      .option('--home <dir>', 'Keep the indexes here between runs'),
  async run({ evals, checkouts, sets, home }, log) {
    const sandbox = new Sandbox(home);
    const countTokens = await tokenCounter();
    for (const { set, repo, folder, scope, tasks } of sets.flatMap((set) => loadCorpora(evals, checkouts, set))) {
      const { call, client } = await sandbox.servePith(folder);
      for (const task of tasks) {
        const { text, data, ms } = await call<{ hits: ScoredHit[] }>('search_source', {
          query: task.query,
          path: scope,
        });
        const metrics = { ...scoreHits(data.hits, task), tokens: countTokens(text), reply_ms: ms };
        log.add({
          set,
          tool: 'pith',
          repo,
          group: task.group,
          id: task.id,
          metrics,
          perRepository: set === 'concepts',
        });
      }
      await client.close();
    }
  },
};
