import { stemmer } from 'stemmer';
import { hashTerm } from '../support/hash.ts';
import { HashTable } from './hash-table.ts';

/** `isCompound` marks a whole identifier of several words, reported after them. */
export type WordVisitor = (term: number, start: number, isCompound: boolean, end: number) => void;

const OTHER = 1;
const UNDERSCORE = 2;
const IDEOGRAPH = 3;
const LOWER = 4;
const UPPER = 5;
const DIGIT = 6;

const MAX_WORD_LENGTH = 64;
// Latin and Greek with marks, loose marks, and full-width forms.
const ACCENTED = /[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fff\uff00-\uff5f]|\p{Mn}/u;
const classes = new Uint8Array(0x10000);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  let found = OTHER;
  if (character === '_') found = UNDERSCORE;
  else if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u.test(character)) found = IDEOGRAPH;
  else if (/\p{Lu}/u.test(character)) found = UPPER;
  else if (/[\p{L}\p{M}]/u.test(character)) found = LOWER;
  else if (/\p{Nd}/u.test(character)) found = DIGIT;
  classes[code] = found;
  return found;
}

function classOf(code: number): number {
  return classes[code] || classify(code);
}

/** Where the word that starts at `at` ends: `HTTPServer2` is `HTTP`, `Server`, `2`, and `URLs` is one word. */
function wordEnd(codes: Uint16Array, at: number, first: number): number {
  let stop = at + 1;
  while (classOf(codes[stop]) === first) stop++;
  if (first !== UPPER || classOf(codes[stop]) !== LOWER) return stop;
  if (stop - at > 1 && classOf(codes[stop + 1]) === LOWER) return stop - 1;
  while (classOf(codes[stop]) === LOWER) stop++;
  return stop;
}

const MAX_RECENT_TERMS = 50_000;
const recentTerms = new Map<string, string>();

/** The form in which a word is indexed: lower case, unaccented, stemmed. */
export function termOf(word: string): string {
  let term = recentTerms.get(word);
  if (term === undefined) {
    if (recentTerms.size === MAX_RECENT_TERMS) recentTerms.clear();
    term = normalForm(word);
    recentTerms.set(word, term);
  }
  return term;
}

function normalForm(word: string): string {
  let term = word.toLowerCase();
  if (term.includes('_')) term = term.replaceAll('_', '');
  if (ACCENTED.test(term))
    term = term
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize();
  return /^[a-z]+$/.test(term) ? stemmer(term) : term;
}

/** Words that say nothing of a subject. They are indexed, but phrases and queries pass over them. */
export const STOP_TERMS: readonly string[] = [
  ...new Set(
    `an and are as at be been by can do does for from has have how if in into is it its of on or so such than that the their
     them then these they this those to was were what when where whether which while who whose why will with would`
      .split(/\s+/)
      .map(termOf),
  ),
];

/** Splits text into words and numbers each distinct term. Indexing and queries share it, so they agree. */
export class Vocabulary {
  /** By term number. Empty where only hashes are kept. */
  readonly terms: string[] = [];
  /** By term number. */
  readonly hashes: number[] = [];
  private readonly byHash = new HashTable();
  /** A word that was met before costs no string. */
  private readonly bySpelling = new HashTable();
  /** The text being scanned, ended by 0. Reading this is faster than reading V8's several kinds of string. */
  private codes = new Uint16Array(0);
  private bytes = Buffer.alloc(0);

  constructor(private readonly keeps: 'terms' | 'hashes' = 'terms') {}

  numberOf(term: string): number {
    const hash = hashTerm(term);
    let number = this.numberOfHash(hash);
    if (number < 0) {
      number = this.hashes.push(hash) - 1;
      this.byHash.add(hash | 0, (hash / 2 ** 32) | 0, number);
      if (this.keeps === 'terms') this.terms.push(term);
    }
    return number;
  }

  /** -1 for a term that it has not met. */
  numberOfHash(hash: number): number {
    return this.byHash.get(hash | 0, (hash / 2 ** 32) | 0);
  }

  /** `visit` must not scan with this vocabulary. */
  scan(text: string, start: number, end: number, visit: WordVisitor): void {
    const length = this.load(text.slice(start, Math.max(start, end)));
    const { codes } = this;
    let at = 0;
    while (at < length) {
      let kind = classOf(codes[at]);
      if (kind <= UNDERSCORE) at++;
      else if (kind === IDEOGRAPH) at = this.scanIdeographs(text, start, at, visit);
      else {
        const first = at;
        let last = at;
        let words = 0;
        for (; kind >= LOWER || kind === UNDERSCORE; kind = classOf(codes[at])) {
          if (kind === UNDERSCORE) at++;
          else {
            last = wordEnd(codes, at, kind);
            if (isIndexed(last - at)) visit(this.lookUp(text, start, at, last), start + at, false, start + last);
            at = last;
            words++;
          }
        }
        if (words > 1 && isIndexed(last - first))
          visit(this.lookUp(text, start, first, last), start + first, true, start + last);
      }
    }
  }

  private load(text: string): number {
    if (text.length >= this.codes.length) {
      this.codes = new Uint16Array(2 * text.length + 32);
      this.bytes = Buffer.from(this.codes.buffer);
    }
    this.bytes.write(text, 'utf16le');
    this.codes[text.length] = 0;
    return text.length;
  }

  /** Scripts written without spaces are indexed as overlapping pairs of characters. */
  private scanIdeographs(text: string, shift: number, first: number, visit: WordVisitor): number {
    let stop = first + 1;
    while (classOf(this.codes[stop]) === IDEOGRAPH) stop++;
    const width = Math.min(2, stop - first);
    for (let at = first; at + width <= stop; at++)
      visit(this.lookUp(text, shift, at, at + width), shift + at, false, shift + at + width);
    return stop;
  }

  /** `start` and `end` are positions in `codes`, which stand `shift` further on in `text`. */
  private lookUp(text: string, shift: number, start: number, end: number): number {
    const { codes } = this;
    let low = 0x811c9dc5 | 0;
    let high = end - start;
    for (let at = start; at < end; at++) {
      low = Math.imul(low ^ codes[at], 0x01000193);
      high = Math.imul(high ^ codes[at] ^ (high >>> 15), 0x2c1b3c6d);
    }
    let number = this.bySpelling.get(low, high);
    if (number < 0) {
      number = this.numberOf(normalForm(text.slice(shift + start, shift + end)));
      this.bySpelling.add(low, high, number);
    }
    return number;
  }
}

function isIndexed(length: number): boolean {
  return length > 1 && length <= MAX_WORD_LENGTH;
}
