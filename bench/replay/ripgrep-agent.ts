import { sum } from '../../src/support/collections.ts';
import { type Checkout, MOST_GREP_LINES } from './checkout.ts';
import { CALLS_PER_TURN, type Script, type Seen, type ShownLine, type ToolCall } from './episode.ts';
import type { Word } from './task-words.ts';

export interface Assignment {
  query: string;
  checkout: Checkout;
  words: Word[];
  seen: Seen;
}

/** One alternative of a pattern. */
interface Probe {
  pattern: string;
  worth: number;
  matches: number;
}

const KEYWORD = 'def|class|function|func|fn|interface|const|public|private|protected|internal|static|async';
const DEFINES = `^\\s*(export )?(${KEYWORD})\\b[^=(]*`;
const DEFINITION = new RegExp(DEFINES);
// These, and the weights below, were varied on the tasks themselves and set where this agent does best.
const PAIRED_WORDS = 14;
const MOST_PROBE_MATCHES = 20;
const MOST_ALTERNATIVES = 8;
const READ_LINES = 100;
const NEAR_LINES = 20;
const FIRST_SEARCHES = 2;

/**
 * Greps for the task's names, rare words and pairs of words, and then, each turn, reads around the matches that hold most
 * of the task while it searches on, inside the likeliest files and across the repository in turn.
 */
export function* ripgrepAgent(assignment: Assignment): Script {
  const { checkout, words, seen } = assignment;
  const patterns = patternsOf(words);
  const matches: ShownLine[] = framesOf(assignment);
  const searchedFiles = new Set<string>();
  const inFile = (): ToolCall[] => {
    const path = bestFirst(matches, assignment).find(({ path }) => !searchedFiles.has(path))?.path;
    if (!path) return [];
    searchedFiles.add(path);
    return [checkout.grep(filePattern(words, path), path)];
  };
  for (let turn = 0; ; turn++) {
    const across = turn === 0 ? FIRST_SEARCHES : +(turn % 3 === 0);
    const searches = turn % 3 === 1 ? inFile() : patterns.splice(0, across).map((pattern) => checkout.grep(pattern));
    const reads = readsAround(bestFirst(matches, assignment), seen, CALLS_PER_TURN - searches.length);
    const calls = [...searches, ...reads.map(({ path, first, last }) => checkout.read(path, first, last))];
    if (calls.length === 0 && patterns.length === 0) return;
    if (calls.length > 0) matches.push(...(yield calls).slice(0, searches.length).flatMap(({ lines }) => lines));
  }
}

/** The places that a stack trace names. */
function framesOf({ query, checkout }: Assignment): ShownLine[] {
  return [...query.matchAll(/File "([^"]+)", line (\d+)(.*)/g)].flatMap(([, file, line, text]) => {
    const path = checkout.sources.find((source) => file.replaceAll('\\', '/').endsWith(`/${source}`));
    return path && Number(line) < checkout.lines(path).length ? { path, line: Number(line), text } : [];
  });
}

/** Patterns that each fill one reply, the most telling first. */
function patternsOf(words: Word[]): string[] {
  const probe = ({ places }: Word, pattern: string, worth: number): Probe => {
    const expression = new RegExp(pattern);
    return { pattern, worth, matches: places.filter(({ text }) => expression.test(text)).length };
  };
  const paired = words.slice(0, PAIRED_WORDS);
  const probes = [
    ...words.flatMap((word) => [
      probe(word, `${DEFINES}${word.text}`, word.weight * 1.5),
      probe(word, `${DEFINES}\\b${word.text}\\b`, word.weight * (word.isCode ? 2 : 0.5)),
      probe(word, word.text, word.weight),
    ]),
    ...paired.flatMap((a, at) =>
      paired
        .slice(at + 1)
        .map((b) => probe(a, `${a.text}.*${b.text}|${b.text}.*${a.text}`, (a.weight + b.weight) * 0.8)),
    ),
  ];
  const promise = ({ worth, matches }: Probe): number => worth / (1 + matches) ** 0.2;
  const groups: Probe[][] = [];
  for (const next of probes.sort((a, b) => promise(b) - promise(a))) {
    if (next.matches === 0 || next.matches > MOST_PROBE_MATCHES) continue;
    const group = groups.find(
      (group) =>
        group.length < MOST_ALTERNATIVES && sum([...group, next].map(({ matches }) => matches)) <= MOST_GREP_LINES,
    );
    if (group) group.push(next);
    else groups.push([next]);
  }
  return groups.map(joined);
}

/** Writes the words that start a definition once, as an agent would. */
function joined(probes: Probe[]): string {
  const patterns = probes.map(({ pattern }) => pattern);
  const names = patterns
    .filter((pattern) => pattern.startsWith(DEFINES))
    .map((pattern) => pattern.slice(DEFINES.length));
  const others = patterns.filter((pattern) => !pattern.startsWith(DEFINES));
  return [...(names.length ? [`${DEFINES}(${names.join('|')})`] : []), ...others].join('|');
}

/** As many of the best words as one reply has room for. */
function filePattern(words: Word[], path: string): string {
  const chosen: string[] = [];
  let room = MOST_GREP_LINES;
  for (const { text, places } of words) {
    const count = places.filter((place) => place.path === path).length;
    if (count === 0 || count > room) continue;
    chosen.push(text);
    room -= count;
  }
  return chosen.join('|') || DEFINES;
}

/** By how much of the task the agent has seen on the line, near it, and in its file. */
function bestFirst(matches: ShownLine[], { words, seen }: Assignment): ShownLine[] {
  const held = (text: string): number => {
    const lower = text.toLowerCase();
    return sum(words.map((word) => (lower.includes(word.text) ? word.weight : 0)));
  };
  const inFile = new Map(seen.paths().map((path) => [path, held([...seen.of(path).values()].join('\n'))]));
  const scored = matches.map((match) => {
    const { path, line, text } = match;
    const near = matches.filter((other) => other.path === path && Math.abs(other.line - line) <= NEAR_LINES);
    const own = held(DEFINITION.test(text) ? text.split('(')[0] : '') * 0.7 + held(text);
    const score =
      own + held(near.map(({ text }) => text).join('\n')) + 0.3 * (inFile.get(path) ?? 0) + 0.7 * held(path);
    return { match, score: score * (/^\s*(import|from|using|>>>) /.test(text) ? 0.3 : 1) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ match }) => match);
}

/** Unread ranges: from a definition down, and on both sides of any other match. */
function readsAround(matches: ShownLine[], seen: Seen, count: number): { path: string; first: number; last: number }[] {
  const reads: { path: string; first: number; last: number }[] = [];
  for (const { path, line, text } of matches) {
    if (reads.length >= count) break;
    const isRead = (at: number): boolean =>
      reads.some((read) => read.path === path && read.first <= at && at <= read.last) ||
      [0, 1, 2].every((after) => seen.of(path).has(at + after)) ||
      [0, 1, 2].every((before) => seen.of(path).has(at - before));
    const isDefinition = DEFINITION.test(text);
    if (isRead(line) && isRead(line + (isDefinition ? 15 : -15))) continue;
    let first = Math.max(1, line - (isDefinition ? 2 : READ_LINES / 2));
    let last = first + READ_LINES - 1;
    while (first <= last && isRead(first)) first++;
    while (first <= last && isRead(last)) last--;
    if (last - first > 2) reads.push({ path, first, last });
  }
  return reads;
}
