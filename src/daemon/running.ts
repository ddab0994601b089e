import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { tryLock } from '../storage/database.ts';
import { replaceFile } from '../storage/replace-file.ts';
import { removePath } from '../support/locked-files.ts';
import { VERSION } from '../support/package.ts';

export interface RunningServer {
  kind: 'stdio' | 'http' | 'daemon' | 'proxy' | 'dashboard';
  pid: number;
  version: string;
  /** Milliseconds since 1970. */
  startedAt: number;
  /** A URL or a socket. Never a token. */
  address?: string;
  /** The name of the folder that it was started for. */
  workspace?: string;
}

/** Lists this process among the running servers until it ends. A state folder that cannot be written only hides it. */
export function announceServer(
  paths: StatePaths,
  details: Pick<RunningServer, 'kind' | 'address' | 'workspace'>,
): void {
  const base = join(paths.state, 'servers', `${details.kind}-${process.pid}`);
  const server: RunningServer = { ...details, pid: process.pid, version: VERSION, startedAt: Date.now() };
  try {
    runningServers(paths);
    // The lock is the proof of life: unlike a process id, it cannot outlast its holder.
    const unlock = tryLock(`${base}.lock`);
    if (!unlock) return;
    replaceFile(`${base}.json`, JSON.stringify(server));
    process.once('exit', () => {
      unlock();
      forget(base);
    });
  } catch {
    // Serving matters more than being listed.
  }
}

/** Oldest first. Clears away the records of servers that were killed. */
export function runningServers({ state }: StatePaths): RunningServer[] {
  const folder = join(state, 'servers');
  const records = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return records
    .flatMap((name) => readIfAlive(join(folder, name.replace(/\.json$/, ''))) ?? [])
    .sort((a, b) => a.startedAt - b.startedAt);
}

/** Lets exit handlers run on the signals that stop a server. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => process.exit(signal === 'SIGTERM' ? 0 : 128 + constants.signals[signal]));
  }
}

function readIfAlive(base: string): RunningServer | undefined {
  try {
    const unlock = tryLock(`${base}.lock`);
    if (!unlock) return JSON.parse(readFileSync(`${base}.json`, 'utf8')) as RunningServer;
    unlock();
    forget(base);
  } catch {
    // It ended while it was being read.
  }
  return undefined;
}

function forget(base: string): void {
  for (const suffix of ['.json', '.lock']) removePath(base + suffix, { force: true });
}
