import { sketchTest } from '../index/sketch.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { Vocabulary } from '../index/words.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { ANY_TEXT, spellingsMatching } from './spellings.ts';

const MAX_TERMS = 4;

/** The files that may match, by the postings of the pattern's whole words and then by the files' sketches. */
export function textCandidates(snapshot: Snapshot, pattern: RegExp, filter?: PathFilter): IndexedFile[] {
  const spellings = spellingsMatching(pattern);
  // Where a word ends depends on the letter case.
  const terms = spellings.map((spelling) => (pattern.ignoreCase ? [] : wholeWordsOf(spelling)));
  const holders = terms.every(({ length }) => length) ? filesWithAny(snapshot, terms) : snapshot.files;
  const files = filter ? holders.filter(({ path }) => filter(path)) : holders;
  // A sketch ignores case only in ASCII.
  const tests = spellings.map((spelling) =>
    sketchTest(pattern.ignoreCase ? spelling.replace(/[^\0-\x7f]/g, ANY_TEXT) : spelling),
  );
  if (tests.includes(undefined)) return files;
  const sketches = snapshot.sketches(files);
  return files.filter((_, at) => tests.some((test) => test?.(sketches[at])));
}

/** A word with something on both sides is split in any file as it is here, and so is one that starts with a capital. */
function wholeWordsOf(spelling: string): string[] {
  const vocabulary = new Vocabulary();
  const terms = new Set<string>();
  for (const text of spelling.split(ANY_TEXT)) {
    vocabulary.scan(text, 0, text.length, (term, start, isCompound, end) => {
      const isOpened = start > 0 || (!isCompound && /^[A-Z][a-z]{2}/.test(text));
      const mayGoOn = isCompound && (text[start - 1] === '_' || text[end] === '_');
      const isAscii = /^[\0-\x7f]+$/.test(text.slice(Math.max(0, start - 1), end + 1));
      if (isOpened && end < text.length && !mayGoOn && isAscii) terms.add(vocabulary.terms[term]);
    });
  }
  return [...terms];
}

/** The files that hold the rarest terms of any one group. */
function filesWithAny(snapshot: Snapshot, groups: string[][]): IndexedFile[] {
  const isHolder = new Uint8Array(snapshot.files.length);
  for (const terms of groups) {
    const rarest = terms.toSorted((a, b) => snapshot.count(a) - snapshot.count(b)).slice(0, MAX_TERMS);
    const held = new Uint8Array(snapshot.files.length);
    for (const term of rarest) {
      for (const { id } of snapshot.filesWith(term)) if (++held[id] === rarest.length) isHolder[id] = 1;
    }
  }
  return snapshot.files.filter(({ id }) => isHolder[id]);
}
