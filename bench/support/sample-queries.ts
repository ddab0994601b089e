import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unqualified } from '../../src/languages/facts.ts';
import type { Connection } from './sandbox.ts';
import { seededRandom } from './summary.ts';

export interface SampledSymbol {
  path: string;
  line: number;
  symbol: string;
  /** Without its owner. */
  name: string;
  /** Its first lines. */
  text: string;
  /** The first dozen words of its text, as a stand-in for a sentence about it. */
  sentence: string;
}

/** Functions and methods drawn evenly from a repository, so that timings rest on no chosen query. */
export async function sampleFunctions({ call }: Connection, root: string, count: number): Promise<SampledSymbol[]> {
  const pick = async (kind: string, offset: number) =>
    (await call<{ symbols: SampledSymbol[]; total: number }>('find_symbols', { pattern: '*', kind, limit: 1, offset }))
      .data;
  const [functions, methods] = [(await pick('function', 0)).total, (await pick('method', 0)).total];
  const random = seededRandom(1);
  const sampled: SampledSymbol[] = [];
  while (sampled.length < count) {
    const drawn = Math.floor(random() * (functions + methods));
    const [found] = (await (drawn < functions ? pick('function', drawn) : pick('method', drawn - functions))).symbols;
    const text = readFileSync(join(root, found.path), 'utf8')
      .split('\n')
      .slice(found.line - 1, found.line + 10)
      .join('\n');
    const sentence = (text.match(/[A-Za-z]{2,}/g) ?? ['function']).slice(0, 12).join(' ');
    sampled.push({ ...found, name: unqualified(found.symbol), text, sentence });
  }
  return sampled;
}
