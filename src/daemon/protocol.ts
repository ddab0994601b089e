import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import type { Progress } from '../index/update.ts';
import type { Toolset } from '../operations/operation.ts';
import type { Reply } from '../operations/reply.ts';
import type { Session } from '../operations/session.ts';

/**
 * One connection carries one job, as lines of JSON: the client's `Request`, the daemon's `accepted`, the client's `go`,
 * any `progress`, and `done`. Nothing runs before `go`, so a client that gives up earlier can safely do the job itself.
 * Closing the connection cancels the job.
 */
export interface Request {
  /** With `build`, the part that every release must keep: it decides which daemon yields. */
  version: string;
  build: string;
  paths: StatePaths;
  env: NodeJS.ProcessEnv;
  job: Job;
}

export type Caller = Pick<Session, 'surface' | 'identity' | 'folder'>;
export type SentSession = Omit<Session, 'toolsets' | 'signal' | 'onProgress'> & { toolsets: Toolset[] };

export type Job =
  | { kind: 'call'; session: SentSession; name: string; args: Record<string, unknown> }
  | { kind: 'command'; caller: Caller; words: string[] }
  | { kind: 'warm'; folder: string }
  | { kind: 'ping' };

export interface Answer {
  reply?: Reply;
  /** Whether the command line asked for the structured form. */
  json?: boolean;
}

export type DaemonMessage =
  | { type: 'accepted'; mutates: boolean }
  | { type: 'progress'; repoId: string; progress: Progress }
  | ({ type: 'done' } & Answer);

/** What a running daemon leaves for its clients. */
export interface DaemonRecord {
  pid: number;
  version: string;
  address: string;
  /** The commands that it may run, so that no other waits for it. */
  commands?: string[];
}

const MAX_MESSAGE_LENGTH = 128 * 1024 * 1024;

export function recordFile({ state }: StatePaths): string {
  return join(state, 'daemon.json');
}

export function readRecord(paths: StatePaths): DaemonRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(recordFile(paths), 'utf8')) as DaemonRecord;
    // Throws unless that process is this user's and lives. Anyone might have taken the address of one that died.
    process.kill(record.pid, 0);
    return record;
  } catch {
    return undefined;
  }
}

export function send(socket: Socket, message: Request | DaemonMessage | 'go'): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** A message that cannot be read or handled ends the connection, as does any error on it. */
export function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  let pending = '';
  socket.setEncoding('utf8').on('error', () => {});
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop() as string;
    try {
      for (const line of lines) handle(JSON.parse(line) as Message);
    } catch {
      socket.destroy();
    }
    if (pending.length > MAX_MESSAGE_LENGTH) socket.destroy();
  });
}
