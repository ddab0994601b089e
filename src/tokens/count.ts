export type CountTokens = (text: string) => number;

/** Far more than real text averages, so a longer text is taken as over a budget without being counted. */
export const MOST_CHARACTERS_A_TOKEN = 12;

export const TOKENIZERS = ['o200k_base', 'cl100k_base'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];

const counters: Partial<Record<Tokenizer, Promise<CountTokens>>> = {};

/** Exact counts. A vocabulary loads on first use. Budgets are in `o200k_base`. */
export function tokenCounter(tokenizer: Tokenizer = 'o200k_base'): Promise<CountTokens> {
  counters[tokenizer] ??= load(tokenizer);
  return counters[tokenizer];
}

async function load(tokenizer: Tokenizer): Promise<CountTokens> {
  const encoder = (await import('./encoder.ts')).encoderFor(tokenizer);
  return (text) => encoder.countNative(text);
}
