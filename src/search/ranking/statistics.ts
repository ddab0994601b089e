import { LRUCache } from 'lru-cache';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { Vocabulary } from '../../index/words.ts';
import { appendTo, memoized, sum } from '../../support/collections.ts';
import { type FileRole, roleOf } from '../file-roles.ts';
import { withoutExtension } from '../language/clues.ts';

export interface PathFacts {
  role: FileRole;
  /** The path without its extension; for `a/index.ts` and the like, the folder's. */
  module: string;
  /** The last part of `module`. */
  stem: string;
  stemTerms: string[];
  folderTerms: string[];
  /** Named `index`, `__init__`, `mod` or the like. */
  isFolderEntry: boolean;
  depth: number;
}

const FOLDER_ENTRY = /\/(index|__init__|mod|init)$/;
// Paths outlive snapshots, so an edit does not pay for them again.
const pathCache = new LRUCache<string, PathFacts>({ max: 200_000 });
const vocabulary = new Vocabulary();

export function termsIn(text: string): string[] {
  const terms = new Set<string>();
  vocabulary.scan(text, 0, text.length, (term) => terms.add(vocabulary.terms[term]));
  return [...terms];
}

function pathFacts(path: string): PathFacts {
  let facts = pathCache.get(path);
  if (!facts) {
    const bare = withoutExtension(path);
    const module = bare.replace(FOLDER_ENTRY, '');
    const cut = module.lastIndexOf('/') + 1;
    const stem = module.slice(cut);
    facts = {
      role: roleOf(path),
      module,
      stem,
      stemTerms: termsIn(stem),
      folderTerms: termsIn(module.slice(0, cut)),
      isFolderEntry: module !== bare,
      depth: module.split('/').length,
    };
    pathCache.set(path, facts);
  }
  return facts;
}

/** What the paths alone say. */
function pathStatistics(files: IndexedFile[]) {
  const paths = files.map(({ path }) => pathFacts(path));
  const filesByStemTerm = new Map<string, number[]>();
  const filesByFolderTerm = new Map<string, number[]>();
  const filesByStem = new Map<string, number[]>();
  paths.forEach(({ stem, stemTerms, folderTerms }, file) => {
    appendTo(filesByStem, stem, file);
    for (const term of stemTerms) appendTo(filesByStemTerm, term, file);
    for (const term of folderTerms) appendTo(filesByFolderTerm, term, file);
  });
  const hasRole = (wanted: FileRole): Uint8Array => Uint8Array.from(paths, ({ role }) => +(role === wanted));
  return {
    paths,
    isSource: hasRole('source'),
    isTest: hasRole('test'),
    filesByStem,
    filesByStemTerm,
    filesByFolderTerm,
  };
}

// Most edits add and remove no file.
const latest = new WeakMap<object, { files: IndexedFile[]; byPath: ReturnType<typeof pathStatistics> }>();

/** What ranking knows of a snapshot before any query. */
export const statisticsOf = memoized(({ files, fileOfUnit, columns, unitCount, origin }: Snapshot) => {
  const before = latest.get(origin);
  const isSame = before?.files.length === files.length && before.files.every(({ path, id }) => path === files[id].path);
  const byPath = isSame ? before.byPath : pathStatistics(files);
  latest.set(origin, { files, byPath });
  const fileWords = new Float64Array(files.length);
  for (let unit = 0; unit < unitCount; unit++) fileWords[fileOfUnit[unit]] += columns.words[unit];
  const totalWords = Math.max(1, sum(fileWords));
  return {
    ...byPath,
    fileWords,
    sourceUnits: sum(files.map(({ id, content }) => byPath.isSource[id] * content.unitCount)),
    meanFileWords: totalWords / files.length,
    meanUnitWords: totalWords / unitCount,
  };
});

export type Statistics = ReturnType<typeof statisticsOf>;

/** BM25's inverse document frequency. */
export function rarity(holders: number, population: number): number {
  return Math.log(1 + (Math.max(0, population - holders) + 0.5) / (holders + 0.5));
}
