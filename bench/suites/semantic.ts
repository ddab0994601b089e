import { statePaths } from '../../src/config/paths.ts';
import { commandIdentity } from '../../src/governance/identity.ts';
import { Call } from '../../src/operations/call.ts';
import { indexEmbeddings } from '../../src/operations/embeddings/indexing.ts';
import { similarities } from '../../src/operations/embeddings/similarities.ts';
import { Engine } from '../../src/operations/engine.ts';
import { findOperation } from '../../src/operations/registry.ts';
import { pathFilter } from '../../src/workspace/path-filter.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions, taskMeasurement } from '../support/corpus-options.ts';
import { useLocalModel } from '../support/local-model.ts';
import { Sandbox } from '../support/sandbox.ts';
import { scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  models: string[];
  home?: string;
}

const HITS = 10;

export const suite: Suite<Options> = {
  description: 'Compare local embedding models by cosine alone, with none of the signals of the ranker.',
  options: (command) =>
    corpusOptions(command)
      .requiredOption('--models <models...>', 'Hub names or absolute folders')
      .option('--home <dir>', 'Keep the indexes here between runs; its config.toml is replaced'),
  async run(options, log) {
    const sandbox = new Sandbox(options.home);
    for (const model of options.models) {
      useLocalModel(sandbox, model);
      const engine = new Engine({ longLived: false, paths: statePaths(sandbox.env.PITH_HOME) });
      for (const corpus of chosenCorpora(options)) {
        const session = {
          surface: 'cli',
          identity: commandIdentity(),
          folder: corpus.folder,
          format: 'text',
          toolsets: new Set<never>(),
        } as const;
        const call = new Call(engine, session, engine.configFile.current(), findOperation('reindex'), {});
        const opened = await call.open(undefined);
        await indexEmbeddings(call, opened, { index_embeddings: true });
        const { snapshot } = opened;
        const isInScope = corpus.scope ? pathFilter(corpus.folder, corpus.scope) : undefined;
        const units = [...snapshot.fileOfUnit.keys()].filter((unit) => isInScope?.(snapshot.fileOf(unit).path) ?? true);
        for (const task of corpus.tasks) {
          const start = performance.now();
          const result = await similarities(call, opened, task.query);
          const similarities_ms = performance.now() - start;
          if (result.status !== 'ready') throw new Error(result.message);
          const hits = units
            .toSorted((a, b) => result.scores[b] - result.scores[a])
            .slice(0, HITS)
            .map((unit) => ({ path: snapshot.fileOf(unit).path, symbol: snapshot.nameOf(unit) || null }));
          log.add(taskMeasurement(corpus, task, model, { ...scoreHits(hits, task), similarities_ms }));
        }
      }
      engine.close();
    }
  },
};
