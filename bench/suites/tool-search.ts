import { rankTools } from '../../src/operations/discovery/tool-ranking.ts';
import { OPERATIONS } from '../../src/operations/registry.ts';
// Model-written and model-labelled, after the ranking was fixed. Do not tune on them or copy them to the examples.
import requests from '../data/tool-requests.json';
import type { Suite } from '../support/suite.ts';

export const suite: Suite<{ misses?: boolean }> = {
  description: 'How often search_tools ranks the right tool first, with every tool set on.',
  options: (command) => command.option('--misses', 'Print each miss'),
  async run({ misses }, log) {
    for (const [tool, sentences] of Object.entries(requests)) {
      for (const sentence of sentences) {
        const names = rankTools(OPERATIONS, sentence).map(({ operation }) => operation.name);
        const metrics = { first: +(names[0] === tool), in_top_3: +names.slice(0, 3).includes(tool) };
        log.add({ set: 'tool requests', tool: 'pith', metrics });
        if (misses && !metrics.first) console.log(`"${sentence}" gave ${names[0]}, not ${tool}`);
      }
    }
  },
};
