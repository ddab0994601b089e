import { QUERY_SHAPES } from '../../src/search/query.ts';
import { SIGNAL_NAMES, SIGNALS, type SignalName } from '../../src/search/ranking/signals.ts';
import type { Weights } from '../../src/search/ranking/weights.ts';
import { sum } from '../../src/support/collections.ts';
import type { Example } from './examples.ts';

/** Where a weight rests when the data has nothing to say, as for stack frames in a short query. */
const PRIOR: Partial<Record<SignalName, number>> = {
  text: 4,
  exact_name: 10,
  written_name: 10,
  verbatim: 8,
  frame: 2,
  file_frame: 1,
  file_spelled: 1,
  generated: -2,
  test: -5,
  example: -3,
  docs: -3,
  vendored: -3,
  data: -3,
};
/** A match may never count against a hit; only these may take either sign. */
const FREE = new Set<SignalName>([
  'callable',
  'constructs',
  'type',
  'has_doc',
  'private',
  'size',
  'file_size',
  'depth',
  'file_lead',
  'file_renown',
  'file_name_early',
]);
const NEVER_POSITIVE = new Set<SignalName>(['local', 'entry_file', 'header_file']);

const SET_WEIGHT = { locate: 1.5, concepts: 1, 'bug-reports': 1.3 };
const SYMBOL_LOSS = 0.7;
const PULL = { toPrior: 0.3, toOtherShapes: 0.7, conceptToSentence: 5 };
// Added to each likelihood, so that a hopeless query or a wrong label cannot drag the weights far.
const LABEL_NOISE = 0.01;
// How closely a file's points follow its best unit's.
const SHARPNESS = 3;
const STEPS = 160;

const [CONCEPT, SENTENCE] = [QUERY_SHAPES.indexOf('concept'), QUERY_SHAPES.indexOf('sentence')];

export function pointsOf({ columns, hits }: Example, weights: number[]): Float64Array {
  const points = new Float64Array(hits.length);
  columns.forEach((column, signal) => {
    const weight = weights[signal];
    if (weight) for (let slot = 0; slot < points.length; slot++) points[slot] += weight * column[slot];
  });
  return points;
}

/** Maximises the softmax likelihood of the gold files and symbols, by projected Adam. `without` names a group to drop. */
export function fitWeights(examples: Example[], without?: string): Weights {
  const table = (value: (name: SignalName) => number): number[][] =>
    SIGNAL_NAMES.map((name) => QUERY_SHAPES.map(() => value(name)));
  const weights = table((name) => (SIGNALS[name].group === without ? 0 : (PRIOR[name] ?? 0)));
  const [momentum, variance] = [table(() => 0), table(() => 0)];
  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map(penaltyGradient);
    for (const example of examples) addGradient(example, weights, gradient);
    const rate = 0.25 * (1 - step / (STEPS + 1));
    SIGNAL_NAMES.forEach((name, signal) => {
      if (SIGNALS[name].group === without) return;
      const isNegative = NEVER_POSITIVE.has(name) || SIGNALS[name].group === 'role';
      gradient[signal].forEach((slope, shape) => {
        momentum[signal][shape] += 0.15 * (slope - momentum[signal][shape]);
        variance[signal][shape] += Math.max(0.05, 1 / step) * (slope * slope - variance[signal][shape]);
        const moved =
          weights[signal][shape] - (rate * momentum[signal][shape]) / (Math.sqrt(variance[signal][shape]) + 0.05);
        weights[signal][shape] = FREE.has(name) ? moved : isNegative ? Math.min(0, moved) : Math.max(0, moved);
      });
    });
  }
  return Object.fromEntries(
    SIGNAL_NAMES.map((name, signal) => [name, weights[signal].map((weight) => Number(weight.toFixed(2)))]),
  );
}

function penaltyGradient(byShape: number[], signal: number): number[] {
  const name = SIGNAL_NAMES[signal];
  const mean = sum(byShape) / byShape.length;
  const gradient = byShape.map(
    (weight) => PULL.toPrior * (weight - (PRIOR[name] ?? 0)) + PULL.toOtherShapes * (weight - mean),
  );
  // Concept queries label files only, so their order within a file is borrowed from sentences.
  if (!/^(file_|folder|depth|entry_file|type|callable)/.test(name)) {
    const pull = PULL.conceptToSentence * (byShape[CONCEPT] - byShape[SENTENCE]);
    gradient[CONCEPT] += pull;
    gradient[SENTENCE] -= pull;
  }
  return gradient;
}

function addGradient(example: Example, weights: number[][], gradient: number[][]): void {
  const { columns, fileOf, isGoldFile, isGoldUnit, query, corpus } = example;
  const shares = QUERY_SHAPES.map((shape) => query.shape[shape]);
  const points = pointsOf(
    example,
    weights.map((byShape) => sum(byShape.map((weight, shape) => weight * shares[shape]))),
  );

  const top = new Float64Array(isGoldFile.length).fill(-Infinity);
  for (let slot = 0; slot < points.length; slot++) top[fileOf[slot]] = Math.max(top[fileOf[slot]], points[slot]);
  const pull = points.map((value, slot) => Math.exp(SHARPNESS * (value - top[fileOf[slot]])));
  const [pullSum, filePoints] = [new Float64Array(top.length), new Float64Array(top.length)];
  for (let slot = 0; slot < points.length; slot++) pullSum[fileOf[slot]] += pull[slot];
  for (let slot = 0; slot < points.length; slot++) {
    pull[slot] /= pullSum[fileOf[slot]];
    filePoints[fileOf[slot]] += pull[slot] * points[slot];
  }

  const byFile = softmaxSlopes(filePoints, isGoldFile);
  const slopes = softmaxSlopes(points, isGoldUnit).map((slope, slot) => {
    const file = fileOf[slot];
    return SYMBOL_LOSS * slope + byFile[file] * pull[slot] * (1 + SHARPNESS * (points[slot] - filePoints[file]));
  });
  columns.forEach((column, signal) => {
    let total = 0;
    for (let slot = 0; slot < column.length; slot++) total += slopes[slot] * column[slot];
    for (let shape = 0; shape < shares.length; shape++)
      gradient[signal][shape] += SET_WEIGHT[corpus.set] * shares[shape] * total;
  });
}

/** The slope of the loss by each item's points, where each gold item competes with the others that are not gold. */
function softmaxSlopes(points: Float64Array, isGold: boolean[]): Float64Array {
  const golds = isGold.flatMap((gold, at) => (gold ? [at] : []));
  const slopes = new Float64Array(points.length);
  if (golds.length === 0) return slopes;
  const top = Math.max(...points);
  const odds = points.map((value) => Math.exp(value - top));
  const rivals = odds.reduce((total, value, at) => (isGold[at] ? total : total + value), 0);
  let onRivals = 0;
  for (const at of golds) {
    const likelihood = odds[at] / (odds[at] + rivals);
    const weight = likelihood / (likelihood + LABEL_NOISE) / golds.length;
    slopes[at] = -weight * (1 - likelihood);
    onRivals += weight / (odds[at] + rivals);
  }
  return slopes.map((slope, at) => (isGold[at] ? slope : odds[at] * onRivals));
}
