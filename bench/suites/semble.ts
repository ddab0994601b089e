import { execFileSync } from 'node:child_process';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tokenCounter } from '../../src/tokens/count.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions, taskMeasurement } from '../support/corpus-options.ts';
import { Sandbox } from '../support/sandbox.ts';
import { scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  python: string;
  model?: string;
  limit: number;
}

interface Answer {
  chunks: { path: string; text: string }[];
  ms: number;
}

const DRIVER = fileURLToPath(new URL('../support/semble_search.py', import.meta.url));

export const suite: Suite<Options> = {
  description: "Score Semble with Pith's scorer. Its hits are chunks, not symbols, so only files are scored.",
  options: (command) =>
    corpusOptions(command)
      .requiredOption('--python <program>', 'A Python in which "pip install semble" has been run')
      .option('--model <model>', "A hub name or an absolute folder; default: Semble's own")
      .option('--limit <count>', 'Hits for each query', Number, 10),
  async run(options, log) {
    const { python, model, limit } = options;
    const hub = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('HF_')));
    const env = { ...hub, ...new Sandbox().env, HF_HUB_DISABLE_TELEMETRY: '1' };
    const countTokens = await tokenCounter();
    for (const corpus of chosenCorpora(options)) {
      const { folder, scope = '', tasks } = corpus;
      const request = { folder: join(folder, scope), model, top_k: limit, queries: tasks.map(({ query }) => query) };
      const output = execFileSync(python, [DRIVER], {
        input: JSON.stringify(request),
        env,
        encoding: 'utf8',
        maxBuffer: Infinity,
      });
      for (const [at, { chunks, ms }] of (JSON.parse(output) as Answer[]).entries()) {
        const hits = chunks.map(({ path }) => ({ path: posix.join(scope, path), symbol: null }));
        const scores = scoreHits(hits, { ...tasks[at], symbols: [] });
        const tokens = countTokens(chunks.map(({ path, text }) => `${path}\n${text}`).join('\n'));
        log.add(taskMeasurement(corpus, tasks[at], 'semble', { ...scores, tokens, search_ms: ms }));
      }
    }
  },
};
