import { mkdirSync, writeFileSync } from 'node:fs';
import { SIGNALS } from '../../src/search/ranking/signals.ts';
import { repeatPenalties, type Weights, weightsFor } from '../../src/search/ranking/weights.ts';
import { groupBy } from '../../src/support/collections.ts';
import { type Example, measureExamples } from '../ranking/examples.ts';
import { heldOutFile } from '../ranking/held-out.ts';
import { fitWeights, pointsOf } from '../ranking/trainer.ts';
import { type CorpusOptions, chosenCorpora, corpusOptions, taskMeasurement } from '../support/corpus-options.ts';
import { Sandbox } from '../support/sandbox.ts';
import { scoreHits } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options extends CorpusOptions {
  home?: string;
  write?: string;
  heldOut?: string;
  ablate?: boolean;
}

const FOLDS = 5;

export const suite: Suite<Options> = {
  description: "Fit the ranker's weights, and score them on repositories left out of the fit.",
  options: (command) =>
    corpusOptions(command)
      .option('--home <dir>', 'Keep the indexes here between runs; its config.toml is replaced')
      .option('--write <file>', 'Write the weights fitted on everything')
      .option('--held-out <dir>', 'Write, for each repository, weights fitted without it')
      .option('--ablate', 'Also fit without each group of signals'),
  async run(options, log) {
    const examples = await measureExamples(chosenCorpora(options), new Sandbox(options.home).env.PITH_HOME);
    if (options.write) save(options.write, fitWeights(examples));
    if (options.heldOut) mkdirSync(options.heldOut, { recursive: true });
    const foldOf = dealFolds(examples);
    const groups = options.ablate ? new Set(Object.values(SIGNALS).map(({ group }) => group)) : [];
    for (const without of [undefined, ...groups]) {
      for (const [fold, tested] of groupBy(examples, foldOf)) {
        const weights = fitWeights(
          examples.filter((example) => foldOf(example) !== fold),
          without,
        );
        for (const example of tested) {
          if (options.heldOut && !without) save(heldOutFile(options.heldOut, example.corpus.repo), weights);
          log.add(
            taskMeasurement(
              example.corpus,
              example.task,
              without ? `without ${without}` : 'held out',
              score(example, weights),
            ),
          );
        }
      }
    }
  },
};

/** Deals whole repositories to folds, set by set and largest first, so that every fold has some of each set. */
function dealFolds(examples: Example[]): (example: Example) => number {
  const folds = new Map<string, number>();
  for (const ofSet of groupBy(examples, ({ corpus }) => corpus.set).values()) {
    for (const [repo] of [...groupBy(ofSet, ({ corpus }) => corpus.repo)].sort((a, b) => b[1].length - a[1].length)) {
      if (!folds.has(repo)) folds.set(repo, folds.size % FOLDS);
    }
  }
  return ({ corpus }) => folds.get(corpus.repo) as number;
}

function score(example: Example, weights: Weights): Record<string, number> {
  const points = pointsOf(example, weightsFor(example.query, weights));
  const final = repeatPenalties(example.query, points, example.fileOf).map((penalty, slot) => points[slot] - penalty);
  const best = [...final.keys()].sort((a, b) => final[b] - final[a]).slice(0, 10);
  return scoreHits(
    best.map((slot) => example.hits[slot]),
    example.task,
  );
}

function save(file: string, weights: Weights): void {
  const lines = Object.entries(weights).map(([name, byShape]) => `  "${name}": [${byShape?.join(', ')}]`);
  writeFileSync(file, `{\n${lines.join(',\n')}\n}\n`);
}
