import { type ChildProcess, execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { windowsProgram } from '../support/programs.ts';

export interface Ending {
  /** As a shell reports it: 128 and the signal's number for a command that was killed. */
  exitCode: number;
  signal?: NodeJS.Signals;
}

export type Invocation = [file: string, args: string[]];

/** How long output may still arrive after a command has ended, when something that it started keeps the pipe. */
const LINGER_MS = 1000;

export function findBash(): string | undefined {
  const folders = (process.env.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
  return [...folders, '/bin'].map((folder) => `${folder}/bash`).find(existsSync);
}

/** The user's shell if it reads bash's syntax, which is what agents write. */
export function shellFor(line: string): Invocation {
  const shell = /[\\/](ba|z)sh(\.exe)?$/.test(process.env.SHELL ?? '') ? process.env.SHELL : findBash();
  if (process.platform === 'win32' && !shell) {
    return [windowsProgram('WindowsPowerShell/v1.0/powershell.exe'), ['-NoProfile', '-Command', line]];
  }
  // Bash would read ~/.bashrc when its input is a socket, which is what Node's pipes are.
  return [shell ?? '/bin/sh', [...(shell?.includes('bash') ? ['--norc'] : []), '-c', line]];
}

/**
 * Node gives a child sockets for pipes, and Linux cannot open a socket by name, so `echo > /dev/stderr` would fail.
 * This puts real pipes in between. Joining the two streams there keeps their order.
 */
export function withRealPipes([file, args]: Invocation, { isJoined }: { isJoined: boolean }): Invocation {
  const bash = process.platform === 'linux' && findBash();
  if (!bash) return [file, args];
  const relay = '>(trap "" INT TERM HUP QUIT; PATH=/usr/bin:/bin:$PATH exec cat)';
  const script = `exec "$@" ${isJoined ? `> ${relay} 2>&1` : `2> ${relay.replace(/\)$/, ' >&2)')} > ${relay}`}`;
  return [bash, ['--norc', '-c', script, 'pith', file, ...args]];
}

/** Waits for the command and its output, but not for what it left running. */
export function endOf(child: ChildProcess): Promise<Ending> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    child.once('error', reject);
    child.once('exit', () => {
      const stopReading = (): void => {
        child.stdout?.destroy();
        child.stderr?.destroy();
      };
      // The second step lets the pipes be read once more, in case this process was the slow one.
      timer = setTimeout(() => (timer = setTimeout(stopReading, LINGER_MS / 2)), LINGER_MS / 2);
    });
    child.once('close', (code, signal) => {
      clearTimeout(timer);
      if (!signal) return resolve({ exitCode: code ?? 1 });
      resolve({ exitCode: 128 + process.getBuiltinModule('node:os').constants.signals[signal], signal });
    });
  });
}

/** Signals a process and all its descendants, including those that have left its process group. */
export function signalTree(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') {
    attempt(() => execFileSync(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' }));
    return;
  }
  const tree = [pid];
  for (const member of tree) tree.push(...(attempt(() => childrenOf(member)) ?? []));
  for (const member of tree) attempt(() => process.kill(member, signal));
}

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  attempt(() => process.kill(-leader, signal));
}

function childrenOf(pid: number): number[] {
  const lists =
    process.platform === 'linux'
      ? readdirSync(`/proc/${pid}/task`).map((task) =>
          attempt(() => readFileSync(`/proc/${pid}/task/${task}/children`)),
        )
      : [execFileSync('pgrep', ['-P', String(pid)])];
  return lists.join(' ').split(/\s+/).filter(Boolean).map(Number);
}

/** A process may end at any moment, and then there is nothing left to do about it. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
