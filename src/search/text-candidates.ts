import { LRUCache } from 'lru-cache';
import { isLarge } from '../graph/scale.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { Vocabulary } from '../index/words.ts';
import { escapeRegExp } from '../support/text.ts';
import { ANY_TEXT, spellingsMatching } from './spellings.ts';

const MAX_TERMS = 4;
const MAX_FRAGMENTS = 4;
// With its bracket, since a search for a call would otherwise read every file that has the name in a comment.
const FRAGMENT = /\w{3,}\(?/g;

/** By content hash: each run of word characters in a text, once. */
const digests = new LRUCache<string, string>({
  maxSize: 96 * 1024 * 1024,
  sizeCalculation: ({ length }) => length + 128,
});

/**
 * What rules a file out without a scan. The index knows the files of a pattern's whole words. For parts of words, a
 * repository too large to stay in memory keeps a digest of each file that was scanned before.
 */
export function textCandidates(
  snapshot: Snapshot,
  pattern: RegExp,
): { files: IndexedFile[]; mayMatch(file: IndexedFile): boolean } {
  const spellings = spellingsMatching(pattern);
  // Where a word ends depends on the letter case.
  const terms = spellings.map((spelling) => (pattern.ignoreCase ? [] : wholeWordsOf(spelling)));
  const files = terms.every(({ length }) => length) ? filesWithAny(snapshot, terms) : snapshot.files;
  const fragments = spellings.map((spelling) =>
    (spelling.match(FRAGMENT) ?? []).toSorted((a, b) => b.length - a.length).slice(0, MAX_FRAGMENTS),
  );
  if (!isLarge(snapshot) || fragments.some(({ length }) => !length)) return { files, mayMatch: () => true };
  const needs = [...new Set(fragments.map((group) => group.join()))].map((group) =>
    group.split(',').map((fragment) => new RegExp(escapeRegExp(fragment), pattern.ignoreCase ? 'i' : '')),
  );
  return {
    files,
    mayMatch(file) {
      const digest = digestOf(snapshot, file);
      return needs.some((group) => group.every((fragment) => fragment.test(digest)));
    },
  };
}

function digestOf(snapshot: Snapshot, file: IndexedFile): string {
  let digest = digests.get(file.hash);
  if (digest === undefined) {
    // The empty last word makes a new string even of one word, which would otherwise keep its whole text alive.
    digest = [...new Set(snapshot.source(file).text.match(FRAGMENT)), ''].join(' ');
    digests.set(file.hash, digest);
  }
  return digest;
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
