import { compareText } from '../../src/support/collections.ts';
import type { Checkout } from './checkout.ts';

export interface Word {
  /** In lower case; a plain word without its ending. */
  text: string;
  /** As the task first writes it. */
  written: string;
  isCode: boolean;
  weight: number;
  /** Every line that holds it. */
  places: { path: string; line: number; text: string }[];
}

const MOST_WORDS = 24;
const MOST_CANDIDATES = 120;
const FILLER = new Set(
  `about after also before being between both could describe does doesn each expected from given have here instead into issue
  just like more only other over please problem reproduce same seems self should some steps than thanks that their them then
  there these they this using version were what when where whether which while whose will with without work works would your`.split(
    /\s+/,
  ),
);

/** A task without a form's hidden hints and without links, which no agent would pass to a tool. */
export function taskText(query: string): string {
  return query
    .replace(/<!--[\s\S]*?-->|https?:\/\/\S+/g, '')
    .replace(/\s*\n\s*\n/g, '\n')
    .trim();
}

/**
 * The words worth searching for, best first. A model has a feel for which words are rare in code. The script is told
 * free of charge, so that it wastes no search on a word that finds nothing or floods the reply.
 */
export function wordsOf(query: string, checkout: Checkout): Word[] {
  const text = taskText(query);
  const titleEnd = `${text}\n`.indexOf('\n');
  const mentions = new Map<string, { written: string; isCode: boolean; count: number; isInTitle: boolean }>();
  for (const { 0: written, index } of text.matchAll(/[A-Za-z_]\w{2,}/g)) {
    const isCode =
      /_|.[A-Z]/.test(written) || text[index + written.length] === '(' || /[`.]/.test(text[index - 1] ?? '');
    const lower = written.toLowerCase();
    if (!isCode && (lower.length < 4 || FILLER.has(lower))) continue;
    const key = isCode || mentions.has(lower) ? lower : lower.replace(/(?<=\w{4})(ing|ed|ies|es|s|ly|e|y)$/, '');
    const mention = mentions.get(key) ?? { written, isCode, count: 0, isInTitle: index < titleEnd };
    mentions.set(key, { ...mention, isCode: mention.isCode || isCode, count: mention.count + 1 });
  }
  const files = checkout.sources.map((path) => ({ path, text: checkout.lines(path).join('\n').toLowerCase() }));
  return [...mentions]
    .map(([text, { written, isCode, count, isInTitle }]) => {
      const stress = (isCode ? 1.5 : 1) * (isInTitle ? 2.5 : 1) * (1 + Math.log(count) / 2);
      return { text, written, isCode, stress };
    })
    .sort((a, b) => b.stress - a.stress)
    .slice(0, MOST_CANDIDATES)
    .map(({ stress, ...word }) => {
      const holders = files.filter((file) => file.text.includes(word.text));
      return { ...word, holders, weight: holders.length && stress * Math.log(1 + files.length / holders.length) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight || compareText(a.text, b.text))
    .slice(0, MOST_WORDS)
    .map(({ holders, ...word }) => ({
      ...word,
      places: holders.flatMap(({ path, text }) =>
        text.split('\n').flatMap((line, at) => (line.includes(word.text) ? { path, line: at + 1, text: line } : [])),
      ),
    }));
}
