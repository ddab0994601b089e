import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LEARNING_DEFAULTS } from '../../src/config/learning-defaults.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { compare } from '../replay/comparison.ts';
import { Seen, search } from '../replay/episode.ts';
import type { PreparedTask } from '../replay/replay.ts';
import { ripgrepAgent } from '../replay/ripgrep-agent.ts';
import { type ReplayOptions, replayOptions, Stage } from '../replay/stage.ts';
import { chosenCorpora } from '../support/corpus-options.ts';
import type { Corpus } from '../support/evals.ts';
import { PITH, type Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

const ALL_OFF = { ...Object.fromEntries(Object.keys(LEARNING_DEFAULTS).map((name) => [name, false])), enabled: true };
const SCOUT_TURNS = 2;

export const suite: Suite<ReplayOptions> = {
  description: 'Replay the tasks with each mechanism of learning switched on alone, against none.',
  options: replayOptions,
  async run(options, log) {
    const stage = new Stage(options, log, await tokenCounter());
    execFileSync(process.execPath, [PITH, 'gain', '--learned', '--reset'], { env: stage.sandbox.env });
    for (const corpus of chosenCorpora(options).filter(({ tasks }) => tasks.some(({ symbols }) => symbols.length))) {
      const scene = await stage.open(withLastCommitUndone(corpus, stage.sandbox));
      const play = (name: string, mechanism: string | undefined, tasks: PreparedTask[]): Promise<void> => {
        stage.configure(corpus, mechanism ? { ...ALL_OFF, [mechanism]: true } : ALL_OFF);
        return stage.play(name, stage.pithAgent(scene, { hasHooks: mechanism === 'deduplication' }), { corpus, tasks });
      };
      await play('none', undefined, scene.tasks);
      for (const name of ['thresholds', 'redundancy', 'deduplication', 'recent_edits'])
        await play(name, name, scene.tasks);
      // Replies mention markers whatever the switch says, so both of these arms have them.
      for (const task of scene.tasks) {
        const paths = await filesThatAScoutReads(task);
        const tell = async (action: object): Promise<void> => {
          for (const target of paths) await scene.server.call('agent_bus', { ...action, target, agent_id: 'scout' });
        };
        await tell({ marker: 'hot' });
        await play('marked', undefined, [task]);
        await play('markers', 'markers', [task]);
        await tell({ action: 'unmark' });
      }
      await scene.server.client.close();
    }
    const isMarked = ({ tool }: { tool: string }): boolean => tool.startsWith('mark');
    console.log(
      compare(
        log.records.filter((record) => !isMarked(record)),
        'none',
      ),
    );
    console.log(compare(log.records.filter(isMarked), 'marked'));
  },
};

/** A clone with the same files, in which those of the last commit are uncommitted edits. */
function withLastCommitUndone(corpus: Corpus, { folder: scratch, env }: Sandbox): Corpus {
  const git = (...args: string[]): string => execFileSync('git', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const folder = join(scratch, corpus.repo.replace('/', '+'));
  if (!existsSync(folder)) git('clone', '--shared', '--no-checkout', corpus.folder, folder);
  git('-C', folder, 'checkout', '--force', '--detach', git('-C', corpus.folder, 'rev-parse', 'HEAD'));
  git('-C', folder, 'reset', '--soft', 'HEAD~1');
  return { ...corpus, folder };
}

/** Another agent has begun the same task with ripgrep. It knows the answers no more than this one does. */
async function filesThatAScoutReads(task: PreparedTask): Promise<string[]> {
  const seen = new Seen();
  const { query, checkout, words } = task;
  const turns = await search(ripgrepAgent({ query, checkout, words, seen }), seen, (played) => played === SCOUT_TURNS);
  return [...new Set(turns.flatMap(({ calls }) => calls.flatMap(({ args }) => (args.file_path as string) ?? [])))];
}
