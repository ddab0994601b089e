import { QUERY_SHAPES, type Query } from '../query.ts';
import { SIGNAL_NAMES } from './signals.ts';

/** For each signal, its weight for each of `QUERY_SHAPES`. */
export type Weights = Record<string, number[] | undefined>;

// What each further hit from one file gives up, by shape: a concept is best answered by several files.
const REPEAT_PENALTY = [3, 3, 0.7, 2];

function blend(byShape: number[] | undefined, { shape }: Pick<Query, 'shape'>): number {
  return QUERY_SHAPES.reduce((total, name, index) => total + shape[name] * (byShape?.[index] ?? 0), 0);
}

/** In the order of `SIGNAL_NAMES`. */
export function weightsFor(query: Pick<Query, 'shape'>, weights: Weights): number[] {
  return SIGNAL_NAMES.map((name) => blend(weights[name], query));
}

/** What each candidate loses for following others from its file. */
export function repeatPenalties(
  query: Pick<Query, 'shape'>,
  points: ArrayLike<number>,
  files: ArrayLike<number>,
): number[] {
  const penalty = blend(REPEAT_PENALTY, query);
  const penalties = new Array<number>(points.length);
  const seen = new Map<number, number>();
  for (const slot of [...penalties.keys()].sort((a, b) => points[b] - points[a] || a - b)) {
    const before = seen.get(files[slot]) ?? 0;
    penalties[slot] = penalty * Math.log1p(before);
    seen.set(files[slot], before + 1);
  }
  return penalties;
}
