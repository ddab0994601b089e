import { PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { LineRange } from './rows.ts';

export const MODES = [
  'auto',
  'full',
  'lines',
  'signatures',
  'map',
  'reference',
  'diff',
  'task',
  'aggressive',
  'entropy',
] as const;

export type Mode = (typeof MODES)[number];

export interface ModeRequest {
  mode: Mode;
  /** For `lines`. */
  range?: LineRange;
  /** How many characters of the view earlier pages have shown. */
  skip: number;
}

export const MODE_LIST = MODES.map((mode) => (mode === 'lines' ? 'lines:N-M' : mode)).join('|');

const FIX_INTENT =
  /\b(fix(es|ing)?|debug(ging)?|bugs?|regression|crash(es|ed)?|broken|failing|traceback|stack ?trace|refactor|rewrite)\b|\w(Error|Exception):/i;

/** `MODE`, `lines:N`, `lines:N-` or `lines:N-M`, each with an optional `@SKIP`. */
export function parseMode(written: string): ModeRequest {
  const [, name, first, dash, last, skip = 0] =
    /^([a-z]+)(?::\s*(\d{1,15})\s*(-)?\s*(\d{1,15})?)?(?:@(\d{1,15}))?$/.exec(written.trim().toLowerCase()) ?? [];
  const mode = MODES.find((candidate) => candidate === name);
  if (!mode || (mode === 'lines') !== (first !== undefined) || (last && !dash)) {
    throw new PithError('invalid_argument', `mode: "${clip(written, 40)}" is not one of ${MODE_LIST}.`);
  }
  if (mode !== 'lines') return { mode, skip: Number(skip) };
  const range: LineRange = [Number(first), last ? Number(last) : dash ? Infinity : Number(first)];
  if (range[0] < 1 || range[1] < range[0]) {
    throw new PithError('invalid_argument', `mode: in lines:N-M, N starts at 1 and M is not less than N.`);
  }
  return { mode, range, skip: Number(skip) };
}

/** Below this, a second call for the rest would cost more than a view saves. */
export const SMALL_FILE_TOKENS = 2000;

/** An outline points at lines, which is no help where they are this long. */
const UNBROKEN_LINE_LENGTH = 2000;

/** What `auto` stands for. */
export function chooseMode(
  { text, lineCount }: SourceText,
  fileTokens: number,
  budget: number,
  query: string | undefined,
  generosity = 1,
): Mode {
  const fits = fileTokens <= budget;
  if (fits && fileTokens <= SMALL_FILE_TOKENS * generosity) return 'full';
  if (query === undefined) return text.length / lineCount > UNBROKEN_LINE_LENGTH ? 'full' : 'map';
  return fits && FIX_INTENT.test(query) ? 'full' : 'task';
}
