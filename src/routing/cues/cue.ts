/**
 * What a cue speaks for. `fault`, `design`, `build` and `other` compete for the mode. `elusive` makes a bug complex.
 * `trivial` and `risky` move the tier.
 */
export const AXES = ['fault', 'design', 'build', 'other', 'elusive', 'trivial', 'risky'] as const;

export type Axis = (typeof AXES)[number];

export type Weights = Partial<Record<Axis, number>>;

export interface Cue {
  reason: string;
  weights: Weights;
  pattern: RegExp;
  /** `opening` is the start of any of the first few clauses; `pasted` includes code blocks. */
  place: 'prose' | 'opening' | 'pasted';
}

/**
 * Alternatives over folded text (see `request-text.ts`), separated by commas. In English and Portuguese they match
 * whole words, and `*` stands for any ending. `~` stands for a few words of the same sentence.
 */
export interface Phrases {
  en?: string;
  pt?: string;
  zh?: string;
}

export function phrasePattern({ en = '', pt = '', zh = '' }: Phrases, prefix = ''): RegExp {
  const alternatives = (list: string): string[] =>
    list.split(/,\s+/).flatMap((phrase) => phrase.replace(/\n\s*/g, '') || []);
  const words = [...alternatives(en), ...alternatives(pt)].map((phrase) =>
    phrase.replaceAll('*', '[a-z]{0,12}').replaceAll(' ~ ', ' (?:[^\\s.!?]{1,30} ){0,5}'),
  );
  const characters = alternatives(zh).map((phrase) => phrase.replaceAll('~', '[^,。!?\\n]{0,14}'));
  const groups = [...(words.length ? [`\\b(?:${words.join('|')})\\b`] : []), ...characters];
  return new RegExp(`${prefix}(?:${groups.join('|')})`, 'm');
}

export function cue(reason: string, weights: Weights, phrases: Phrases): Cue {
  return { reason, weights, pattern: phrasePattern(phrases), place: 'prose' };
}

export function opening(reason: string, weights: Weights, phrases: Phrases): Cue {
  return { reason, weights, pattern: phrasePattern(phrases, '^'), place: 'opening' };
}

export function pasted(reason: string, weights: Weights, patterns: RegExp[]): Cue {
  return { reason, weights, pattern: new RegExp(patterns.map(({ source }) => source).join('|'), 'm'), place: 'pasted' };
}
