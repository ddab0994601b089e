import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { PithError } from '../support/error.ts';
import { builtFile } from '../support/package.ts';
import type { Tree } from './tree.ts';

export type WalkResult =
  { paths: string; stamps: Float64Array; skipped: Map<string, string> } | Pick<PithError, 'code' | 'message'>;

/** A `Tree` that is walked on another thread, so that a single command can read its index meanwhile. */
export class ThreadedTree implements Pick<Tree, keyof Tree> {
  files = new Map<string, number>();
  skipped = new Map<string, string>();
  readonly isWatched = false;

  constructor(private readonly root: string) {}

  async refresh(): Promise<Set<string>> {
    const worker = new Worker(builtFile('chunks', 'walk-worker.cjs'), { workerData: this.root });
    const [result] = (await once(worker, 'message')) as [WalkResult];
    if ('code' in result) throw new PithError(result.code, result.message);
    const before = this.files;
    const paths = result.paths ? result.paths.split('\0') : [];
    this.files = new Map();
    for (let at = 0; at < paths.length; at++) this.files.set(paths[at], result.stamps[at]);
    this.skipped = result.skipped;
    return new Set([...before.keys(), ...paths]);
  }

  close(): void {}
}
