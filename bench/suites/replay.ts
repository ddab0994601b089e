import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { stringify } from 'smol-toml';
import { statePaths } from '../../src/config/paths.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { heldOutFile } from '../ranking/held-out.ts';
import { Checkout } from '../replay/checkout.ts';
import { codegraphAgent } from '../replay/codegraph-agent.ts';
import { compare } from '../replay/comparison.ts';
import { goldOf } from '../replay/gold.ts';
import { pithAgent } from '../replay/pith-agent.ts';
import { pithTools } from '../replay/pith-host.ts';
import { type Agent, kindOf, type PreparedTask, replay, toolListTokens } from '../replay/replay.ts';
import { ripgrepAgent } from '../replay/ripgrep-agent.ts';
import { wordsOf } from '../replay/task-words.ts';
import { runWithPith, runWithTail, testCaptures } from '../replay/test-run.ts';
import type { Capture } from '../shell/capture.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions } from '../support/corpus-options.ts';
import { CODEGRAPH_ENV, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  work: string;
  agents: string[];
  home?: string;
  heldOut?: string;
  codegraph?: string;
  transcripts?: boolean;
}

export const suite: Suite<Options> = {
  description: 'Simulate whole tasks with scripted agents, and bill their turns at cache prices.',
  options: (command) =>
    corpusOptions(command)
      .requiredOption('--work <dir>', "The shell suite's work folder, for its test runs", (path) => resolve(path))
      .addOption(new Option('--agents <names...>').choices(['ripgrep', 'pith', 'codegraph']).default(['ripgrep', 'pith']))
      .option('--codegraph <program>', "The path of codegraph's command", (path) => resolve(path))
      .option('--home <dir>', 'Keep the indexes here between runs')
      .option('--held-out <dir>', 'Serve each repository with weights fitted without it, as written by `fit`')
      .option('--transcripts', 'Put every call and reply in the log'),
  async run(options, log) {
    const sandbox = new Sandbox(options.home);
    const countTokens = await tokenCounter();
    const captures = testCaptures(options);
    let played = 0;
    for (const corpus of chosenCorpora(options)) {
      const wanted = corpus.tasks.filter(({ symbols }) => symbols.length > 0);
      if (wanted.length === 0) continue;
      sandbox.configure(stringify({ search: { weights: options.heldOut && heldOutFile(options.heldOut, corpus.repo) } }));
      const server = await sandbox.servePith(corpus.folder);
      const checkout = new Checkout(corpus.folder);
      const tasks: (PreparedTask & { capture: Capture })[] = [];
      for (const task of wanted) {
        const capture = captures[played++ % captures.length];
        tasks.push({ ...task, checkout, capture, gold: await goldOf(server, checkout, task), words: wordsOf(task.query, checkout) });
      }
      const play = async (tool: string, agentFor: (task: (typeof tasks)[number]) => Agent): Promise<void> => {
        for (const task of tasks) {
          const { metrics, turns } = await replay(task, agentFor(task), countTokens);
          const detail = options.transcripts ? turns : undefined;
          log.add({ set: corpus.set, tool, repo: corpus.repo, group: kindOf(corpus, task), id: task.id, metrics, detail });
        }
      };
      if (options.agents.includes('ripgrep')) {
        await play('ripgrep', ({ capture }) => ({ script: ripgrepAgent, toolList: 0, runTests: () => runWithTail(capture) }));
      }
      if (options.agents.includes('pith')) {
        const toolList = await toolListTokens(server, /^(search_source|pack_context|read_source|inspect_symbol|get_impact_slice|get_repo_map)$/, countTokens);
        await play('pith', ({ capture }) => ({
          script: (assignment) => pithAgent(assignment, pithTools(server, checkout)),
          toolList,
          runTests: () => runWithPith(capture, sandbox),
        }));
      }
      await server.client.close();
      if (options.codegraph && options.agents.includes('codegraph')) {
        const cwd = sandbox.copyOf(corpus.folder);
        rmSync(`${cwd}/.git`, { recursive: true, force: true });
        execFileSync(options.codegraph, ['init', '-y'], { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV }, stdio: 'ignore' });
        const peer = await sandbox.connect(options.codegraph, ['serve', '--mcp'], cwd, CODEGRAPH_ENV);
        const toolList = await toolListTokens(peer, /./, countTokens);
        await play('codegraph', ({ capture }) => ({
          script: (assignment) => codegraphAgent(assignment, peer),
          toolList,
          runTests: () => runWithTail(capture),
        }));
        await peer.client.close();
        rmSync(cwd, { recursive: true });
      }
    }
    console.log(compare(log.records, 'ripgrep'));
  },
};
