import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TOKENIZERS, tokenCounter } from '../../src/tokens/count.ts';

test.each(TOKENIZERS)('the stored table of %s counts as the whole vocabulary does', async (tokenizer) => {
  const count = await tokenCounter(tokenizer);
  const { countTokens, decode } = await import(`gpt-tokenizer/encoding/${tokenizer}`);
  const agrees = (text: string) => {
    expect(count(text)).toBe(countTokens(text, { disallowedSpecial: new Set() }));
  };
  for (const text of [readFileSync('README.md', 'utf8'), '\ufeffusing x;', '<|endoftext|>', 'a\ud800b']) agrees(text);
  const ofTokens = fc.array(fc.nat(100_000)).map((tokens) => decode(tokens));
  fc.assert(fc.property(fc.oneof(ofTokens, fc.string({ unit: 'binary' })), agrees), { seed: 1, numRuns: 500 });
});
