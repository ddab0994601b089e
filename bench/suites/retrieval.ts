import { resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { tokenCounter } from '../../src/tokens/count.ts';
import { heldOutFile } from '../ranking/held-out.ts';
import { Checkout } from '../replay/checkout.ts';
import { Seen } from '../replay/episode.ts';
import { goldOf, HEAD_LINES, hasSeen } from '../replay/gold.ts';
import { linesIn } from '../replay/pith-host.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions, taskMeasurement } from '../support/corpus-options.ts';
import { Sandbox } from '../support/sandbox.ts';
import { type ScoredHit, scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  home?: string;
  heldOut?: string;
  model?: string;
  rerank: boolean;
}

export const suite: Suite<Options> = {
  description: 'Score search_source and pack_context, with default arguments, on queries with known answers.',
  options: (command) =>
    corpusOptions(command)
      .option('--home <dir>', 'Keep the indexes here between runs; its config.toml is replaced')
      .option('--held-out <dir>', 'Serve each repository with weights fitted without it, as written by `fit`')
      .option('--model <folder>', 'Also score hybrid search with this local embedding model')
      .option('--no-rerank', 'Score the first pass alone'),
  async run(options, log) {
    const { home, heldOut, model, rerank } = options;
    const sandbox = new Sandbox(home);
    const countTokens = await tokenCounter();
    for (const corpus of chosenCorpora(options)) {
      const search = { rerank, weights: heldOut && heldOutFile(heldOut, corpus.repo) };
      sandbox.configure(stringify({ search, embeddings: model && { local: { model: resolve(model) } } }));
      const connection = await sandbox.servePith(corpus.folder);
      const { call, client } = connection;
      const checkout = new Checkout(corpus.folder);
      if (model) await call('reindex', { index_embeddings: true });
      for (const task of corpus.tasks) {
        for (const mode of model ? ['keyword', 'hybrid'] : ['keyword']) {
          const args = { query: task.query, path: corpus.scope, mode };
          const { text, data, ms } = await call<{ hits: ScoredHit[] }>('search_source', args);
          const metrics: Record<string, number> = {
            ...scoreHits(data.hits, task),
            tokens: countTokens(text),
            reply_ms: ms,
          };
          if (corpus.set === 'locate') {
            const pack = await call('pack_context', args);
            const seen = new Seen();
            seen.add(linesIn(pack.text, checkout));
            metrics.one_call = +hasSeen(await goldOf(connection, checkout, task), seen, HEAD_LINES);
            metrics.pack_tokens = countTokens(pack.text);
            metrics.pack_ms = pack.ms;
          }
          log.add(taskMeasurement(corpus, task, `pith ${mode}`, metrics));
        }
      }
      await client.close();
    }
  },
};
