import { spawn } from 'node:child_process';
import type { ShellSettings } from '../config/shell.ts';
import { PithError } from '../support/error.ts';
import { checkCommandLine } from './policy.ts';
import { endOf, findBash, signalGroup, signalTree, withRealPipes } from './process.ts';

export interface ConfinedRun {
  output: string;
  exitCode: number;
  isTimedOut: boolean;
}

interface Options {
  root: string;
  settings: ShellSettings;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Of a longer output, this much of the start and of the end is kept. */
const END_BYTES = 4 * 1024 * 1024;

/** Pith's own tokens, and what would make bash read a checked line differently. */
const WITHHELD_VARIABLE = /^(PITH_\w*TOKEN|BASH_ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|CDPATH|GLOBIGNORE)$/;

/** Runs a command line in the root if the lists allow it. Nothing that it starts in its process group outlives it. */
export async function runConfined(line: string, { root, settings, timeoutMs, signal }: Options): Promise<ConfinedRun> {
  const bash = findBash();
  if (!bash) throw new PithError('unsupported', 'run_shell needs bash, which was not found. On Windows, use WSL.');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD_VARIABLE.test(name)));
  checkCommandLine(line, settings, { root, bash, env });
  signal?.throwIfAborted();

  const gated = ['--norc', '-c', 'read -r && exec "$@" < /dev/null', 'pith', bash, '--norc', '-P', '-c', line];
  const child = spawn(...withRealPipes([bash, gated], { isJoined: true }), { cwd: root, env, detached: true });
  const output = new OutputEnds();
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data: Buffer) => output.add(data));
  const stop = (): void => {
    if (!child.pid) return;
    if (child.exitCode === null && !child.signalCode) signalTree(child.pid, 'SIGKILL');
    signalGroup(child.pid, 'SIGKILL');
  };
  let isTimedOut = false;
  const timer = setTimeout(() => {
    isTimedOut = true;
    stop();
  }, timeoutMs);
  child.once('exit', () => clearTimeout(timer));
  signal?.addEventListener('abort', stop);
  // If this process is killed, the time limit dies with it. The guard then finds its input closed, and ends the group.
  const guard = spawn(bash, ['--norc', '-c', `read; kill -KILL -- -${child.pid}`], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', stop);
  // The command waits for this line, so it never runs unguarded.
  child.stdin.on('error', () => {}).end('\n');
  try {
    const { exitCode } = await endOf(child);
    return { output: output.text(), exitCode, isTimedOut };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    guard.kill('SIGKILL');
    stop();
  }
}

class OutputEnds {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private headBytes = 0;
  private tailBytes = 0;
  private lostBytes = 0;

  add(data: Buffer): void {
    if (this.headBytes < END_BYTES) {
      this.head.push(data);
      this.headBytes += data.length;
      return;
    }
    this.tail.push(data);
    this.tailBytes += data.length;
    while (this.tailBytes > END_BYTES) {
      const lost = this.tail.shift()?.length ?? 0;
      this.tailBytes -= lost;
      this.lostBytes += lost;
    }
  }

  text(): string {
    const gap = this.lostBytes ? `\n[${this.lostBytes} bytes were not kept]\n` : '';
    return Buffer.concat([...this.head, Buffer.from(gap), ...this.tail]).toString();
  }
}
