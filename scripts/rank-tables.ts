import { mkdirSync, writeFileSync } from 'node:fs';
import { hashTerm } from '../src/support/hash.ts';
import { TOKENIZERS } from '../src/tokens/count.ts';

type Token = string | number[];

/** Stores each of gpt-tokenizer's vocabularies in the form that `src/tokens/encoder.ts` reads. */
export async function buildRankTables(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const tokenizer of TOKENIZERS) {
    const tokens: Token[] = (await import(`gpt-tokenizer/bpeRanks/${tokenizer}`)).default;
    const others: [number, Token][] = [];
    const rankOf = new Map<number, number>();
    tokens.forEach((token, rank) => {
      if (typeof token !== 'string' || Buffer.byteLength(token) === 1) others.push([rank, token]);
      else if (rankOf.has(hashTerm(token))) throw new Error(`Two tokens of ${tokenizer} have one hash.`);
      else rankOf.set(hashTerm(token), rank);
    });
    const keys = Float64Array.from(rankOf.keys()).sort();
    const ranks = Int32Array.from(keys, (key) => rankOf.get(key) as number);
    for (const [part, data] of Object.entries({ keys, ranks, json: JSON.stringify(others) })) {
      writeFileSync(`${folder}/${tokenizer}.${part}`, data);
    }
  }
}
