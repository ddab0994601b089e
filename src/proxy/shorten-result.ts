import type { UserFilter } from '../config/shell.ts';
import { shorten } from '../shell/shorten.ts';
import type { ShellResult } from './tool-results.ts';

/** A result as its host frames it. Only `output` is the command's, and only that is ever cut. */
export interface Framed {
  head: string;
  output: string;
  tail: string;
}

const HEAD = /^(?:Exit code \d+\n|(?:(?:[A-Z][\w ]*: |Process ).*\n){0,6}Output:[ \n])/;
const TAIL_LINE = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): |^$/;
const NOTE = /^<[a-z]+[-_][a-z_-]+>/m;
const STATUS = /^(?:Exit code:?|Process exited with code) (-?\d+)$/im;

export function framed(text: string): Framed {
  const head = HEAD.exec(text)?.[0] ?? '';
  const body = text.slice(head.length);
  // Hosts add notes for the model in tags of their own.
  let end = NOTE.exec(body)?.index ?? body.length;
  if (head.endsWith('Output: ')) {
    const lines = body.slice(0, end).split('\n');
    const kept = lines.slice(0, lines.findLastIndex((line) => !TAIL_LINE.test(line)) + 1);
    end = Math.min(end, kept.join('\n').length + 1);
  }
  return { head, output: body.slice(0, end), tail: body.slice(end) };
}

/** Depends on nothing but the result and the filters. Gives nothing where the result should stay as it is. */
export function shortenResult({ command, text, isError }: ShellResult, filters: UserFilter[]): string | undefined {
  // JSON around the output is for a program to read, and half a character cannot be stored and given back.
  if (/^\s*\{"|\p{Cs}/u.test(text)) return undefined;
  const { head, output, tail } = framed(text);
  const status = STATUS.exec(head + tail)?.[1];
  const run = {
    command,
    output,
    exitCode: status ? Number(status) : undefined,
    isPartial: /^Process running/m.test(head),
  };
  // A failure without a status must still agree with what the output says, but no status is made up for it.
  if (isError && !status && !shorten({ ...run, exitCode: 1 }, filters)) return undefined;
  const shortened = shorten(run, filters);
  return shortened && head + shortened.text + tail;
}
