import { readFileSync } from 'node:fs';
import { rankTools } from '../../src/operations/discovery/tool-ranking.ts';
import { OPERATIONS } from '../../src/operations/registry.ts';
import type { Suite } from '../support/suite.ts';

/** By part, then by the right tool. The requests are model-written and model-labelled. */
type Requests = Record<string, Record<string, string[]>>;

export const suite: Suite<{ misses?: boolean }> = {
  description: 'How often search_tools ranks the right tool first, with every tool set on.',
  options: (command) => command.option('--misses', 'Print each miss'),
  async run({ misses }, log) {
    const requests: Requests = JSON.parse(readFileSync(new URL('../data/tool-requests.json', import.meta.url), 'utf8'));
    for (const [part, byTool] of Object.entries(requests)) {
      for (const [tool, sentences] of Object.entries(byTool)) {
        for (const sentence of sentences) {
          const names = rankTools(OPERATIONS, sentence).map(({ operation }) => operation.name);
          const metrics = { first: +(names[0] === tool), in_top_3: +names.slice(0, 3).includes(tool) };
          log.add({ set: `tool requests, ${part}`, tool: 'pith', metrics });
          if (misses && !metrics.first) console.log(`${part}: "${sentence}" gave ${names[0]}, not ${tool}`);
        }
      }
    }
  },
};
