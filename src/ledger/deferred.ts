import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { CLEAN_RUNS_A_STEP } from '../learning/thresholds.ts';
import type { Use } from '../learning/use.ts';
import { replaceFile } from '../storage/replace-file.ts';
import { builtFile } from '../support/package.ts';
import type { Event, Subject } from './entry.ts';

/** An event whose tokens are not counted yet. */
export interface DeferredEvent extends Pick<Event, 'kind' | 'name' | 'repo' | 'failed' | 'time' | 'use'> {
  sentText: string;
  /** What the agent would have seen instead. Left out for a recovery, which is pure cost. */
  baselineText?: string;
  /** With this, the event counts only if it is a recovery: a host's own read of a file that Pith had cut. */
  rereads?: Subject['id'];
}

/** Something to learn from that neither saved nor cost tokens, and so gets no entry. */
export interface DeferredUse {
  time: number;
  use: Use;
}

/** Hosts cut a command's output at about this many characters, so no more than that can be saved or spent. */
export const HOST_OUTPUT_CHARACTERS = 30_000;

const MAX_WAITING = 200;

export function deferredFolder({ state }: StatePaths): string {
  return join(state, 'uncounted');
}

/**
 * For processes that must not load the tokenizer or SQLite. The next one that has them counts the texts, enters the
 * event and deletes them. Never throws: accounting must not fail a command.
 */
export function deferEvent(paths: StatePaths, event: DeferredEvent): void {
  const cap = (text?: string): string | undefined =>
    event.kind === 'shell' ? text?.slice(0, HOST_OUTPUT_CHARACTERS) : text;
  const stored = { time: Date.now(), ...event, sentText: cap(event.sentText), baselineText: cap(event.baselineText) };
  leave(paths, stored, MAX_WAITING);
}

/** Where no server runs, a filter that has become generous must still get back to its step. */
export function deferUse(paths: StatePaths, use: Use): void {
  leave(paths, { time: Date.now(), use }, CLEAN_RUNS_A_STEP);
}

/** Nothing if another process has entered it, or if it is damaged. */
export function readDeferred(file: string): DeferredEvent | DeferredUse | undefined {
  try {
    const stored = JSON.parse(readFileSync(file, 'utf8')) as DeferredEvent & DeferredUse;
    const texts = [
      stored.kind,
      stored.name,
      stored.sentText,
      stored.baselineText ?? '',
      stored.repo ?? '',
      stored.rereads ?? '',
    ];
    const isWhole =
      'sentText' in stored ? texts.every((text) => typeof text === 'string') : !!(stored as DeferredUse).use;
    return isWhole && new Date(stored.time).toJSON() ? stored : undefined;
  } catch {
    return undefined;
  }
}

function leave(paths: StatePaths, stored: Partial<DeferredEvent>, settleEvery: number): void {
  try {
    const folder = deferredFolder(paths);
    replaceFile(join(folder, `${stored.time}-${process.pid}-${process.hrtime.bigint()}.json`), JSON.stringify(stored));
    if (readdirSync(folder).length % settleEvery === 0) settleInBackground();
  } catch {
    // The entry is lost, and with it only a claim of savings.
  }
}

/** Where no server runs, nothing else would ever clear the folder. */
function settleInBackground(): void {
  const options = { detached: true, stdio: 'ignore', windowsHide: true } as const;
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(process.execPath, [builtFile('pith.js'), 'gain'], options)
    .on('error', () => {})
    .unref();
}
