import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { LRUCache } from 'lru-cache';
import type { StatePaths } from '../../config/paths.ts';
import { messageOf } from '../../support/error.ts';
import { decodeText } from '../../support/text.ts';
import { EmbeddingError, type Passage, type Provider } from '../provider.ts';
import { addScaled, inverseLength } from '../vectors.ts';
import { modelFolder, requireModel, TOKENIZER_FILE, WEIGHTS_FILE } from './model-files.ts';
import { readTensor, type Tensor } from './safetensors.ts';

interface Parts {
  tokenizer: Tokenizer;
  unknownToken?: number;
  rows: Tensor;
  /** By token, in a model whose tokens share rows. */
  weights?: Tensor;
  rowOfToken?: Tensor;
}

/** Change it with the way in which words are found or weighed. */
const POOLING_VERSION = 2;
/** The words of prose and of identifiers: `parseHTTPHeader` has three. */
const WORD = /\p{Lu}{2,32}(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]{2,32}|[\p{Lo}\p{Lm}\p{M}]{1,32}/gu;
const TITLE_WEIGHT = 0.3;

/** A model2vec model: a table with a vector for each token. A text is the sum of its words, each tokenised once. */
export class StaticModel implements Provider {
  readonly vectorSpace: string;
  readonly batchSize = 1024;
  readonly catchUpLimit = 20_000;
  private readonly folder: string;
  private loaded?: Parts;
  private readonly wordVectors = new LRUCache<string, Float32Array>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ byteLength }) => byteLength,
    memoMethod: (word) => this.wordVector(word),
  });

  constructor(
    private readonly model: string,
    paths: StatePaths,
  ) {
    const folder = modelFolder(model, paths);
    this.folder = folder;
    requireModel(model, folder);
    const files = [WEIGHTS_FILE, TOKENIZER_FILE].map((name) => statSync(join(folder, name)));
    this.vectorSpace = `local ${POOLING_VERSION} ${folder} ${files.map(({ size, mtimeMs }) => [size, mtimeMs])}`;
  }

  async embedPassages(passages: Passage[]): Promise<Float32Array[]> {
    return passages.map(({ title, text }) => {
      const [vector, titleVector] = [this.textVector(text), this.textVector(title)];
      const inverse = inverseLength(vector);
      addScaled(vector, titleVector, (TITLE_WEIGHT * inverseLength(titleVector)) / (inverse || 1));
      return vector;
    });
  }

  async embedQuery(query: string): Promise<Float32Array> {
    return this.textVector(query);
  }

  private textVector(text: string): Float32Array {
    const counts = new Map<string, number>();
    for (const spelling of text.match(WORD) ?? []) {
      const word = spelling.toLowerCase();
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const vector = new Float32Array(this.parts.rows.shape[1]);
    // Code repeats its variables, which should not drown what is said once.
    for (const [word, count] of counts) addScaled(vector, this.wordVectors.memo(word), Math.sqrt(count));
    return vector;
  }

  private wordVector(word: string): Float32Array {
    const { tokenizer, unknownToken, rows, weights, rowOfToken } = this.parts;
    const vector = new Float32Array(rows.shape[1]);
    for (const token of tokenizer.encode(word, { add_special_tokens: false }).ids) {
      if (token === unknownToken) continue;
      const start = (rowOfToken?.at(token) ?? token) * vector.length;
      const weight = weights?.at(token) ?? 1;
      for (let at = 0; at < vector.length; at++) vector[at] += weight * rows.at(start + at);
    }
    return vector;
  }

  private get parts(): Parts {
    try {
      this.loaded ??= loadParts(this.folder);
      return this.loaded;
    } catch (error) {
      throw new EmbeddingError('invalid_model', `Cannot load ${this.model}: ${messageOf(error)}.`);
    }
  }
}

function loadParts(folder: string): Parts {
  const file = readFileSync(join(folder, WEIGHTS_FILE));
  const rows = readTensor(file, 'embeddings') ?? readTensor(file, 'embedding.weight');
  if (rows?.shape.length !== 2) throw new Error('it has no table of token vectors');
  const definition = JSON.parse(decodeText(readFileSync(join(folder, TOKENIZER_FILE)))) as object;
  const tokenizer = new Tokenizer(definition, {});
  const [weights, rowOfToken] = [readTensor(file, 'weights'), readTensor(file, 'mapping')];
  if ((tokenizer.model?.vocab.length ?? 0) > (rowOfToken ?? rows).shape[0])
    throw new Error('its tokenizer has more tokens than its table');
  return { tokenizer, unknownToken: tokenizer.model?.unk_token_id, rows, weights, rowOfToken };
}
