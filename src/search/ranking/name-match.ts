import { termOf, Vocabulary } from '../../index/words.ts';
import type { Query } from '../query.ts';

export interface NameMatch {
  /** The share of the name's words that the query holds. */
  covered: number;
  /** How early in the query the first of them stands, from 1 down. */
  early: number;
}

const MIN_JOINED_LENGTH = 6;
const vocabulary = new Vocabulary();

/** Compares the names of symbols and files with one query. */
export class NameMatcher {
  private readonly terms = new Map<string, { strength: number; early: number }>();
  private readonly known = new Map<string, NameMatch>();

  constructor({ terms }: Query) {
    for (const [position, { variants }] of terms.entries()) {
      for (const { term, strength } of variants) {
        const seen = this.terms.get(term) ?? { strength, early: strength / (1 + position / 2) };
        this.terms.set(term, { ...seen, strength: Math.max(strength, seen.strength) });
      }
    }
  }

  match(name: string): NameMatch {
    let match = this.known.get(name);
    if (!match) {
      match = this.compare(name);
      this.known.set(name, match);
    }
    return match;
  }

  private compare(name: string): NameMatch {
    let [words, found, whole, early] = [0, 0, 0, 0];
    vocabulary.scan(name, 0, name.length, (number, start, isCompound, end) => {
      const held = this.terms.get(vocabulary.terms[number]);
      early = Math.max(early, held?.early ?? 0);
      if (isCompound) whole = Math.max(whole, end - start >= name.length - 2 ? (held?.strength ?? 0) : 0);
      else {
        words++;
        found +=
          held?.strength ?? (end - start >= MIN_JOINED_LENGTH ? this.joined(name.slice(start, end).toLowerCase()) : 0);
      }
    });
    return { covered: Math.max(whole, words ? found / words : 0), early };
  }

  /** A word such as `linkcheck` may be two run together. */
  private joined(word: string): number {
    const share = (part: string): number => ((this.terms.get(termOf(part))?.strength ?? 0) * part.length) / word.length;
    let best = 0;
    for (let cut = 3; cut <= word.length - 2; cut++) {
      const [head, tail] = [word.slice(0, cut), word.slice(cut)];
      if (this.terms.has(head) || this.terms.has(tail)) best = Math.max(best, share(head) + share(tail));
    }
    return best;
  }
}
