export type CountTokens = (text: string) => number;

let counter: Promise<CountTokens> | undefined;

/** Exact `o200k_base` counts. The vocabulary takes about 100 ms to load, so it loads on first use. */
export function tokenCounter(): Promise<CountTokens> {
  counter ??= import('gpt-tokenizer/encoding/o200k_base').then(({ countTokens }) => {
    const options = { disallowedSpecial: new Set<string>() };
    return (text) => countTokens(text, options);
  });
  return counter;
}
