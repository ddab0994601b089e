import * as z from 'zod';
import { clip } from '../support/text.ts';
import type { Material } from './material.ts';
import type { AnalyzedSymbol, Summary } from './summary.ts';

const analyzed = z.object({ name: z.string(), responsibility: z.string(), constraints: z.array(z.string()) });

/** What a model must return. */
export const modelSummary = z.object({
  intent_alignment: z.string(),
  analyzed_symbols: z.array(analyzed),
  technical_caveats: z.array(z.string()),
});

export interface Verified extends Omit<Summary, 'excerpts'> {
  /** How many symbols, quotes and sentences were removed because the source does not hold them. */
  removed: number;
}

const MIN_QUOTE_LENGTH = 6;
const MAX_TEXT_LENGTH = 400;
const MAX_ITEMS = 50;
const QUOTED = /`([^`]+)`|"([^"]+)"|“([^”]+)”|(?<!\w)'([^']+)'(?!\w)/g;
// `snake_case`, `camelCase`, `TwoHumps` and `call(`.
const IDENTIFIER = /\b(?:\w*[A-Za-z\d]_\w+|_\w+|[A-Za-z]\w*[a-z\d][A-Z]\w*)\b|\b[A-Za-z]\w+(?=\((?!s\)))/g;

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Keeps what the source bears out. It checks names and quotes; whether a sentence is true, it cannot tell. */
export function verify(material: Material, answer: z.output<typeof modelSummary>): Verified {
  const { text } = material.source;
  const whole = squeezed(text);
  let removed = 0;
  const kept = <Item>(items: Item[], holds: (item: Item) => boolean): Item[] => {
    const good = items.filter(holds);
    removed += items.length - good.length;
    return good;
  };
  const isName = (name: string): boolean => material.symbolsNamed(name).length > 0 || !!material.lineOfWord(name);
  const isQuoted = (quote: string): boolean =>
    /^[\w$.:]+(?:\(\))?$/.test(quote) ? isName(quote.replace('()', '')) : whole.includes(squeezed(quote));
  const isGrounded = (sentence: string): boolean =>
    [...sentence.matchAll(QUOTED)].every((match) => isQuoted(match.slice(1).join('').replace(/[.,]$/, ''))) &&
    (sentence.match(IDENTIFIER) ?? []).every(isName);
  const grounded = (prose: string): string => {
    const sentences = squeezed(prose.slice(0, 4 * MAX_TEXT_LENGTH)).split(/(?<=[.!?]) (?=[A-Z`])|(?<=。)/);
    return clip(kept(sentences, isGrounded).join(' '), MAX_TEXT_LENGTH);
  };

  const symbols = new Map<string, AnalyzedSymbol>();
  for (const item of answer.analyzed_symbols.slice(0, MAX_ITEMS)) {
    const given = item.name
      .replace(/^`|`$/g, '')
      .replace(/^(?:def|class|function|func|fn) /, '')
      .trim();
    const facts = material.symbolsNamed(given);
    // Where the source was parsed, any word of it is not enough: a symbol must be declared there, or be asked for.
    const mayBeMention = material.ranked.length === 0 || material.targets.includes(given);
    const line =
      facts[0]?.line ?? (mayBeMention && given.length <= MAX_TEXT_LENGTH ? material.lineOfWord(given) : undefined);
    if (line === undefined) {
      removed++;
      continue;
    }
    const name = (facts.length === 1 && facts[0]?.qualifiedName) || given;
    const scope = facts.length ? squeezed(facts.map((fact) => text.slice(...fact.span)).join('\n')) : whole;
    const quotes = item.constraints.slice(0, MAX_ITEMS).map((quote) => squeezed(quote.replace(/^`+|`+$/g, '')));
    const constraints = kept(
      [...new Set(quotes)],
      (quote) => quote.length >= MIN_QUOTE_LENGTH && scope.includes(quote),
    );
    const responsibility = grounded(item.responsibility) || (facts[0]?.signature ?? '');
    if (symbols.has(name)) continue;
    symbols.set(name, {
      name,
      line,
      responsibility,
      constraints: constraints.map((quote) => clip(quote, MAX_TEXT_LENGTH)),
    });
  }
  const intentAlignment = grounded(answer.intent_alignment);
  const caveats = [...new Set(answer.technical_caveats.slice(0, MAX_ITEMS).map(grounded))].filter(Boolean);
  return { intentAlignment, symbols: [...symbols.values()], caveats, removed };
}
