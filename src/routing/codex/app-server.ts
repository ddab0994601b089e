import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { codeOf, PithError } from '../../support/error.ts';
import { parseJson } from '../../support/json.ts';
import { NEUTRAL_FOLDER } from '../../support/programs.ts';

interface Message {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

export interface Handlers {
  onNotification(method: string, params: unknown): void;
  /** The answer to a request from Codex, or nothing if there is none to give. */
  onRequest(method: string, params: unknown): object | undefined;
}

const METHOD_NOT_FOUND = -32601;
const EXIT_GRACE_MS = 3000;
const KEPT_STDERR_LENGTH = 600;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** A running `codex app-server`: JSON-RPC without the version field, one message a line. */
export class AppServer {
  /** Rejects when the process ends or `signal` aborts. Race every wait against it. */
  readonly failure: Promise<never>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private readonly pending = new Map<Message['id'], (message: Message) => void>();
  private lastId = 0;

  constructor(
    [program, ...args]: string[],
    signal: AbortSignal,
    private readonly handlers: Handlers,
  ) {
    // Never started inside the repository, where a file named `codex` could stand in for the program.
    const options = { cwd: NEUTRAL_FOLDER, detached: HAS_PROCESS_GROUPS, windowsHide: true };
    this.child = spawn(program, [...args, 'app-server'], options) as ChildProcessWithoutNullStreams;
    let stderr = '';
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + stripVTControlCharacters(text)).slice(-KEPT_STDERR_LENGTH);
    });
    // A write to a dead process fails here, and its exit says why.
    this.child.stdin.on('error', () => {});
    createInterface({ input: this.child.stdout }).on('line', (line) => this.receive(line));
    this.exited = new Promise((resolve) => this.child.once('exit', resolve).once('error', resolve));
    this.failure = new Promise((_, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      this.child.on('error', (error) => reject(startError(program, error)));
      // What it started may hold its pipes open, which would put off `close`.
      this.child.once('exit', () => this.killGroup());
      this.child.once('close', (code, killedBy) => {
        reject(new PithError('codex_failed', `Codex ended early (${killedBy ?? `exit ${code}`}). ${stderr.trim()}`));
      });
    });
    this.failure.catch(() => {});
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    const { result, error } = await Promise.race([this.failure, this.ask(method, params)]);
    if (error) throw new PithError('codex_failed', `Codex refused ${method}: ${error.message}`);
    return result as Result;
  }

  notify(method: string): void {
    this.send({ method });
  }

  /** Lets Codex stop a turn and its commands by itself, then ends whatever is left. */
  async close(runningTurn?: { threadId: string; turnId: string }): Promise<void> {
    const withinGrace = (work: Promise<unknown>): Promise<unknown> =>
      Promise.race([work, this.exited, delay(EXIT_GRACE_MS, undefined, { ref: false })]);
    if (runningTurn) await withinGrace(this.ask('turn/interrupt', runningTurn));
    this.child.stdin.end();
    await withinGrace(this.exited);
    if (this.child.exitCode === null && this.child.signalCode === null) this.killGroup();
    await this.exited;
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private killGroup(): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined) return;
    try {
      if (HAS_PROCESS_GROUPS) process.kill(-pid, 'SIGKILL');
      else if (exitCode === null) spawn.sync('taskkill', ['/pid', `${pid}`, '/t', '/f'], { cwd: NEUTRAL_FOLDER });
    } catch {
      // The group is already empty.
    }
  }

  private ask(method: string, params: object): Promise<Message> {
    const id = ++this.lastId;
    this.send({ id, method, params });
    return new Promise((resolve) => this.pending.set(id, resolve));
  }

  private send(message: Message): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private receive(line: string): void {
    // Launchers print notices of their own, which are no JSON.
    const message: Message = parseJson(line) ?? {};
    const { id, method, params = {} } = message;
    if (method === undefined) this.pending.get(id)?.(message);
    else if (id === undefined) this.handlers.onNotification(method, params);
    else {
      const result = this.handlers.onRequest(method, params);
      this.send(result ? { id, result } : { id, error: { code: METHOD_NOT_FOUND, message: `Pith has no ${method}` } });
    }
  }
}

function startError(program: string, error: Error): PithError {
  const fix = 'Install it with `npm install -g @openai/codex`, or set runner.command in config.toml.';
  return codeOf(error) === 'ENOENT'
    ? new PithError('codex_missing', `Codex was not found (${program}). ${fix}`)
    : new PithError('codex_failed', `Codex could not be started (${program}: ${codeOf(error)}).`);
}
