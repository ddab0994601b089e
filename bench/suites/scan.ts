import { Matrix } from '../../src/embeddings/matrix.ts';
import { rowBytes, toRow } from '../../src/embeddings/vectors.ts';
import type { Suite } from '../support/suite.ts';
import { seededRandom } from '../support/summary.ts';

interface Options {
  rows: number;
  dimensions: number;
}

const TRIALS = 30;

export const suite: Suite<Options> = {
  description: 'Time the vector scan beside a plain loop, and beside copying the same bytes.',
  options: (command) =>
    command
      .option('--rows <count>', 'Vectors', Number, 100_000)
      .option('--dimensions <count>', 'Values in each', Number, 256),
  async run({ rows, dimensions }, log) {
    const random = seededRandom(1);
    const vector = (): Float32Array => new Float32Array(dimensions).map(() => random() - 0.5);
    const bytes = Buffer.concat(Array.from({ length: rows }, () => toRow(vector())));
    const [query, copy, matrix] = [vector(), Buffer.alloc(bytes.length), new Matrix(dimensions)];
    const runs = [{ firstRow: matrix.append(bytes), count: rows, firstScore: 0 }];
    const tools = {
      pith: () => matrix.cosines(query, runs, rows),
      'plain loop': () => plainScan(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), query, rows),
      copy: () => bytes.copy(copy),
    };
    for (let trial = 0; trial < TRIALS; trial++) {
      for (const [tool, work] of Object.entries(tools)) {
        const start = performance.now();
        work();
        log.add({ set: 'scan', tool, metrics: { scan_ms: performance.now() - start } });
      }
    }
  },
};

function plainScan(values: Int8Array, query: Float32Array, rows: number): Float32Array {
  const [scores, stride] = [new Float32Array(rows), rowBytes(query.length)];
  for (let row = 0; row < rows; row++) {
    let total = 0;
    for (let at = 0; at < query.length; at++) total += query[at] * values[row * stride + at];
    scores[row] = total;
  }
  return scores;
}
