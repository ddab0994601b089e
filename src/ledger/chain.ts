import { fstatSync, readSync } from 'node:fs';
import { PithError } from '../support/error.ts';
import { sha256 } from '../support/text.ts';
import { type Entry, LEDGER_FORMAT } from './entry.ts';

/** The end of a chain. */
export type Head = Pick<Entry, 'seq' | 'hash'>;

export const EMPTY_CHAIN: Head = { seq: 0, hash: '' };

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1024 * 1024;
const HASH_FIELD_LENGTH = ',"hash":""}'.length + 64;

/** An entry's hash covers the previous hash and its own line up to the hash field. */
export function seal(entry: Omit<Entry, 'hash'>, previous: Head): { line: string; hash: string } {
  const body = JSON.stringify(entry).slice(0, -1);
  const hash = sha256(previous.hash + body);
  return { line: `${body},"hash":"${hash}"}`, hash };
}

export function follows(line: string, entry: Entry, previous: Head): boolean {
  const body = line.slice(0, -HASH_FIELD_LENGTH);
  return entry.seq === previous.seq + 1 && line === `${body},"hash":"${sha256(previous.hash + body)}"}`;
}

/** Nothing for what a torn write left behind. */
export function parseEntry(line: string): Entry | undefined {
  let entry: Entry | null;
  try {
    entry = JSON.parse(line) as Entry | null;
  } catch {
    return undefined;
  }
  if (entry && entry.v > LEDGER_FORMAT) {
    throw new PithError('newer_format', 'The ledger was written by a newer Pith. Upgrade Pith to open it.');
  }
  const isWhole =
    entry &&
    [entry.seq, entry.sent, entry.baseline, entry.estimated ?? 0].every(Number.isFinite) &&
    Object.values(entry.usage ?? {}).every((count) => Number.isFinite(count ?? 0)) &&
    [entry.hash, entry.time, entry.kind, entry.name, entry.repo ?? '', entry.model ?? '', entry.tokenizer ?? ''].every(
      (field) => typeof field === 'string',
    );
  return isWhole ? (entry as Entry) : undefined;
}

/** About a megabyte of lines from a byte offset on, and the offset after them. */
export function readLines(descriptor: number, start: number, end: number): { lines: string[]; next: number } {
  const bytes = readRange(descriptor, start, Math.min(end, start + CHUNK_BYTES));
  const length = end - start <= CHUNK_BYTES ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1 || bytes.length;
  const lines = bytes.toString('utf8', 0, length).split(/\r?\n/).filter(Boolean);
  return { lines, next: length ? start + length : end };
}

export function* allLines(descriptor: number, end = fstatSync(descriptor).size): Generator<string> {
  for (let offset = 0; offset < end; ) {
    const { lines, next } = readLines(descriptor, offset, end);
    yield* lines;
    offset = next;
  }
}

/** The last `count` entries before a byte offset, oldest first. */
export function lastEntries(descriptor: number, end: number, count: number): Entry[] {
  for (let length = 1024 * count; ; length *= 4) {
    const start = Math.max(0, end - length);
    const lines = readRange(descriptor, start, end).toString().split('\n');
    const entries = lines.flatMap((line) => (line && parseEntry(line)) || []);
    if (entries.length >= count || start === 0) return entries.slice(-count);
  }
}

export function endsLine(descriptor: number, end: number): boolean {
  return end === 0 || readRange(descriptor, end - 1, end)[0] === NEWLINE;
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}
