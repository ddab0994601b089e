import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from './sandbox.ts';
import { seededRandom } from './summary.ts';

export interface SampledSymbol {
  path: string;
  line: number;
  symbol: string;
  /** The first dozen words of its text, as a stand-in for a sentence about it. */
  sentence: string;
}

/** Functions drawn evenly from a repository, so that timings rest on no chosen query. */
export async function sampleFunctions({ call }: Connection, root: string, count: number): Promise<SampledSymbol[]> {
  const pick = async (offset: number) =>
    (
      await call<{ symbols: SampledSymbol[]; total: number }>('find_symbols', {
        pattern: '*',
        kind: 'function',
        limit: 1,
        offset,
      })
    ).data;
  const { total } = await pick(0);
  const random = seededRandom(1);
  const sampled: SampledSymbol[] = [];
  while (sampled.length < count) {
    const [found] = (await pick(Math.floor(random() * total))).symbols;
    const text = readFileSync(join(root, found.path), 'utf8')
      .split('\n')
      .slice(found.line - 1, found.line + 10);
    sampled.push({
      ...found,
      sentence: (text.join(' ').match(/[A-Za-z]{2,}/g) ?? ['function']).slice(0, 12).join(' '),
    });
  }
  return sampled;
}
