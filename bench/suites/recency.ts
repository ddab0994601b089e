import { join } from 'node:path';
import { statePaths } from '../../src/config/paths.ts';
import { Engine } from '../../src/operations/engine.ts';
import { parseQuery } from '../../src/search/query.ts';
import { rank } from '../../src/search/rank.ts';
import { pathFilter } from '../../src/workspace/path-filter.ts';
import { commitTasks, git } from '../support/commit-tasks.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions } from '../support/corpus-options.ts';
import type { Corpus, Task } from '../support/evals.ts';
import type { RunLog } from '../support/run-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  home?: string;
  commits?: number;
}

const POINTS = [0.25, 0.5, 1, 2];
const SITTING_SECONDS = 8 * 3600;

export const suite: Suite<Options> = {
  description: 'Measure how search changes when the files of the last commits get extra points.',
  options: (command) =>
    corpusOptions(command)
      .option('--home <dir>', 'Keep the indexes here between runs')
      .option('--commits <count>', "Use this many of each repository's commit messages as the queries", Number),
  async run(options, log) {
    const sandbox = new Sandbox(options.home);
    for (const [number, corpus] of chosenCorpora(options).entries()) {
      const engine = new Engine({ longLived: false, paths: statePaths(sandbox.env.PITH_HOME) });
      if (!options.commits) await measure(engine, corpus, corpus.set, lastCommits(corpus.folder), log);
      const folder = join(sandbox.folder, `clone${number}`);
      if (options.commits) git(sandbox.folder, 'clone', '--quiet', '--shared', '--no-checkout', corpus.folder, folder);
      for (const task of options.commits ? commitTasks(corpus.folder, options.commits) : []) {
        git(folder, 'checkout', '--quiet', '--force', '--detach', task.parent);
        const recent = lastCommits(folder);
        if (isOneSitting(corpus.folder, task)) recent['same sitting'] = recent['last commit'];
        await measure(engine, { ...corpus, folder, scope: undefined, tasks: [task] }, 'history', recent, log);
      }
      engine.close();
    }
  },
};

function lastCommits(folder: string): Record<string, Set<string>> {
  const filesOf = (count: number): Set<string> => {
    const options = ['-z', '--name-only', '--no-renames', '--first-parent', '--format='];
    return new Set(git(folder, 'log', ...options, `--max-count=${count}`).split('\0'));
  };
  return { 'last commit': filesOf(1), 'last 5 commits': filesOf(5) };
}

/** History keeps no uncommitted work. The closest thing is what the same author committed a little earlier. */
function isOneSitting(folder: string, { id }: Task): boolean {
  const [[author, time], [earlierAuthor, earlierTime]] = git(folder, 'log', '-2', '--format=%ae%x00%at', id)
    .split('\n')
    .map((line) => line.split('\0'));
  return author === earlierAuthor && Math.abs(+time - +earlierTime) < SITTING_SECONDS;
}

/** Logs each figure's change from the ranking with no prior, so that the intervals are paired. */
async function measure(
  engine: Engine,
  { folder, repo, scope, tasks }: Corpus,
  set: string,
  recent: Record<string, Set<string>>,
  log: RunLog,
): Promise<void> {
  const config = engine.configFile.current();
  const index = engine.indexOf(engine.repositories(folder, config).find());
  await index.update({ config });
  const snapshot = index.snapshot();
  const filter = scope ? pathFilter(folder, scope) : undefined;
  for (const task of tasks) {
    const query = parseQuery(task.query);
    const scoreWith = (pointsOf: (unit: number) => number): Record<string, number> => {
      const { hits } = rank(snapshot, query, { limit: 10, filter, priors: { recent: pointsOf } });
      const found = hits.map(({ file, unit }) => ({ path: file.path, symbol: snapshot.nameOf(unit) || null }));
      return scoreHits(found, task);
    };
    const plain = scoreWith(() => 0);
    for (const [source, paths] of Object.entries(recent)) {
      for (const points of POINTS) {
        const { acc1, ndcg10 } = scoreWith((unit) => (paths.has(snapshot.fileOf(unit).path) ? points : 0));
        const metrics = { acc1_gain: acc1 - plain.acc1, ndcg10_gain: ndcg10 - plain.ndcg10 };
        log.add({ set: `${set}, ${source}`, tool: `${points} points`, repo, id: task.id, metrics });
      }
    }
  }
}
