import type { StatePaths } from '../config/paths.ts';
import type { Reply } from '../operations/reply.ts';
import type { Session } from '../operations/session.ts';
import { installedBuild, VERSION } from '../support/package.ts';
import { type Answer, type DaemonMessage, type Job, onMessage, readRecord, send } from './protocol.ts';

// A daemon that takes longer than this to accept a job is stopped or stuck.
const ACCEPT_TIMEOUT_MS = 2000;

/** Read at the start: a server that outlives an upgrade still runs the old code. */
export const OWN_BUILD = installedBuild();

/** Has the daemon do a job. Gives nothing where the caller should do it instead, which is then safe. */
export function askDaemon(
  paths: StatePaths,
  describeJob: () => Job,
  { signal, onProgress }: Pick<Session, 'signal' | 'onProgress'> = {},
): Promise<Answer | undefined> {
  const record = readRecord(paths);
  if (!record || signal?.aborted || process.env.PITH_NO_DAEMON) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const request = { version: VERSION, build: OWN_BUILD, paths, env: process.env, job: describeJob() };
    const socket = process.getBuiltinModule('node:net').connect(record.address);
    const hangUp = (): void => void socket.destroy();
    let answer: Answer | undefined;
    signal?.addEventListener('abort', hangUp);
    socket.setTimeout(ACCEPT_TIMEOUT_MS, hangUp).on('close', () => {
      signal?.removeEventListener('abort', hangUp);
      resolve(answer ?? (signal?.aborted ? failure('cancelled', 'The call was cancelled.') : undefined));
    });
    onMessage<DaemonMessage>(socket, (message) => {
      if (message.type === 'accepted') {
        if (message.mutates) answer = failure('daemon_lost', LOST);
        send(socket.setTimeout(0), 'go');
      } else if (message.type === 'progress') onProgress?.(message.repoId, message.progress);
      else {
        answer = message;
        hangUp();
      }
    });
    send(socket, request);
  });
}

const LOST = 'The daemon ended during this call, which may or may not have taken effect. Check before repeating it.';

function failure(code: string, message: string): Answer {
  const reply: Reply = {
    text: `[${code}] ${message}`,
    structured: { error: { code, message } },
    tokens: 0,
    isError: true,
  };
  return { reply };
}
