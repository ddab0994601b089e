import { appendFileSync, readdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { removePath } from '../support/locked-files.ts';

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
  /** Of a `read_source` reply. */
  path?: string;
  version?: string;
  proof?: Proof;
}

/** The receipt of a reply, or that of the lines of a file which the host's own tool showed. */
export type Proof = string | [receipt: string, file: string, first: number, last: number];

export const MOST_PROOFS = 32;
/** The number by which later replies refer to this one. */
export const REPLY_TAG = /^\[reply (\d{6})/m;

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

  /** The newest first. A reply names the host's read of a file as the last one, so only that counts. */
  proofs(): Proof[] {
    const seen = new Set<string>();
    const proofs = this.list().flatMap(({ key, proof }) => {
      const identity = typeof proof === 'string' ? proof : key;
      const isNew = !seen.has(identity);
      seen.add(identity);
      return isNew && proof ? [proof] : [];
    });
    return proofs.slice(0, MOST_PROOFS);
  }

  /** Whether the conversation's server has numbered a reply. One that has not may refuse a call that brings proofs. */
  get areProofsTaken(): boolean {
    return this.rows().some(({ proof }) => typeof proof === 'string');
  }

  add(holding: Holding): void {
    const { agent, turn } = this.context;
    if ((statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) this.forgetConversation();
    makePrivateFolder(folderOf(this.paths));
    const row: Row = { ...holding, agent, turn, time: Date.now() };
    appendFileSync(this.file, `${JSON.stringify(row)}\n`, { mode: PRIVATE_FILE_MODE });
  }

  /** For every agent of the conversation, since a host need not say which one it compacts. */
  forgetConversation(): void {
    removePath(this.file, { force: true });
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

/** Names a text, the same in the server that sent it and in the hook that saw it arrive. */
export function receiptOf(text: string): string {
  // Loaded here, because most hooks hash nothing and must start fast.
  const { hash } = process.getBuiltinModule('node:crypto');
  return hash('sha256', text.replaceAll('\r\n', '\n').trimEnd(), 'base64url').slice(0, 12);
}

/** Asks the server to number its reply to these arguments, in a way that does no harm where it cannot. */
export function askForTag(paths: StatePaths, args: object): void {
  makePrivateFolder(folderOf(paths));
  writeFileSync(requestFile(paths, args), '', { mode: PRIVATE_FILE_MODE });
}

/** True once for each `askForTag`. */
export function takeTagRequest(paths: StatePaths, args: object): boolean {
  try {
    unlinkSync(requestFile(paths, args));
    return true;
  } catch {
    return false;
  }
}

function requestFile(paths: StatePaths, args: object): string {
  return join(folderOf(paths), `${receiptOf(JSON.stringify(args, Object.keys(args).sort()))}.tag`);
}

/** Deletes the records of conversations that have paused for too long to count. */
export function sweepHoldings(paths: StatePaths): void {
  const folder = folderOf(paths);
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  for (const name of readdirSync(folder)) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > IDLE_MS) removePath(join(folder, name), { force: true });
  }
}

function folderOf({ state }: StatePaths): string {
  return join(state, 'holdings');
}
