import { basename, join, resolve } from 'node:path';
import { tokenCounter } from '../../src/tokens/count.ts';
import { commitTasks, git } from '../support/commit-tasks.ts';
import { useLocalModel } from '../support/local-model.ts';
import { Sandbox } from '../support/sandbox.ts';
import { type ScoredHit, scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options {
  repo: string;
  commits: number;
  model?: string;
}

export const suite: Suite<Options> = {
  description: 'Score search_source on any git repository: commit messages as queries, changed files as answers.',
  options: (command) =>
    command
      .requiredOption('--repo <dir>', 'The repository. It is cloned, and not touched')
      .option('--commits <count>', 'How many commits to use', Number, 100)
      .option('--model <model>', 'Also score hybrid search with this local model: a hub name or an absolute folder'),
  async run({ repo, commits, model }, log) {
    const source = git(resolve(process.env.INIT_CWD ?? '', repo), 'rev-parse', '--show-toplevel').trim();
    const tasks = commitTasks(source, commits);
    if (tasks.length === 0) throw new Error(`No commit of ${source} explains a change to existing source files.`);
    const sandbox = new Sandbox();
    const clone = join(sandbox.folder, 'clone');
    git(sandbox.folder, 'clone', '--quiet', '--shared', '--no-checkout', source, clone);
    const { call, client } = await sandbox.servePith(clone);
    if (model) useLocalModel(sandbox, model);
    const countTokens = await tokenCounter();
    for (const task of tasks) {
      git(clone, 'checkout', '--quiet', '--force', '--detach', task.parent);
      await call('reindex', { index_embeddings: !!model });
      for (const mode of model ? ['keyword', 'hybrid'] : ['keyword']) {
        const { text, data, ms } = await call<{ hits: ScoredHit[] }>('search_source', { query: task.query, mode });
        log.add({
          set: 'history',
          tool: `pith ${mode}`,
          repo: basename(source),
          id: task.id,
          metrics: { ...scoreHits(data.hits, task), tokens: countTokens(text), reply_ms: ms },
          detail: { query: task.query, files: task.files, found: data.hits.map(({ path }) => path) },
        });
      }
    }
    await client.close();
  },
};
