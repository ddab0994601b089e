import { createHash } from 'node:crypto';
import { ensureString } from 'ensure-string';

/**
 * UTF-16 where a byte order mark says so, else UTF-8 if it is valid, else Latin-1. The mark itself is dropped. Not for
 * streams, where one cut character would make all the rest Latin-1.
 */
export function decodeText(bytes: Uint8Array): string {
  return ensureString(bytes);
}

/** The text, then its other forms: an accent is one character as people type it, and two as macOS may save it. */
export function spellingsOf(text: string): string[] {
  return [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])];
}

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
