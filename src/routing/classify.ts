import { sum } from '../support/collections.ts';
import { AXES, type Axis } from './cues/cue.ts';
import { type Reading, type RepositorySignals, readEvidence, type Scores } from './evidence.ts';
import FITTED from './fitted-weights.json';
import { MODE_PROFILES, type Mode, TIERS, type Tier } from './modes.ts';

export interface Classification {
  mode: Mode;
  tier: Tier;
  /** From 0 to 1: the mode's share of the evidence. */
  confidence: number;
  reasons: string[];
}

/** For each feature, a weight on each of `AXES`. */
export type FittedWeights = Record<string, number[] | undefined>;

export const MODE_AXES = ['fault', 'design', 'build', 'other'] as const;
const MODE_OF_AXIS = {
  fault: 'bug_simple',
  design: 'architecture',
  build: 'implementation',
  other: 'unknown',
} as const;

// In a short request a close call goes to the complex mode: too weak a model costs more than too strong a one.
const COMPLEX_FROM = -0.8;
const MIN_SHARE_WITHOUT_CUES = 0.6;
const MAX_CUE_REASONS = 5;
const MAX_WORD_REASONS = 3;
const TELLING_WEIGHT = 0.3;

export function classify(request: string, repository?: RepositorySignals): Classification {
  return decide(readEvidence(request, repository), FITTED);
}

export function scoresOf({ scores, features, featureShare }: Reading, fitted: FittedWeights): Scores {
  const added = (at: number): number => featureShare * sum(features.map(({ key }) => fitted[key]?.[at] ?? 0));
  return Object.fromEntries(AXES.map((axis, at) => [axis, scores[axis] + added(at)])) as Scores;
}

/** Among the modes, an axis's share of the evidence. For the other axes, the share for rather than against. */
export function shareOf(axis: Axis, scores: Scores): number {
  const rivals = axis in MODE_OF_AXIS ? MODE_AXES.map((rival) => scores[rival]) : [scores[axis], 0];
  return 1 / sum(rivals.map((score) => Math.exp(score - scores[axis])));
}

export function decide(reading: Reading, fitted: FittedWeights): Classification {
  const scores = scoresOf(reading, fitted);
  const [leader] = MODE_AXES.toSorted((a, b) => scores[b] - scores[a]);
  const winner = reading.evidence.length || shareOf(leader, scores) >= MIN_SHARE_WITHOUT_CUES ? leader : 'other';
  const isComplex = winner === 'fault' && scores.elusive > (reading.isLong ? 0 : COMPLEX_FROM);
  const mode = isComplex ? 'bug_complex' : MODE_OF_AXIS[winner];
  const isRisky = scores.risky > 0 && (mode === 'bug_simple' || mode === 'implementation');
  const isTrivial = scores.trivial > 0 && mode === 'implementation' && !reading.isLong;
  // A long report is rarely a one-line fix.
  const isLongReport = reading.isLong && mode === 'bug_simple';
  const step = Number(isRisky || isLongReport) - Number(isTrivial);

  const holding = { [winner]: true, elusive: isComplex, risky: isRisky, trivial: isTrivial };
  const reasons = reasonsFor(
    AXES.filter((axis) => holding[axis]),
    reading,
    fitted,
  );
  if (isLongReport) reasons.push('is a long report');
  if (reasons.length === 0) reasons.push('has no telling word, so its length and form decided');
  const elusiveShare = shareOf('elusive', scores);
  const confidence =
    shareOf(winner, scores) * (winner === 'fault' ? Math.max(0.5, isComplex ? elusiveShare : 1 - elusiveShare) : 1);
  return {
    mode,
    tier: TIERS[TIERS.indexOf(MODE_PROFILES[mode].tier) + step],
    confidence: Math.min(0.99, Number(confidence.toFixed(2))),
    reasons,
  };
}

/** The cues and the words that weighed most on the axes that decided. */
function reasonsFor(axes: Axis[], { evidence, features }: Reading, fitted: FittedWeights): string[] {
  const fittedWeight = (key = ''): number => sum(axes.map((axis) => fitted[key]?.[AXES.indexOf(axis)] ?? 0));
  const heaviest = <Item>(items: Item[], weightOf: (item: Item) => number, count: number): Item[] =>
    items
      .filter((item) => weightOf(item) >= TELLING_WEIGHT)
      .sort((a, b) => weightOf(b) - weightOf(a))
      .slice(0, count);
  const cues = heaviest(
    evidence.filter(({ weights }) => axes.some((axis) => (weights[axis] ?? 0) > 0)),
    ({ weights, key }) => sum(axes.map((axis) => weights[axis] ?? 0)) + fittedWeight(key),
    MAX_CUE_REASONS,
  );
  const words = heaviest(
    features,
    ({ key, words = '' }) => (/[a-z]{4}|\p{sc=Han}/u.test(words) ? fittedWeight(key) : 0),
    MAX_WORD_REASONS,
  );
  const wording = words.length ? [`uses typical words (${words.map(({ words }) => `"${words}"`).join(', ')})`] : [];
  return [...cues.map(({ reason }) => reason), ...wording];
}
