import { statePaths } from '../../src/config/paths.ts';
import { Engine } from '../../src/operations/engine.ts';
import { parseQuery, type Query } from '../../src/search/query.ts';
import { measureSignals } from '../../src/search/ranking/signals.ts';
import { surveyOf } from '../../src/search/ranking/survey.ts';
import { pathFilter } from '../../src/workspace/path-filter.ts';
import type { Corpus, Task } from '../support/evals.ts';
import { isGold, type ScoredHit } from '../support/scoring.ts';

/** One query's candidates, measured, with the answers. */
export interface Example {
  corpus: Corpus;
  task: Task;
  query: Query;
  /** One a signal. */
  columns: Float32Array[];
  hits: ScoredHit[];
  /** By candidate: its file, numbered from 0 within this example. */
  fileOf: number[];
  isGoldFile: boolean[];
  isGoldUnit: boolean[];
}

export async function measureExamples(corpora: Corpus[], home: string): Promise<Example[]> {
  const examples: Example[] = [];
  for (const corpus of corpora) {
    const engine = new Engine({ longLived: false, paths: statePaths(home) });
    const config = engine.configFile.current();
    const index = engine.indexOf(engine.repositories(corpus.folder, config).find());
    await index.update({ config });
    const snapshot = index.snapshot();
    const filter = corpus.scope ? pathFilter(corpus.folder, corpus.scope) : undefined;
    for (const task of corpus.tasks) {
      const query = parseQuery(task.query);
      const survey = surveyOf(snapshot, query, { filter });
      const hits = survey.candidates.map(({ unit, file }) => ({
        path: file.path,
        symbol: snapshot.nameOf(unit) || null,
      }));
      const paths = [...new Set(hits.map(({ path }) => path))];
      examples.push({
        corpus,
        task,
        query,
        columns: measureSignals(survey),
        hits,
        fileOf: hits.map(({ path }) => paths.indexOf(path)),
        isGoldFile: paths.map((path) => task.files.includes(path)),
        isGoldUnit: hits.map((hit) => task.symbols.some((gold) => isGold(hit, gold))),
      });
    }
    engine.close();
  }
  return examples;
}
