import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Identity } from '../../governance/identity.ts';
import type { Progress } from '../../index/update.ts';
import { PithError } from '../../support/error.ts';
import { builtFile } from '../../support/package.ts';

export interface Task {
  action: string;
  input: unknown;
  identity: Identity;
  folder: string;
  adminToken?: string;
}

export interface Report {
  id: number;
  progress?: Progress;
  output?: unknown;
  error?: { code: string; message: string };
}

/** A process that runs slow actions. Unlike a signal, ending it stops even work that never yields. */
export class Background {
  private child?: ChildProcess;
  private readonly waiting = new Map<number, (report: Report) => void>();
  private lastId = 0;

  /** Runs one task in a process that ends with it, or when `signal` aborts. */
  static async runAlone(task: Task, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<unknown> {
    const background = new Background('once');
    const stop = (): Promise<void> => background.stop();
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    try {
      return await background.run(task, onProgress);
    } finally {
      signal.removeEventListener('abort', stop);
      await stop();
    }
  }

  constructor(private readonly life: 'once' | 'long') {}

  run(task: Task, onProgress?: (progress: Progress) => void): Promise<unknown> {
    const id = ++this.lastId;
    this.child ??= this.start();
    this.child.send({ id, ...task });
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ progress, output, error }) => {
        if (progress) return onProgress?.(progress);
        this.waiting.delete(id);
        if (error) reject(new PithError(error.code, error.message));
        else resolve(output);
      });
    });
  }

  /** Fails the tasks under way. The next one starts a new process. */
  async stop(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  private start(): ChildProcess {
    const child = fork(builtFile('pith.js'), ['dashboard-worker', this.life], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const kill = (): boolean => child.kill('SIGKILL');
    const onEnd = (): void => {
      process.off('exit', kill);
      if (this.child !== child) return;
      this.child = undefined;
      const error = { code: 'stopped', message: 'The work was stopped before it finished.' };
      for (const [id, settle] of this.waiting) settle({ id, error });
    };
    process.once('exit', kill);
    return child
      .on('message', (report: Report) => this.waiting.get(report.id)?.(report))
      .on('error', onEnd)
      .on('exit', onEnd);
  }
}
