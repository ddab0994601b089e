import { stemmer } from 'stemmer';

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

function classAt(text: string, at: number, end: number): number {
  if (at >= end) return OTHER;
  const code = text.charCodeAt(at);
  return classes[code] || classify(code);
}

/** Where the word that starts at `at` ends: `HTTPServer2` is `HTTP`, `Server`, `2`, and `URLs` is one word. */
function wordEnd(text: string, at: number, end: number, first: number): number {
  let stop = at + 1;
  while (classAt(text, stop, end) === first) stop++;
  if (first !== UPPER || classAt(text, stop, end) !== LOWER) return stop;
  if (stop - at > 1 && classAt(text, stop + 1, end) === LOWER) return stop - 1;
  while (classAt(text, stop, end) === LOWER) stop++;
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
  /** By term number. */
  readonly terms: string[] = [];
  private readonly numbers = new Map<string, number>();
  /** Open addressing over two hashes of a spelling, so that a known word costs no string. Slots: low, high, term + 1. */
  private table = new Int32Array(3 * 2 ** 12);
  private spellings = 0;

  numberOf(term: string): number {
    let number = this.numbers.get(term);
    if (number === undefined) {
      number = this.terms.push(term) - 1;
      this.numbers.set(term, number);
    }
    return number;
  }

  scan(text: string, start: number, end: number, visit: WordVisitor): void {
    let at = start;
    while (at < end) {
      let kind = classAt(text, at, end);
      if (kind <= UNDERSCORE) at++;
      else if (kind === IDEOGRAPH) at = this.scanIdeographs(text, at, end, visit);
      else {
        const identifierStart = at;
        let identifierEnd = at;
        let words = 0;
        for (; kind >= LOWER || kind === UNDERSCORE; kind = classAt(text, at, end)) {
          if (kind === UNDERSCORE) at++;
          else {
            identifierEnd = wordEnd(text, at, end, kind);
            this.emit(text, at, identifierEnd, false, visit);
            at = identifierEnd;
            words++;
          }
        }
        if (words > 1) this.emit(text, identifierStart, identifierEnd, true, visit);
      }
    }
  }

  /** Scripts written without spaces are indexed as overlapping pairs of characters. */
  private scanIdeographs(text: string, start: number, end: number, visit: WordVisitor): number {
    let stop = start + 1;
    while (classAt(text, stop, end) === IDEOGRAPH) stop++;
    if (stop - start === 1) visit(this.lookUp(text, start, stop), start, false, stop);
    for (let at = start; at + 2 <= stop; at++) visit(this.lookUp(text, at, at + 2), at, false, at + 2);
    return stop;
  }

  private emit(text: string, start: number, end: number, isCompound: boolean, visit: WordVisitor): void {
    if (end - start > 1 && end - start <= MAX_WORD_LENGTH) visit(this.lookUp(text, start, end), start, isCompound, end);
  }

  private lookUp(text: string, start: number, end: number): number {
    let low = 0x811c9dc5 | 0;
    let high = end - start;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code ^ (high >>> 15), 0x2c1b3c6d);
    }
    const slot = slotOf(this.table, low, high);
    if (this.table[slot + 2]) return this.table[slot + 2] - 1;
    const number = this.numberOf(normalForm(text.slice(start, end)));
    this.table[slot] = low;
    this.table[slot + 1] = high;
    this.table[slot + 2] = number + 1;
    if (++this.spellings * 6 > this.table.length) this.grow();
    return number;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(old.length * 4);
    for (let slot = 0; slot < old.length; slot += 3) {
      if (old[slot + 2]) this.table.set(old.subarray(slot, slot + 3), slotOf(this.table, old[slot], old[slot + 1]));
    }
  }
}

function slotOf(table: Int32Array, low: number, high: number): number {
  const mask = table.length / 3 - 1;
  for (let index = (high ^ (high >>> 16)) & mask; ; index = (index + 1) & mask) {
    const slot = index * 3;
    if (!table[slot + 2] || (table[slot] === low && table[slot + 1] === high)) return slot;
  }
}
