import type { Snapshot } from '../../index/snapshot.ts';
import { memoized } from '../../support/collections.ts';

/**
 * The arrays by unit that each query of a snapshot fills anew. Fresh memory of this size would cost more than the
 * scoring, and would set off a full garbage collection every few queries.
 */
export const buffersOf = memoized(({ unitCount }: Snapshot) => ({
  scores: new Float32Array(unitCount),
  titleScores: new Float32Array(unitCount),
  bestForm: new Float32Array(unitCount),
  rough: new Float32Array(unitCount),
  slotOf: new Int16Array(unitCount),
}));
