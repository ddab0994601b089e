import { resolve } from 'node:path';
import { tokenCounter } from '../../src/tokens/count.ts';
import { codegraphAgent, serveCodegraph } from '../replay/codegraph-agent.ts';
import { compare } from '../replay/comparison.ts';
import { type Agent, toolListTokens } from '../replay/replay.ts';
import { ripgrepAgent } from '../replay/ripgrep-agent.ts';
import { type ReplayOptions, replayOptions, Stage } from '../replay/stage.ts';
import { runWithTail } from '../replay/test-run.ts';
import { chosenCorpora } from '../support/corpus-options.ts';
import type { Suite } from '../support/suite.ts';

export const suite: Suite<ReplayOptions & { codegraph?: string }> = {
  description: 'Simulate whole tasks with scripted agents, and bill their turns at cache prices.',
  options: (command) =>
    replayOptions(command).option('--codegraph <program>', "The path of codegraph's command", (path) => resolve(path)),
  async run(options, log) {
    const countTokens = await tokenCounter();
    const stage = new Stage(options, log, countTokens);
    for (const corpus of chosenCorpora(options).filter(({ tasks }) => tasks.some(({ symbols }) => symbols.length))) {
      const scene = await stage.open(corpus);
      await stage.play('ripgrep', { script: ripgrepAgent, toolList: 0, runTests: runWithTail }, scene);
      await stage.play('pith', stage.pithAgent(scene, { hasHooks: false }), scene);
      await scene.server.client.close();
      if (!options.codegraph) continue;
      const peer = await serveCodegraph(options.codegraph, stage.sandbox, corpus.folder);
      const agent: Agent = {
        script: (assignment) => codegraphAgent(assignment, peer),
        toolList: await toolListTokens(peer, countTokens),
        runTests: runWithTail,
      };
      await stage.play('codegraph', agent, scene);
      await peer.client.close();
    }
    console.log(compare(log.records, 'ripgrep'));
  },
};
