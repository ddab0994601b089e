import type { Progress } from '../../index/update.ts';
import type { Session } from '../../operations/session.ts';
import { messageOf } from '../../support/error.ts';
import { Background } from './background.ts';

interface Job {
  repoId: string;
  full: boolean;
  progress?: Progress;
}

export interface JobsState {
  /** The first is under way; the others wait. */
  queue: Job[];
  log: { id: number; time: number; text: string; isError: boolean }[];
}

const LOG_LINES = 200;

/** Reindexes one repository at a time, each in a process of its own. It goes on when the page is closed. */
export class IndexJobs {
  readonly state: JobsState = { queue: [], log: [] };
  private cancellation = new AbortController();
  private draining?: Promise<void>;

  constructor(private readonly caller: Pick<Session, 'identity' | 'folder'>) {}

  add(repoIds: string[], full: boolean): void {
    const { queue } = this.state;
    for (const repoId of repoIds) if (!queue.some((job) => job.repoId === repoId)) queue.push({ repoId, full });
    if (queue.length) this.draining ??= this.drain();
  }

  /** Resolves once the indexing process is gone. */
  async cancel(): Promise<void> {
    for (const { repoId } of this.state.queue.splice(1)) this.log(`${repoId}: cancelled before it began.`);
    this.cancellation.abort();
    await this.draining;
  }

  private async drain(): Promise<void> {
    const { queue } = this.state;
    for (; queue.length; queue.shift()) await this.run(queue[0]);
    this.draining = undefined;
  }

  private async run(job: Job): Promise<void> {
    const { repoId, full } = job;
    this.cancellation = new AbortController();
    const { signal } = this.cancellation;
    const input = { name: 'reindex', args: { repo_id: repoId, full } };
    this.log(`${repoId}: ${full ? 'rebuilding' : 'indexing'}…`);
    try {
      const reply = await Background.runAlone({ ...this.caller, action: 'tool', input }, signal, (progress) => {
        job.progress = progress;
      });
      this.log((reply as { text: string }).text);
    } catch (error) {
      if (signal.aborted) this.log(`${repoId}: cancelled. The next run goes on from here.`);
      else this.log(`${repoId}: ${messageOf(error)}`, true);
    }
  }

  private log(text: string, isError = false): void {
    const { log } = this.state;
    log.push({ id: (log.at(-1)?.id ?? 0) + 1, time: Date.now(), text, isError });
    if (log.length > LOG_LINES) log.shift();
  }
}
