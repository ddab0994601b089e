import type { Snapshot } from '../../index/snapshot.ts';
import { memoized } from '../../support/collections.ts';
import { pathsOf } from './paths.ts';

/** What ranking knows of a snapshot before any query. */
export const statisticsOf = memoized((snapshot: Snapshot) => {
  const { files, columns, unitCount } = snapshot;
  const paths = pathsOf(snapshot);
  const fileWords = new Float64Array(files.length);
  let [totalWords, sourceUnits] = [0, 0];
  for (const { id, firstUnit, content } of files) {
    fileWords[id] = sumOfRange(columns.words, firstUnit, firstUnit + content.unitCount);
    totalWords += fileWords[id];
    sourceUnits += paths.isSource[id] * content.unitCount;
  }
  return {
    paths,
    isSource: paths.isSource,
    fileWords,
    sourceUnits,
    meanFileWords: Math.max(1, totalWords) / files.length,
    meanUnitWords: Math.max(1, totalWords) / unitCount,
  };
});

export type Statistics = ReturnType<typeof statisticsOf>;

function sumOfRange(values: Uint16Array, start: number, end: number): number {
  let total = 0;
  for (let at = start; at < end; at++) total += values[at];
  return total;
}

/** BM25's inverse document frequency. */
export function rarity(holders: number, population: number): number {
  return Math.log(1 + (Math.max(0, population - holders) + 0.5) / (holders + 0.5));
}
