import { createServer, type Socket } from 'node:net';
import { join, parse } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Engine } from '../operations/engine.ts';
import type { Operation } from '../operations/operation.ts';
import { callOperation } from '../operations/pipeline.ts';
import type { Session } from '../operations/session.ts';
import { tryLock } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { installedBuild, VERSION } from '../support/package.ts';
import { tokenCounter } from '../tokens/count.ts';
import { publish } from './address.ts';
import { askDaemon, OWN_BUILD } from './client.ts';
import { sharedCall } from './dispatch.ts';
import { sharesEnvironment } from './environment.ts';
import {
  type Answer,
  type DaemonRecord,
  type Job,
  onMessage,
  type Request,
  readRecord,
  type SentSession,
  send,
} from './protocol.ts';

export interface ParsedCommand {
  operation: Operation;
  args: Record<string, unknown>;
  json: boolean;
}

export interface CommandLines {
  names: string[];
  parse(words: string[]): ParsedCommand | undefined;
}

interface Work {
  mutates: boolean;
  run(live: Pick<Session, 'signal' | 'onProgress'>): Promise<Answer>;
}

/** Asks a service manager to start it again. */
const EXIT_TO_RESTART = 75;
const SWEEP_MS = 60_000;
const IDLE_INDEX_MS = 2 * 60 * 60_000;
const PROGRESS_MS = 50;
const DRAIN_MS = 30_000;
const HANDOVER_MS = 10_000;

/** The one process that keeps indexes warm for this user's commands and stdio servers. */
export class Daemon {
  private readonly jobs = new Set<Promise<unknown>>();
  private stepDown?: () => void;

  constructor(
    private readonly engine: Engine,
    private readonly commands: CommandLines,
  ) {}

  /** Gives the record of the daemon that now serves: this one, or one as new that ran already. */
  async start(): Promise<DaemonRecord> {
    const { paths } = this.engine;
    const unlock = await this.takeOver();
    if (typeof unlock !== 'function') return unlock;
    await tokenCounter();
    const { address, withdraw } = await publish(
      createServer((socket) => this.serve(socket)),
      paths,
      this.commands.names,
    );
    this.stepDown = () => {
      withdraw();
      unlock();
    };
    // Holding a project's folder would keep it from being removed or unmounted.
    process.chdir(parse(process.cwd()).root);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => this.stop(0));
    setInterval(() => this.sweep(), SWEEP_MS);
    return { pid: process.pid, version: VERSION, address };
  }

  private async takeOver(): Promise<(() => void) | DaemonRecord> {
    const { paths } = this.engine;
    for (const deadline = Date.now() + HANDOVER_MS; Date.now() < deadline; await setTimeout(50)) {
      const unlock = tryLock(join(paths.state, 'daemon.lock'));
      if (unlock) return unlock;
      // An older one steps down on hearing from this one.
      await askDaemon(paths, () => ({ kind: 'ping' }));
      const record = readRecord(paths);
      if (record && !isNewer(VERSION, record.version)) return record;
    }
    throw new PithError('daemon_running', 'Another daemon holds the lock and does not answer. See: pith servers');
  }

  private serve(socket: Socket): void {
    let work: Work | undefined;
    onMessage<Request | 'go'>(socket, (message) => {
      if (message !== 'go') {
        work = this.accepts(message) ? this.workFor(message.job) : undefined;
        if (work) send(socket, { type: 'accepted', mutates: work.mutates });
        else socket.destroy();
      } else if (work) this.run(work, socket);
    });
  }

  private accepts(request: Request): boolean {
    if (request.build !== OWN_BUILD && installedBuild() !== OWN_BUILD) this.stop(EXIT_TO_RESTART);
    else if (isNewer(request.version, VERSION)) this.stop(0);
    return !!this.stepDown && request.build === OWN_BUILD && sharesEnvironment(this.engine, request);
  }

  private workFor(job: Job): Work | undefined {
    if (job.kind === 'call') return this.call(job.session, job.name, job.args);
    if (job.kind === 'warm') {
      // A failure here comes again, with its reason, in the reply to the first call.
      const ignore = (): Answer => ({});
      return { mutates: false, run: () => this.engine.warm(job.folder).then(ignore, ignore) };
    }
    const parsed = job.kind === 'command' && this.commands.parse(job.words);
    if (!parsed) return undefined;
    const { operation, args, json } = parsed;
    const format = json ? 'structured' : 'text';
    return this.call({ ...job.caller, format, toolsets: [operation.toolset] }, operation.name, args);
  }

  private call(sent: SentSession, name: string, args: Record<string, unknown>): Work | undefined {
    const shared = sharedCall(name, args);
    const run: Work['run'] = async (live) => ({
      reply: await callOperation(this.engine, { ...sent, ...live, toolsets: new Set(sent.toolsets) }, name, args),
      json: sent.format === 'structured',
    });
    return shared && { ...shared, run };
  }

  private run(work: Work, socket: Socket): void {
    const cancel = new AbortController();
    const abort = (): void => cancel.abort();
    let reportedAt = performance.now();
    socket.once('close', abort);
    const job = work
      .run({
        signal: cancel.signal,
        onProgress(repoId, progress) {
          if (performance.now() - reportedAt < PROGRESS_MS || !socket.writable) return;
          reportedAt = performance.now();
          send(socket, { type: 'progress', repoId, progress });
        },
      })
      .then((answer) => {
        send(socket.off('close', abort), { type: 'done', ...answer });
        return new Promise<void>((flushed) => socket.end(flushed));
      })
      .catch(() => socket.destroy())
      .finally(() => this.jobs.delete(job));
    this.jobs.add(job);
  }

  private sweep(): void {
    if (installedBuild() !== OWN_BUILD) this.stop(EXIT_TO_RESTART);
    else if (readRecord(this.engine.paths)?.pid !== process.pid) process.exit(EXIT_TO_RESTART);
    else if (this.jobs.size === 0) this.engine.releaseUnusedSince(Date.now() - IDLE_INDEX_MS);
  }

  /** Makes way at once, and ends when the jobs under way have. */
  private stop(exitCode: number): void {
    if (!this.stepDown) return;
    this.stepDown();
    this.stepDown = undefined;
    const drained = async (): Promise<void> => {
      // A job that was accepted just now has yet to get its `go`.
      do await Promise.all([...this.jobs, setTimeout(PROGRESS_MS)]);
      while (this.jobs.size > 0);
    };
    void Promise.race([drained(), setTimeout(DRAIN_MS)]).then(() => process.exit(exitCode));
  }
}

/** A release is newer than its own pre-releases. */
export function isNewer(version: string, than: string): boolean {
  const key = (text: string): string => (text.includes('-') ? text.replace('-', '.a') : `${text}.b`);
  return key(version).localeCompare(key(than), 'en', { numeric: true }) > 0;
}
