import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parseQuery } from '../search/query.ts';
import { escapeRegExp } from '../support/text.ts';

// Zoekt looks text up by its trigrams.
const SHORTEST_NEEDLE = 3;
const LONGEST_NEEDLE = 100;
const WRITTEN_WHOLE = /\p{Ll}\p{Lu}|[^_]_+[^_]|[^\p{ASCII}]/u;
const ESCAPE_CLASS_OR_ANCHOR = /\\.|\[(?:\\.|[^\]\\])*\]?|[$^]/gs;
const WIDE_EDGES: Record<string, string | undefined> = { '^': '^\\x{FEFF}?', $: '\\r?$', '\\n': '(?:\\r?\\n)' };

/** A regular expression as one atom, whatever it holds: nothing in it is read as Zoekt's own syntax. */
export function atom(field: 'regex' | 'content' | 'file' | 'repo', pattern: string): string {
  return `${field}:"${pattern.replace(/["\\]/g, '\\$&')}"`;
}

export function anyOf(queries: string[]): string {
  // Without a space inside them, Zoekt reads parentheses as part of a regular expression.
  return `( ${queries.join(' or ')} )`;
}

/** What to look for in place of a query's words: each identifier whole, and the stem of each word in it. */
export function needlesOf(text: string): string[] {
  const identifiers = text.match(/[\p{L}\p{N}_]+/gu)?.filter((word) => WRITTEN_WHOLE.test(word)) ?? [];
  // The stem of "query" is "queri", and that of "hoping" is "hope".
  const stems = parseQuery(text).terms.map(({ term }) => term.replace(/(?<=.{3})[ei]$/, ''));
  const lower = text.toLowerCase();
  const needles = [...stems.filter((stem) => lower.includes(stem)), ...identifiers.map((word) => word.toLowerCase())];
  const usable = [...new Set(needles)].filter(({ length }) => length <= LONGEST_NEEDLE);
  const indexed = usable.filter(({ length }) => length >= SHORTEST_NEEDLE);
  return (indexed.length ? indexed : usable).sort((a, b) => lower.indexOf(a) - lower.indexOf(b));
}

export function textQuery(text: string, isRegex: boolean): string {
  if (!isRegex) return `case:yes ${atom('content', escapeRegExp(text).replace(/\r?\n/g, '\\r?\\n'))}`;
  const ignoreCase = text.startsWith('(?i)');
  return `case:${ignoreCase ? 'no' : 'yes'} ${atom('content', widenLineEdges(ignoreCase ? text.slice(4) : text))}`;
}

/** To Zoekt, a BOM and the CR of a CRLF are part of a line. */
function widenLineEdges(pattern: string): string {
  return pattern.replace(ESCAPE_CLASS_OR_ANCHOR, (token) => WIDE_EDGES[token] ?? token);
}

/** The file at a path. Repository names hold slashes too, so any of the path's may be the one between the two. */
export function fileQuery(path: string): string {
  return `case:yes ${anyOf(splits(path, '$'))}`;
}

/** At least the files that a folder or glob matches, and few others. */
export function scopeQuery(pattern: string): string {
  const { base, negated, isGlob } = picomatch.scan(posix.normalize(pattern).replace(/\/$/, ''));
  if (negated || base === '.') return '';
  const literal = escapeRegExp(base);
  // A bare name stands for a file or folder at any depth, and so for a repository too.
  if (!isGlob && !base.includes('/'))
    return anyOf([atom('repo', `(^|/)${literal}(/|$)`), atom('file', `(^|/)${literal}(/|$)`)]);
  const extension = /\*(\.\w+)$/.exec(pattern)?.[1];
  const place = base && anyOf([atom('repo', `^${literal}(/|$)`), ...splits(base, '(/|$)')]);
  return [place, extension && atom('file', `${escapeRegExp(extension)}(/|$)`)].filter(Boolean).join(' ');
}

function splits(path: string, end: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => {
    const [repository, file] = [path.slice(0, index), path.slice(index + 1)].map(escapeRegExp);
    return `(${atom('repo', `^${repository}$`)} ${atom('file', `^${file}${end}`)})`;
  });
}
