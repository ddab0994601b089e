import { readFileSync } from 'node:fs';
import { BytePairEncodingCore, type RawBytePairRanks } from 'gpt-tokenizer/BytePairEncodingCore';
import { CL100K_TOKEN_SPLIT_REGEX, O200K_TOKEN_SPLIT_REGEX } from 'gpt-tokenizer/encodingParams/constants';
import { hashTerm, placeOfKey } from '../support/hash.ts';
import { builtFile } from '../support/package.ts';
import type { Tokenizer } from './count.ts';

/** The tokens that are texts of over one byte. This loads in a tenth of the time that a `Map` of all tokens takes. */
interface RankTable {
  /** Their hashes, ascending. */
  keys: Float64Array;
  ranks: Int32Array;
}

/** The encoder's map from a text to its rank, or to the tokens that it was merged into, filled as texts are met. */
class LazyRanks extends Map<string, number | number[]> {
  constructor(private readonly table: RankTable) {
    super();
  }

  override get(text: string): number | number[] | undefined {
    const known = super.get(text);
    if (known !== undefined) return known;
    const at = placeOfKey(this.table.keys, hashTerm(text));
    if (at < 0) return undefined;
    // A copy, since a slice would keep all of the text that it was cut from.
    this.set(Buffer.from(text).toString(), this.table.ranks[at]);
    return this.table.ranks[at];
  }
}

export function encoderFor(tokenizer: Tokenizer): BytePairEncodingCore {
  const read = (part: string): Buffer => readFileSync(builtFile('tokens', `${tokenizer}.${part}`));
  const table = { keys: new Float64Array(read('keys').buffer), ranks: new Int32Array(read('ranks').buffer) };
  const encoder = new BytePairEncodingCore({
    // By rank, the few tokens that the table leaves out. Counting only calls `forEach`, which is slow on a sparse array.
    bytePairRankDecoder: new Map(JSON.parse(read('json').toString())) as unknown as RawBytePairRanks,
    tokenSplitRegex: tokenizer === 'o200k_base' ? O200K_TOKEN_SPLIT_REGEX : CL100K_TOKEN_SPLIT_REGEX,
  });
  const inside = encoder as unknown as { bytePairStringRankEncoder: Map<string, number | number[]> };
  const ranks = new LazyRanks(table);
  for (const [text, rank] of inside.bytePairStringRankEncoder) ranks.set(text, rank);
  inside.bytePairStringRankEncoder = ranks;
  return encoder;
}
