import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { UserFilter } from '../config/shell.ts';
import { builtFile } from '../support/package.ts';
import type { ShellResult } from './tool-results.ts';

/** Runs the filters in a thread, so that one that stalls holds up no stream and can be stopped. */
export class Shortener {
  private worker: Worker;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly filters: UserFilter[]) {
    this.worker = this.newWorker();
  }

  /** Gives nothing for a result that stays as it is, which includes any not done by the deadline. */
  shorten(result: ShellResult, deadline: AbortSignal): Promise<string | undefined> {
    const turn = this.queue.then(async () => {
      if (deadline.aborted) return undefined;
      try {
        this.worker.postMessage(result);
        const [text] = await once(this.worker, 'message', { signal: deadline });
        return text as string | undefined;
      } catch {
        void this.worker.terminate();
        this.worker = this.newWorker();
        return undefined;
      }
    });
    this.queue = turn;
    return turn;
  }

  /** Waits for the thread to load, so that the first request's deadline is not spent on that. */
  async warm(): Promise<void> {
    await this.shorten({ path: [], command: '', text: '', isError: false }, new AbortController().signal);
  }

  private newWorker(): Worker {
    const worker = new Worker(builtFile('chunks', 'proxy-worker.js'), { workerData: this.filters });
    worker.on('error', () => {}).unref();
    return worker;
  }
}
