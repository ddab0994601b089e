import { termOf, Vocabulary } from '../index/words.ts';
import { sha256 } from '../support/text.ts';

const RUN = /[\p{L}\p{M}\p{N}_]+/gu;
const MAX_TERM_LENGTH = 128;

/** The index's terms, in order. What the index drops still counts in a note: the 7 of "step 7", or a long hash. */
export function termsOf(text: string, vocabulary: Vocabulary = new Vocabulary()): string[] {
  const terms: string[] = [];
  for (const [run] of text.matchAll(RUN)) {
    const before = terms.length;
    vocabulary.scan(run, 0, run.length, (term) => terms.push(vocabulary.terms[term]));
    if (terms.length === before) terms.push(termOf(run.slice(0, MAX_TERM_LENGTH)));
  }
  return terms.filter(Boolean);
}

/** A term that no text can yield, shared by all rows of one owner or namespace. It makes FTS5 do the filtering. */
export function tagOf(...parts: string[]): string {
  return `§${sha256(JSON.stringify(parts)).slice(0, 12)}`;
}

export function titleTerm(term: string): string {
  return `§§${term}`;
}

/** What is stored for search; the first tag is the owner's. The breaks keep a phrase from running across two texts. */
export function searchTerms(tags: string[], title: string, body: string[]): string {
  const vocabulary = new Vocabulary();
  const titleTerms = termsOf(title, vocabulary);
  const texts = body.flatMap((text) => ['¶', ...termsOf(text, vocabulary)]);
  return ` ${[...tags, ...titleTerms.map(titleTerm), ...titleTerms, ...texts].join(' ')} `;
}

/** The property names and plain values in a JSON value, in order. */
export function textsOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [String(value)];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  return Object.entries(value).flatMap(([name, inner]) => [name, ...textsOf(inner)]);
}
