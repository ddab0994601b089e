import { termOf } from '../index/words.ts';
import type { RequestText } from './request-text.ts';

/** Something countable in a request, to which `npm run eval:fit` gives weights. */
export interface Feature {
  key: string;
  /** The words that it stands for, if any. */
  words?: string;
}

const MAX_WORDS = 40;
const LENGTH_STEPS = [1, 2, 3, 5, 8, 12, 18];

/** The words of a request's opening, alone and in pairs, and its shape. A Chinese character counts as a word. */
export function wordingOf({ lead }: RequestText): Feature[] {
  const words = (lead.match(/\p{sc=Han}|[a-z]+|\d+|[?%]/gu) ?? []).slice(0, MAX_WORDS);
  const terms = words.map((word) => (/\d/.test(word) ? '0' : termOf(word)));
  const isHan = (word: string): boolean => /\p{sc=Han}/u.test(word);
  const length = words.length - words.filter(isHan).length / 2;
  const features: Feature[] = [
    { key: 'always' },
    { key: `length:${LENGTH_STEPS.findLast((step) => step <= length) ?? 0}` },
    { key: `first:${terms[0]}` },
    { key: `last:${terms.at(-1)}` },
    ...words.flatMap((word, at): Feature[] => [
      { key: `word:${terms[at]}`, words: word },
      ...(word.length > 4 ? [{ key: `ending:${word.slice(-2)}` }] : []),
      ...(at
        ? [{ key: `pair:${terms[at - 1]} ${terms[at]}`, words: [words[at - 1], word].join(isHan(word) ? '' : ' ') }]
        : []),
    ]),
  ];
  return [...new Map(features.map((feature) => [feature.key, feature])).values()];
}
