import { termOf, Vocabulary } from '../index/words.ts';

export interface QueryTerm {
  term: string;
  weight: number;
}

export interface Query {
  text: string;
  terms: QueryTerm[];
  /** The last part of the query, if all of it is one name such as `parse` or `Lexer.next_token`. */
  name?: string;
}

const STOP_WORDS = new Set(
  'a an and are as at be by do does for from how if in into is it its of on or that the their them then this to was what when where which while with'
    .split(' ')
    .map(termOf),
);

export function parseQuery(text: string): Query {
  const vocabulary = new Vocabulary();
  vocabulary.scan(text, 0, text.length, () => {});
  const meaningful = vocabulary.terms.filter((term) => !STOP_WORDS.has(term));
  const terms = (meaningful.length ? meaningful : vocabulary.terms).map((term) => ({ term, weight: 1 }));
  return { text, terms, name: /^(?:[\p{L}\p{N}_$]+(?:\.|::|#))*([\p{L}\p{N}_$]+)(?:\(\))?$/u.exec(text.trim())?.[1] };
}
