import type { UserFilter } from '../config/shell.ts';
import type { Learned } from '../learning/learned.ts';
import { generosityOf, type ShellLimits, UNADAPTED } from '../learning/thresholds.ts';
import type { Topic, Use } from '../learning/use.ts';
import { hasMask, maskSecrets } from '../support/secrets.ts';
import { escapeRegExp, plural } from '../support/text.ts';
import type { Filter } from './filter.ts';
import { FILTERS } from './filters/index.ts';
import { recognise } from './recognise.ts';
import { handleOf, type RecoveryStore } from './recovery.ts';
import { selectLines } from './select-lines.ts';
import { SHAPES } from './shapes/index.ts';
import { countAlike, tally } from './shapes/repeats.ts';

export interface ShellRun {
  command: string;
  /** Standard output and standard error, together. */
  output: string;
  exitCode?: number;
  /** Where it ran. Locations under this folder are shown relative to it. */
  cwd?: string;
  /** Whether the output stops short of the command's end. Its last line then stays: it tells how far the run got. */
  isPartial?: boolean;
}

export interface Shortened {
  /** What to show. Its last line counts the cut and names the handle. */
  text: string;
  handle: string;
  /** The names of the filters that were applied. */
  filters: string[];
}

export interface Outcome {
  /** Unset where the output should be shown as it is. */
  shortened?: Shortened;
  use?: Use;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours, cursor moves and links
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
const LONG_LINE = /^(.{500})(.+)/gm;
const HANDLE_LINE = /pith expand sh:\d+\]\s*$/;

/** A cut has to pay for the chance that the reader asks for the original. */
const LEAST_SHARE_SAVED = 0.1;
const SURE_SAVING_CHARACTERS = 20_000;

/** Pure and deterministic. Gives nothing where the output should be shown as it is. */
export function shorten(
  run: ShellRun,
  userFilters: readonly UserFilter[] = [],
  learned?: Learned,
): Shortened | undefined {
  const recognised = recognise(run.command, userFilters);
  if (recognised.length === 0 || HANDLE_LINE.test(run.output.slice(-100)) || run.output.includes('\0'))
    return undefined;
  const { quotesFiles } = SHAPES[recognised[0].filter.shape];
  // A terminal ends every line with a carriage return, the first one too.
  const keepsReturns = quotesFiles && !/^.*\r/.test(run.output);
  const original = maskSecrets(keepsReturns ? run.output.replace(ESCAPE_SEQUENCE, '') : plainText(run.output));
  const filters = withDelegates(
    recognised.map(({ filter }) => filter),
    original,
  );
  if (filters.length === 0 || !agreesWithStatus(filters, original, run)) return undefined;

  const { shell: limits } = learned ? generosityOf(learned, topicOf(filters[0].name)) : UNADAPTED;
  const located = run.cwd && !quotesFiles ? relativeLocations(original, run.cwd) : original;
  const lines = applyFilters(filters, located, limits);
  if (stopsShort(filters, original, run)) {
    const last = located.trimEnd().split('\n').pop() ?? '';
    if (lines.at(-1)?.trimEnd() !== last) lines.push(last);
  }
  const handle = handleOf(run.output);
  const cut = Math.max(0, original.trimEnd().split('\n').length - lines.length);
  const status = run.exitCode || (run.exitCode === 0 && lines.length === 0) ? `exit ${run.exitCode}; ` : '';
  const note = status + (cut ? `${plural(cut, 'line')} cut` : 'shortened');
  const text = [...lines, `[${note}: pith expand ${handle}]\n`].join('\n');
  return isWorthIt(run.output, text) ? { text, handle, filters: filters.map(({ name }) => name) } : undefined;
}

/** Shortens only if the original is safely stored. With `learned`, each filter is as generous as it has come to be. */
export function shortenAndKeep(
  run: ShellRun,
  store: RecoveryStore,
  userFilters: readonly UserFilter[] = [],
  learned?: Learned,
): Outcome {
  const shortened = shorten(run, userFilters, learned);
  if (!shortened) return {};
  const topic = topicOf(shortened.filters[0]);
  const { step, shell } = learned ? generosityOf(learned, topic) : UNADAPTED;
  // Only shortened text is masked, and learning must not uncover a secret.
  const isSpared = run.output.length <= shell.wholeLength && !hasMask(maskSecrets(plainText(run.output)));
  if (isSpared) return { use: { cut: { topic, step, gaps: [] } } };
  if (!store.save(run.output, shortened.handle)) return {};
  return { shortened, use: learned && { cut: { topic, step, gaps: [{ id: shortened.handle }] } } };
}

