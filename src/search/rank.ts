import { CODE, COMMENT, countIn, DOC, definitionKey, NAME, OWNER, SIGNATURE } from '../index/marks.ts';
import { SECTION_KIND } from '../index/segment.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { Vocabulary } from '../index/words.ts';
import { appendTo, memoized, sum } from '../support/collections.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { roleOf } from './file-roles.ts';
import type { Query } from './query.ts';

export interface RankedUnit {
  unit: number;
  file: IndexedFile;
  score: number;
}

export interface Ranking {
  /** Best first. */
  hits: RankedUnit[];
  /** How many units matched at all. */
  total: number;
}

export interface RankOptions {
  limit: number;
  filter?: PathFilter;
}

const K1 = 1.2;
const B = 0.6;
const FILE_SHARE = 0.3;
const PATH_SHARE = 0.4;
const NOT_SOURCE_FACTOR = 0.55;
const SECTION_FACTOR = 0.8;
const EXACT_NAME_FACTOR = 2;

const statisticsOf = memoized((snapshot: Snapshot) => {
  const fileWords = new Float64Array(snapshot.files.length);
  snapshot.columns.words.forEach((words, unit) => {
    fileWords[snapshot.fileOfUnit[unit]] += words;
  });
  const vocabulary = new Vocabulary();
  const filesByPathTerm = new Map<string, number[]>();
  for (const { id, path } of snapshot.files) {
    const terms = new Set<string>();
    vocabulary.scan(path, 0, path.length, (term) => terms.add(vocabulary.terms[term]));
    for (const term of terms) appendTo(filesByPathTerm, term, id);
  }
  const isSource = snapshot.files.map(({ path }) => roleOf(path) === 'source');
  return { fileWords, totalWords: sum(fileWords), filesByPathTerm, isSource };
});

export function rarity(holders: number, population: number): number {
  return Math.log(1 + (population - holders + 0.5) / (holders + 0.5));
}

/** The one ranker: the units that best answer a query. */
export function rank(snapshot: Snapshot, query: Query, { limit, filter }: RankOptions): Ranking {
  const { columns, fileOfUnit, files, unitCount } = snapshot;
  const { fileWords, totalWords, filesByPathTerm, isSource } = statisticsOf(snapshot);
  const unitScores = new Float64Array(unitCount);
  const fileScores = new Float64Array(files.length);
  for (const { term, weight } of query.terms) {
    const { units, marks } = snapshot.postings(term);
    const unitRarity = weight * rarity(units.length, unitCount);
    const fileCounts = new Map<number, number>();
    units.forEach((unit, at) => {
      const mark = marks[at];
      const text = countIn(mark, CODE) + countIn(mark, COMMENT) + 1.5 * countIn(mark, DOC);
      const declared = 3 * countIn(mark, NAME) + countIn(mark, OWNER) + 0.5 * countIn(mark, SIGNATURE);
      const count = declared + text / (1 - B + (B * columns.words[unit] * unitCount) / totalWords);
      unitScores[unit] += (unitRarity * count) / (count + K1);
      fileCounts.set(fileOfUnit[unit], (fileCounts.get(fileOfUnit[unit]) ?? 0) + text);
    });
    const fileRarity = weight * rarity(fileCounts.size, files.length);
    for (const [file, count] of fileCounts) {
      const damping = K1 * (1 - B + (B * fileWords[file] * files.length) / totalWords);
      fileScores[file] += (FILE_SHARE * fileRarity * count) / (count + damping);
    }
    const named = filesByPathTerm.get(term) ?? [];
    for (const file of named) {
      fileScores[file] += PATH_SHARE * weight * rarity(named.length, files.length);
      if (files[file].content.unitCount) unitScores[files[file].firstUnit] += Number.EPSILON;
    }
  }
  const exact = new Set(query.name ? snapshot.postings(definitionKey(query.name)).units : []);
  const hits: RankedUnit[] = [];
  for (const file of files) {
    if (filter && !filter(file.path)) continue;
    for (let unit = file.firstUnit; unit < file.firstUnit + file.content.unitCount; unit++) {
      if (!unitScores[unit] && !exact.has(unit)) continue;
      let score = (unitScores[unit] + fileScores[file.id]) * (isSource[file.id] ? 1 : NOT_SOURCE_FACTOR);
      if (columns.kind[unit] === SECTION_KIND) score *= SECTION_FACTOR;
      hits.push({ unit, file, score: exact.has(unit) ? (score + 1) * EXACT_NAME_FACTOR : score });
    }
  }
  return { total: hits.length, hits: hits.sort((a, b) => b.score - a.score || a.unit - b.unit).slice(0, limit) };
}
