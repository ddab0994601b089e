import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';

/** One model context, as a host's hooks name it. */
export interface ContextId {
  conversation: string;
  /** Absent for the main agent. */
  agent?: string;
  /** The user's prompt. A user can rewind a conversation between prompts, and no hook tells. */
  turn?: string;
}

/** Something that was sent to a context. */
export interface Holding {
  /** What was asked for. A later holding with the same key replaces an earlier one. */
  key: string;
  path: string;
  version: string;
}

type Row = Holding & Omit<ContextId, 'conversation'> & { time: number };

/** Once its prompt cache has expired, a host may clear old tool results, and no hook tells. */
const IDLE_MS = 5 * 60_000;
const MAX_FILE_BYTES = 256 * 1024;

/**
 * What one context is known to hold. Each doubt counts as "not held", which only means that content is sent again.
 * A conversation is one file of appended lines, so that hooks need no database and no lock.
 */
export class Holdings {
  private readonly file: string;

  constructor(
    private readonly paths: StatePaths,
    private readonly context: ContextId,
  ) {
    this.file = join(folderOf(paths), `${encodeURIComponent(context.conversation)}.jsonl`);
  }

  /** The newest first. */
  list(): Holding[] {
    const { agent, turn } = this.context;
    const rows = this.rows()
      .filter((row) => row.agent === agent && row.turn === turn)
      .reverse();
    const pause = rows.findIndex(({ time }, at) => (rows[at - 1]?.time ?? Date.now()) - time > IDLE_MS);
    return pause < 0 ? rows : rows.slice(0, pause);
  }

  add({ key, path, version }: Holding): void {
    const { agent, turn } = this.context;
    if ((statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) this.forgetConversation();
    makePrivateFolder(folderOf(this.paths));
    const row: Row = { key, path, version, agent, turn, time: Date.now() };
    appendFileSync(this.file, `${JSON.stringify(row)}\n`, { mode: PRIVATE_FILE_MODE });
  }

  /** For every agent of the conversation, since a host need not say which one it compacts. */
  forgetConversation(): void {
    rmSync(this.file, { force: true });
  }

  private rows(): Row[] {
    try {
      return JSON.parse(`[${readFileSync(this.file, 'utf8').trimEnd().replaceAll('\n', ',')}]`) as Row[];
    } catch {
      this.forgetConversation();
      return [];
    }
  }
}

/** Deletes the records of conversations that have paused for too long to count. */
export function sweepHoldings(paths: StatePaths): void {
  const folder = folderOf(paths);
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  for (const name of readdirSync(folder)) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > IDLE_MS) rmSync(join(folder, name), { force: true });
  }
}

function folderOf({ state }: StatePaths): string {
  return join(state, 'holdings');
}
