import { mkdirSync, writeFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import { hashTerm } from '../src/support/hash.ts';
import { TOKENIZERS } from '../src/tokens/count.ts';
import type { RankTable } from '../src/tokens/encoder.ts';

/** Stores each of gpt-tokenizer's vocabularies in a form that needs no parsing. */
export async function buildRankTables(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const tokenizer of TOKENIZERS) {
    const tokens: RankTable['basic'] = (await import(`gpt-tokenizer/bpeRanks/${tokenizer}`)).default;
    const basic: RankTable['basic'] = [];
    const rankOf = new Map<number, number>();
    tokens.forEach((token, rank) => {
      if (typeof token !== 'string' || Buffer.byteLength(token) === 1) basic[rank] = token;
      else if (rankOf.has(hashTerm(token))) throw new Error(`Two tokens of ${tokenizer} have one hash.`);
      else rankOf.set(hashTerm(token), rank);
    });
    const keys = Float64Array.from(rankOf.keys()).sort();
    const table: RankTable = { basic, keys, ranks: Int32Array.from(keys, (key) => rankOf.get(key) as number) };
    writeFileSync(`${folder}/${tokenizer}.bin`, serialize(table));
  }
}
