import { resolve } from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'smol-toml';
import { INSTRUCTION_LINES } from '../../src/clients/instructions.ts';
import { statePaths } from '../../src/config/paths.ts';
import type { CountTokens } from '../../src/tokens/count.ts';
import { heldOutFile } from '../ranking/held-out.ts';
import type { Capture } from '../shell/capture.ts';
import { type CorpusOptions, corpusOptions } from '../support/corpus-options.ts';
import type { Corpus } from '../support/evals.ts';
import type { RunLog } from '../support/run-log.ts';
import { type Connection, PITH, Sandbox } from '../support/sandbox.ts';
import { Checkout } from './checkout.ts';
import { goldOf } from './gold.ts';
import { PITH_SCRIPTS } from './pith-agent.ts';
import { pithTools } from './pith-host.ts';
import { type Agent, kindOf, type PreparedTask, replay, toolListTokens } from './replay.ts';
import { wordsOf } from './task-words.ts';
import { runWithPith, testCaptures } from './test-run.ts';

export interface ReplayOptions extends CorpusOptions {
  work: string;
  script: keyof typeof PITH_SCRIPTS;
  home?: string;
  heldOut?: string;
  transcripts?: boolean;
}

export function replayOptions(command: Command): Command {
  return corpusOptions(command)
    .requiredOption('--work <dir>', "The shell suite's work folder, for its test runs", (path) => resolve(path))
    .option('--script <name>', `How the agent uses Pith: ${Object.keys(PITH_SCRIPTS).join(' or ')}`, 'pages')
    .option('--home <dir>', 'Keep the indexes here between runs')
    .option('--held-out <dir>', 'Serve each repository with weights fitted without it, as written by `fit`')
    .option('--transcripts', 'Put every call and reply in the log');
}

/** One checkout's tasks, with a Pith server on it. */
export interface Scene {
  corpus: Corpus;
  server: Connection;
  tasks: PreparedTask[];
}

/** What the replay suites share: the sandbox, the tasks, Pith's agent and the log. */
export class Stage {
  readonly sandbox: Sandbox;
  private readonly captures: Capture[];
  private prepared = 0;
  private played = 0;
  private toolList = 0;

  constructor(
    private readonly options: ReplayOptions,
    private readonly log: RunLog,
    private readonly countTokens: CountTokens,
  ) {
    this.sandbox = new Sandbox(options.home);
    this.captures = testCaptures(options);
  }

  /** Tasks without a gold function have no end, and are left out. Each gets the next of the captured test runs. */
  async open(corpus: Corpus): Promise<Scene> {
    this.configure(corpus);
    this.toolList ||= await this.defaultToolList(corpus);
    const server = await this.sandbox.servePith(corpus.folder);
    const checkout = new Checkout(corpus.folder);
    const tasks: PreparedTask[] = [];
    for (const task of corpus.tasks.filter(({ symbols }) => symbols.length > 0)) {
      const tests = this.captures[this.prepared++ % this.captures.length];
      const gold = await goldOf(server, checkout, task);
      tasks.push({ ...task, checkout, tests, gold, words: wordsOf(task.query, checkout) });
    }
    return { corpus, server, tasks };
  }

  /** Without `learning`, adaptation is off. */
  configure({ repo }: Corpus, learning?: Record<string, boolean>): void {
    const { heldOut } = this.options;
    this.sandbox.configure(stringify({ search: { weights: heldOut && heldOutFile(heldOut, repo) }, learning }));
  }

  pithAgent({ server }: Scene, { hasHooks }: { hasHooks: boolean }): Agent {
    const paths = statePaths(this.sandbox.env.PITH_HOME);
    return {
      toolList: this.toolList,
      runTests: (capture) => runWithPith(capture, this.sandbox),
      script: (assignment) => {
        const hooks = hasHooks ? { paths, session: `${process.pid}-${this.played}` } : undefined;
        return PITH_SCRIPTS[this.options.script](assignment, pithTools(server, assignment.checkout, hooks));
      },
    };
  }

  async play(tool: string, agent: Agent, { corpus, tasks }: Omit<Scene, 'server'>): Promise<void> {
    for (const task of tasks) {
      this.played++;
      const { metrics, turns } = await replay(task, agent, this.countTokens);
      const detail = this.options.transcripts ? turns : undefined;
      const { set, repo } = corpus;
      this.log.add({ set, tool, repo, group: kindOf(corpus, task), id: task.id, metrics, detail });
    }
  }

  /** With the lines that `pith setup` adds to the agent's instructions. */
  private async defaultToolList({ folder }: Corpus): Promise<number> {
    const server = await this.sandbox.connect(process.execPath, [PITH, 'serve'], folder);
    const tokens = await toolListTokens(server, this.countTokens);
    await server.client.close();
    return tokens + this.countTokens(INSTRUCTION_LINES.join('\n'));
  }
}
