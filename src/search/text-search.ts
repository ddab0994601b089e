import { createContext, Script } from 'node:vm';
import { isLarge } from '../graph/scale.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { memoized } from '../support/collections.ts';
import { codeOf, messageOf, PithError } from '../support/error.ts';
import { escapeRegExp, spellingsOf } from '../support/text.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { SourceText } from '../workspace/source-text.ts';
import { pathsOf } from './ranking/paths.ts';
import { textCandidates } from './text-candidates.ts';

export interface TextMatch {
  file: IndexedFile;
  line: number;
  endLine: number;
  column: number;
}

export interface TextMatches {
  /** The first `limit`: source files before the rest, then by path and line. */
  matches: TextMatch[];
  /** Matching lines in all. */
  total: number;
  /** False where more lines match than were counted. */
  isTotalExact: boolean;
}

// In a large repository, counting stops after this much of matching files, once the page is full.
const MATCHING_BYTES_COUNTED = 1024 * 1024;

// A backtracking engine cannot be bounded by counting, so a runaway is stopped by the clock and gives an error.
const CHUNK_BYTES = 2 * 1024 * 1024;
const CHUNK_TIMEOUT_MS = 1000;

/** As in grep, a match lies within a line, unless the pattern asks for a line break. */
const ASKS_FOR_BREAK = /\n|\\[nr]|\[(\\s\\S|\\S\\s|\\w\\W|\\d\\D|\^)\]/;
const NEGATED_CLASS_OR_BACKSLASH = /\\\\|\\\[|\[\^(?:\\.|[^\]\\])+\]/g;
/** Syntax of other dialects that JavaScript would take for plain letters, and so find nothing. */
const FOREIGN_SYNTAX = /(?<=(?<!\\)(?:\\\\)*)(?:\\[AzZhHKQER]|\[:\^?[a-z]{4,6}:\](?=.*\]))/;

export function searchText(
  snapshot: Snapshot,
  text: string,
  {
    isRegex,
    limit,
    filter,
    exhaustive,
  }: { isRegex: boolean; limit: number; filter?: PathFilter; exhaustive?: boolean },
): TextMatches {
  const pattern = isRegex
    ? compile(text)
    : new RegExp(spellingsOf(text.replaceAll('\r\n', '\n')).map(escapeRegExp).join('|'), 'g');
  const isLinewise = isRegex && !ASKS_FOR_BREAK.test(text.replace(NEGATED_CLASS_OR_BACKSLASH, '.'));
  const seesCarriageReturns = isRegex && !isLinewise && text.includes('\\r');
  const candidates = textCandidates(snapshot, pattern, filter);
  const { isSource } = pathsOf(snapshot);
  const files = [1, 0].flatMap((wanted) => candidates.filter(({ id }) => isSource[id] === wanted));
  const result: TextMatches = { matches: [], total: 0, isTotalExact: true };
  let bytesToCount = isLarge(snapshot) && !exhaustive ? MATCHING_BYTES_COUNTED : Infinity;
  for (let next = 0; next < files.length && result.isTotalExact; ) {
    const chunk: [IndexedFile, SourceText][] = [];
    const room = Math.min(CHUNK_BYTES, Math.max(MATCHING_BYTES_COUNTED / 4, bytesToCount));
    for (let bytes = 0; next < files.length && bytes < room; next++) {
      const source = snapshot.source(files[next]);
      chunk.push([files[next], seesCarriageReturns ? source : withPlainLineEnds(source)]);
      bytes += files[next].size;
    }
    const scan = (): void => {
      for (const [file, source] of chunk) {
        const places = [...(isLinewise ? matchesWithinLines : matchesAcrossLines)(source, pattern)];
        if (places.length === 0) continue;
        result.isTotalExact = bytesToCount > 0 || result.total <= limit;
        if (!result.isTotalExact) return;
        bytesToCount -= file.size;
        for (const place of places) if (result.total++ < limit) result.matches.push({ file, ...place });
      }
    };
    if (isRegex) withTimeLimit(scan);
    else scan();
  }
  return result;
}

/** `^`, `$` and `\n` then mean the same in a CRLF file. Lines and columns do not move. */
function withPlainLineEnds(source: SourceText): SourceText {
  return source.text.includes('\r\n') ? normalised(source) : source;
}

const normalised = memoized(({ text }: SourceText) => new SourceText(text.replaceAll('\r\n', '\n')));

function compile(text: string): RegExp {
  const [foreign] = FOREIGN_SYNTAX.exec(text) ?? [];
  if (foreign) {
    const advice = 'Use ^, $, \\w, \\s or a class such as [a-z]; for literal text, use mode "exact".';
    throw new PithError('invalid_regex', `${foreign} is not JavaScript's syntax. ${advice}`);
  }
  const ignoreCase = text.startsWith('(?i)');
  const flags = `gm${ignoreCase ? 'i' : ''}${/\\[pP]\{|\\u\{/.test(text) ? 'u' : ''}`;
  try {
    return new RegExp(ignoreCase ? text.slice(4) : text, flags);
  } catch (error) {
    throw new PithError('invalid_regex', `${messageOf(error)}. For literal text, use mode "exact".`);
  }
}

type Place = Omit<TextMatch, 'file'>;

/** The first match that starts on each line. */
function* matchesAcrossLines(source: SourceText, pattern: RegExp): Generator<Place> {
  for (let line = 1; line <= source.lineCount; line++) {
    pattern.lastIndex = source.offsetOf(line);
    const match = pattern.exec(source.text);
    if (!match || match.index >= source.text.length) return;
    line = source.lineAt(match.index);
    const endLine = source.lineAt(match.index + Math.max(match[0].length - 1, 0));
    yield { line, endLine, column: match.index - source.offsetOf(line) };
  }
}

/** One pass over the whole text finds the lines worth a look, unless a class such as `[^;]*` would run on through it. */
function* matchesWithinLines(source: SourceText, pattern: RegExp): Generator<Place> {
  const lines = /\[\^|\\[WD]/.test(pattern.source)
    ? Array.from({ length: source.lineCount }, (_, index) => index + 1)
    : Array.from(matchesAcrossLines(source, pattern), ({ line }) => line);
  for (const line of lines) {
    const column = source.line(line).search(pattern);
    if (column >= 0) yield { line, endLine: line, column };
  }
}

let sandbox: { script: Script; context: { work?: () => void } } | undefined;

function withTimeLimit(work: () => void): void {
  sandbox ??= { script: new Script('work()'), context: createContext({}) };
  sandbox.context.work = work;
  try {
    sandbox.script.runInContext(sandbox.context, { timeout: CHUNK_TIMEOUT_MS });
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && !(error instanceof RangeError)) throw error;
    throw new PithError(
      'regex_too_slow',
      'The regular expression backtracks too much and was stopped. Avoid nested repeats such as (a+)+, or narrow it with path.',
    );
  } finally {
    sandbox.context.work = undefined;
  }
}
