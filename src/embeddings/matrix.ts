import { readFileSync } from 'node:fs';
import { builtFile } from '../support/package.ts';
import { inverseLength, paddedLength, rowBytes } from './vectors.ts';

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  scan(row: number, count: number, width: number, queryScale: number, out: number): void;
}

// TypeScript has these types only among the browser's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** Consecutive rows, and where their scores go. */
export interface Run {
  firstRow: number;
  count: number;
  firstScore: number;
}

const PAGE_BYTES = 65_536;
const GROWTH_PAGES = 64;
const QUERY_LENGTH = 32_767;

/** Rows in the memory of the SIMD kernel (`scan.wat`), which holds the query, then the rows, then the scores. */
export class Matrix {
  rowCount = 0;
  private readonly kernel: Kernel;
  private readonly width: number;
  private readonly stride: number;

  constructor(dimensions: number) {
    const module = new WebAssembly.Module(readFileSync(builtFile('scan.wasm')));
    this.kernel = new WebAssembly.Instance(module).exports;
    this.width = paddedLength(dimensions);
    this.stride = rowBytes(dimensions);
  }

  /** Returns the number of the first of these rows. */
  append(rows: Uint8Array): number {
    const [firstRow, start] = [this.rowCount, this.addressOf(this.rowCount)];
    new Uint8Array(this.reserve(start + rows.length), start).set(rows);
    this.rowCount += rows.length / this.stride;
    return firstRow;
  }

  /** A score that no run covers is 0. */
  cosines(query: ArrayLike<number>, runs: Run[], scoreCount: number): Float32Array {
    const out = this.addressOf(this.rowCount);
    const buffer = this.reserve(out + scoreCount * 4);
    const scale = QUERY_LENGTH * inverseLength(query);
    const values = new Int16Array(buffer, 0, query.length);
    for (let at = 0; at < query.length; at++) values[at] = Math.round(query[at] * scale);
    const scores = new Float32Array(buffer, out, scoreCount).fill(0);
    for (const { firstRow, count, firstScore } of runs)
      this.kernel.scan(this.addressOf(firstRow), count, this.width, 1 / QUERY_LENGTH, out + firstScore * 4);
    return scores.slice();
  }

  private addressOf(row: number): number {
    return this.width * 2 + row * this.stride;
  }

  private reserve(bytes: number): ArrayBuffer {
    const { memory } = this.kernel;
    const lacking = bytes - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES) + GROWTH_PAGES);
    return memory.buffer;
  }
}
