// Fits the classifier's word weights to the tuning part, by logistic regression on top of the cues' own scores.
import { writeFileSync } from 'node:fs';
import { decide, type FittedWeights, MODE_AXES, scoresOf, shareOf } from '../../src/routing/classify.ts';
import { AXES, type Axis } from '../../src/routing/cues/cue.ts';
import { CUES, isStrong, type Reading, readEvidence } from '../../src/routing/evidence.ts';
import { MODE_PROFILES, TIERS } from '../../src/routing/modes.ts';
import { compareText, countBy } from '../../src/support/collections.ts';
import { readJsonLines } from '../support/run-log.ts';
import { type Case, TUNING } from './cases.ts';

type Example = Case & { reading: Reading };

const ROUNDS = 50;
const STEP = 0.3;
const DECAY = 0.6;
const MIN_USES = 2;
const FOLDS = 10;
const AXIS_OF_MODE = {
  bug_simple: 'fault',
  bug_complex: 'fault',
  architecture: 'design',
  implementation: 'build',
  unknown: 'other',
};

// The strong cues were written with these requests in view, so they settle nearly all of them and leave nothing to
// learn. Each request is also fitted without them, as a stand-in for new wording that they miss.
const WEAK_CUES = CUES.filter(({ weights }) => !isStrong(weights) && !weights.trivial && !weights.risky);

/** What each axis should say of a case. An axis that has no say in its mode is left out. */
function targetsOf({ mode, tier }: Case): Partial<Record<Axis, boolean>> {
  const step = TIERS.indexOf(tier) - TIERS.indexOf(MODE_PROFILES[mode].tier);
  return {
    ...Object.fromEntries(MODE_AXES.map((axis) => [axis, axis === AXIS_OF_MODE[mode]])),
    ...(AXIS_OF_MODE[mode] === 'fault' && { elusive: mode === 'bug_complex' }),
    ...(mode === 'implementation' && { trivial: step < 0 }),
    ...((mode === 'implementation' || mode === 'bug_simple') && { risky: step > 0 }),
  };
}

/** Full-batch AdaGrad, so the result does not depend on the order of the cases. */
function fit(cases: Example[]): FittedWeights {
  const examples = cases.flatMap((item) => [
    item,
    { ...item, reading: readEvidence(item.request, item.repository, WEAK_CUES) },
  ]);
  const uses = countBy(
    cases.flatMap(({ reading }) => reading.features),
    ({ key }) => key,
  );
  const keys = Object.keys(uses)
    .filter((key) => uses[key] >= MIN_USES)
    .sort(compareText);
  const zeros = (): Record<string, number[]> => Object.fromEntries(keys.map((key) => [key, AXES.map(() => 0)]));
  const [weights, squares] = [zeros(), zeros()];
  for (let round = 0; round < ROUNDS; round++) {
    const gradients = zeros();
    for (const example of examples) {
      const { features, featureShare } = example.reading;
      const [scores, targets] = [scoresOf(example.reading, weights), targetsOf(example)];
      const errors = AXES.map((axis) => (axis in targets ? shareOf(axis, scores) - Number(targets[axis]) : 0));
      for (const { key } of features) {
        for (const at of gradients[key]?.keys() ?? []) gradients[key][at] += errors[at] * featureShare;
      }
    }
    for (const key of keys) {
      for (const at of AXES.keys()) {
        const gradient = gradients[key][at] + DECAY * weights[key][at];
        squares[key][at] += gradient ** 2;
        weights[key][at] -= (STEP * gradient) / Math.sqrt(squares[key][at] + 1e-8);
      }
    }
  }
  return Object.fromEntries(keys.map((key) => [key, weights[key].map((weight) => Number(weight.toFixed(2)))]));
}

const examples = readJsonLines<Case>(TUNING).map((item) => ({
  ...item,
  reading: readEvidence(item.request, item.repository),
}));
if (process.argv.includes('--cross-validate')) {
  const misses = Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const weights = fit(examples.filter((_, at) => at % FOLDS !== fold));
    const held = examples.filter((_, at) => at % FOLDS === fold);
    return held.flatMap(({ request, mode, reading }) => {
      const got = decide(reading, weights).mode;
      return got === mode ? [] : [`${mode} as ${got}: ${JSON.stringify(request)}`];
    });
  });
  console.log([...misses.sort(), `${misses.length} of ${examples.length} modes missed in ${FOLDS} folds`].join('\n'));
} else {
  const rows = Object.entries(fit(examples)).map(([key, row]) => `  ${JSON.stringify(key)}: [${row?.join(', ')}]`);
  writeFileSync(new URL('../../src/routing/fitted-weights.json', import.meta.url), `{\n${rows.join(',\n')}\n}\n`);
}