/** What a piece of a running command's output says beyond its progress. */
export function newsIn(command: string, piece: string, userFilters: readonly UserFilter[]): string {
  const named = recognise(command, userFilters).map(({ filter }) => filter);
  // A piece seldom holds a signature, so any program may be the one that is running.
  const possible = named.some(({ delegates }) => delegates) ? FILTERS.filter(({ signature }) => signature) : [];
  return applyFilters([...named, ...possible], plainText(piece), UNADAPTED.shell).join('\n');
}

export function plainText(output: string): string {
  return output.replace(ESCAPE_SEQUENCE, '').replace(/\r+\n?/g, '\n');
}

function topicOf(filter: string): Topic {
  return `shell:${filter}`;
}

function withDelegates(named: Filter[], text: string): Filter[] {
  if (!named.some(({ delegates }) => delegates)) return [...new Set(named)];
  const evident = FILTERS.filter(({ signature }) => signature?.test(text));
  const known = [...evident, ...named.filter(({ delegates }) => !delegates)];
  return known.length ? [...new Set([...known, ...named])] : [];
}

function agreesWithStatus(filters: Filter[], text: string, { exitCode, isPartial }: ShellRun): boolean {
  if (exitCode === undefined || isPartial) return true;
  const saysFailed = filters.some(({ failed }) => failed?.test(text));
  if (exitCode === 0) return !saysFailed;
  return saysFailed || filters.every(({ shape, passed }) => SHAPES[shape].canBeMixed && !passed?.test(text));
}

/** A run that was killed, or died before its verdict, may have nothing but its last progress to say where. */
function stopsShort(filters: Filter[], text: string, { exitCode = 0, isPartial }: ShellRun): boolean {
  // 124 is the status of `timeout`, and a shell adds a signal's number to 128.
  if (isPartial || exitCode === 124 || (exitCode > 128 && exitCode < 160)) return true;
  return (
    filters.some(({ passed }) => passed) &&
    !filters.some(({ passed, failed }) => passed?.test(text) || failed?.test(text))
  );
}

function applyFilters(filters: Filter[], original: string, limits: ShellLimits): string[] {
  // Patterns see only the start of a long line, which bounds their work.
  const ends: string[] = [];
  let text = original.replace(LONG_LINE, (_, start, end) => `${start}\0${ends.push(end) - 1}\0`);
  for (const [pattern, replacement, when] of filters.flatMap(({ rewrite }) => rewrite ?? [])) {
    if (!when || when.test(original)) text = text.replace(pattern, replacement);
  }
  let lines = selectLines(text.split('\n'), filters);
  if (ends.length) lines = lines.map((line) => line.replace(/\0(\d+)\0/g, (_, index) => ends[index]));
  for (const filter of filters) lines = countAlike(tally(lines, filter.tally), filter.count);
  // Each shape is applied once, and a command that only runs others has none of its own.
  const own = filters.filter(({ delegates }) => !delegates);
  const byShape = new Map((own.length ? own : filters).map((filter) => [SHAPES[filter.shape], filter]));
  // Grouping by message would move a line from one test's failure to another's.
  if (byShape.has(SHAPES.test)) byShape.delete(SHAPES.diagnostics);
  for (const [shape, filter] of byShape) lines = shape.arrange(lines, filter, limits);
  return lines;
}

/** Only a path that starts a line or has a line number is changed, so one in an assertion's values stays whole. */
function relativeLocations(text: string, cwd: string): string {
  if (cwd.length < 2 || !text.includes(cwd)) return text;
  const folder = `${escapeRegExp(cwd)}[\\\\/]`;
  const location = `(?:file://)?(?<=^|[ \\t("]|location: '|file://)${folder}(?=[^\\s'"]{1,500}(?::\\[?\\d|\\(\\d|", line \\d))`;
  return text.replace(new RegExp(`^${folder}(?=\\S+$)|${location}`, 'gm'), '');
}

/** Judged without the tokenizer, which takes several times as long to load as the whole wrapper runs. */
function isWorthIt(output: string, text: string): boolean {
  const share = 1 - LEAST_SHARE_SAVED;
  if (output.length * share - text.length > SURE_SAVING_CHARACTERS) return true;
  const pieces = (value: string): number =>
    value.match(/[ -/]?[A-Z]?[a-z]+|\d{1,3}| ?\w+| ?[^\s\w]+\n?|\s+/g)?.length ?? 0;
  return text.length < output.length && pieces(text) + 2 < pieces(output) * share;
}
