import { PithError } from '../../support/error.ts';
import { VERSION } from '../../support/package.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { clip, escapeRegExp } from '../../support/text.ts';
import { relativeInside } from '../../workspace/jail.ts';
import type { Tier } from '../modes.ts';
import { AppServer } from './app-server.ts';
import { chooseModel, listModels, type ModelChoice } from './models.ts';
import { type TokenUsage, Transcript, type Turn } from './transcript.ts';

export interface CodexTask {
  /** The program and any arguments before `app-server`. */
  command: string[];
  root: string;
  /** Called while Codex starts. Its time does not count toward the limit. */
  prompt(): Promise<string>;
  tier: Tier;
  pinnedModel?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  onStatus?(status: string): void;
}

export interface CodexResult extends ModelChoice {
  threadId: string;
  answer: string;
  usage: TokenUsage | null;
  declined: string[];
  changedFiles: string[];
}

const MAX_STATUS_LENGTH = 300;

/** Runs one turn in a Codex process of its own, which has ended by the time this returns or throws. */
export async function runCodex(task: CodexTask): Promise<CodexResult> {
  const { root, timeoutMs, signal } = task;
  const cancelled = new PithError('cancelled', 'The task was cancelled.');
  if (signal?.aborted) throw cancelled;
  const timedOut = new PithError(
    'timeout',
    `Codex did not finish in ${timeoutMs} ms and was stopped; raise timeout_ms.`,
  );
  const stop = new AbortController();
  const cancel = (): void => stop.abort(cancelled);
  const presentable = (text: string): string => withRelativePaths(maskSecrets(text), root);
  const report = (status: string): void => task.onStatus?.(clip(presentable(status), MAX_STATUS_LENGTH));
  const transcript = new Transcript(report);
  const server = new AppServer(task.command, stop.signal, transcript);
  let timer: NodeJS.Timeout | undefined;
  signal?.addEventListener('abort', cancel);
  let runningTurn: { threadId: string; turnId: string } | undefined;
  try {
    const text = await task.prompt();
    timer = setTimeout(() => stop.abort(timedOut), timeoutMs);
    await handshake(server, root);
    const choice = chooseModel(await listModels(server), task.tier, task.pinnedModel);
    report(`Using ${choice.model}${choice.effort ? ` at ${choice.effort} effort` : ''}`);
    // No sandbox and no approval policy are sent, so the user's own stand.
    const started = { model: choice.model, cwd: root };
    const { thread, model } = await server.request<{ thread: { id: string }; model?: string }>('thread/start', started);
    const threadId = thread.id;
    transcript.threadId = threadId;
    const input = [{ type: 'text', text, text_elements: [] }];
    const { turn } = await server.request<{ turn: Turn }>('turn/start', { threadId, input, effort: choice.effort });
    runningTurn = { threadId, turnId: turn.id };
    const outcome = await Promise.race([transcript.completed, server.failure]);
    runningTurn = undefined;
    if (outcome.status !== 'completed') throw turnError(outcome, choice.model);
    return {
      ...choice,
      model: model ?? choice.model,
      threadId,
      answer: presentable(transcript.answer),
      usage: transcript.usage,
      declined: transcript.declined.map(presentable),
      changedFiles: [...transcript.changedFiles].map((path) => relativeInside(root, path) ?? path),
    };
  } catch (error) {
    if (!(error instanceof PithError)) throw error;
    const resume = transcript.threadId
      ? ` Edits made so far remain. To go on: codex resume ${transcript.threadId}`
      : '';
    throw new PithError(error.code, presentable(error.message) + resume);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    await server.close(runningTurn);
  }
}

/** Only where the root is the start of a path: under `/app`, `src/app/page.tsx` and `/application` stay whole. */
export function withRelativePaths(text: string, root: string): string {
  const start = new RegExp(
    `(?<![\\p{L}\\d_./~-])${escapeRegExp(root)}(?:(/)(?=[\\p{L}\\d_.])|(?![\\p{L}\\d_-]|\\.\\w))`,
    'gu',
  );
  return text.replace(start, (_, slash) => (slash ? '' : '.'));
}

async function handshake(server: AppServer, root: string): Promise<void> {
  await server.request('initialize', {
    clientInfo: { name: 'pith', title: 'Pith', version: VERSION },
    capabilities: null,
  });
  server.notify('initialized');
  // With a broken config Codex starts on its defaults, without the user's provider and sandbox. This fails instead.
  await server.request('config/read', { cwd: root });
  const login = await server.request<{ account: unknown; requiresOpenaiAuth: boolean }>('account/read', {});
  if (login.requiresOpenaiAuth && !login.account) {
    throw new PithError('codex_logged_out', 'Codex is not logged in. Run `codex login`.');
  }
}

function turnError({ status, error }: Turn, model: string): PithError {
  const cause = clip(maskSecrets(error?.message ?? 'no reason was given'), 800);
  return /unauthorized|"httpStatusCode":401/.test(JSON.stringify(error?.codexErrorInfo ?? ''))
    ? new PithError('codex_logged_out', `Codex's login was rejected (${cause}). Run \`codex login\`.`)
    : new PithError('turn_failed', `The turn on ${model} ended as ${status} (${cause}).`);
}
