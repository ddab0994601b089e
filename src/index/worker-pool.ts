import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { flagLock } from '../languages/wasm.ts';
import { builtFile } from '../support/package.ts';
import type { BatchResult, NewContent, ParsedContent, ParsedSegment } from './batch.ts';

export const DEFAULT_WORKERS = Math.min(availableParallelism(), 8);

// Left alone, newer releases of Node let each thread's young generation grow past 100 MB. They also need more
// memory to compile grammars, so they get less of it than Node 20, which parses faster with more.
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: process.version.startsWith('v20.') ? 24 : 12 };

/** Parser threads. Callers bound how many run by how many batches they have under way. */
export class WorkerPool {
  private idle: Worker[] = [];

  constructor() {
    flagLock();
  }

  async parse(batch: NewContent[]): Promise<ParsedSegment[]> {
    const worker = this.idle.pop() ?? new Worker(builtFile('chunks', 'worker.js'), { resourceLimits: RESOURCE_LIMITS });
    worker.ref();
    worker.postMessage(batch);
    const [{ segments, crashed, isFull }] = (await once(worker, 'message')) as [BatchResult];
    worker.unref();
    if (!crashed && !isFull) {
      this.idle.push(worker);
      return segments;
    }
    void worker.terminate();
    const unread = batch.slice(segments.flatMap(({ contents }) => contents).length);
    return unread.length ? [...segments, ...(await this.parse(unread))] : segments;
  }

  /** The facts and comments of a text that is in no index. */
  async read(language: string, bytes: Uint8Array): Promise<ParsedContent> {
    const [{ contents }] = await this.parse([{ key: '', language, bytes, isOnlyRead: true }]);
    return contents[0];
  }

  /** Loads grammars ahead of the first edit. */
  async warm(languages: string[]): Promise<void> {
    await this.parse(languages.map((language) => ({ key: '', language, bytes: new Uint8Array() })));
  }

  /** Ends idle workers beyond `keep`, which returns their memory. */
  shrink(keep: number): void {
    for (const worker of this.idle.splice(keep)) void worker.terminate();
  }
}
