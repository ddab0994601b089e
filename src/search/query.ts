import { STOP_TERMS, termOf, Vocabulary } from '../index/words.ts';
import type { FileRole } from './file-roles.ts';
import { type FileClue, fileCluesIn, type Mention, mentionsIn } from './language/clues.ts';
import { SAME_WORD_STRENGTH, type Variant, variantsOf } from './language/related-words.ts';

export const QUERY_SHAPES = ['name', 'concept', 'sentence', 'report'] as const;
export type QueryShape = (typeof QUERY_SHAPES)[number];

export interface QueryTerm {
  term: string;
  weight: number;
  /** In a report's first line. */
  inTitle: boolean;
  /** The term itself, then what may stand for it. */
  variants: Variant[];
}

export interface Query {
  text: string;
  /** How much it is of each shape; the shares add up to 1. A concept turns into a sentence gradually. */
  shape: Record<QueryShape, number>;
  terms: QueryTerm[];
  /** The words in order, stop words left out. A line break is an empty string. */
  words: string[];
  mentions: Mention[];
  fileClues: FileClue[];
  /** Where all of the query may be a path, with or without a line. */
  place?: { path: string; line?: number };
  /** Text that is meant letter for letter: in quotes, or one token with punctuation such as `--help`. */
  literals: string[];
  /** The kind of file that it asks for, if other than source. */
  role?: FileRole;
}

const TITLE_BONUS = 1.2;
const WORD_IN_CODE = 0.6;
const JOINED_STRENGTH = 0.9;
// A sentence names its subject first and qualifies it after.
const OPENING_BONUS = 0.7;
const CONCEPT_WORDS = 5;
const SENTENCE_WORDS = 13;
const REPORT_WORDS = 50;

const STOP = new Set(STOP_TERMS);
const ONE_NAME = /^[\p{L}\p{N}_$]+((\.|::|#)[\p{L}\p{N}_$]+)*(\(\))?$/u;
const PLACE = /^([^\s:"'`]{1,400}\.\w{1,10})(?::(\d+)(?:[:-]\d+)?)?$/;
// Template comments, links and lists of versions say nothing of the fault.
const REPORT_NOISE =
  /<!--[\s\S]{0,4000}?-->|\bhttps?:\/\/\S+|^[-* \t]{0,4}[\w-]{1,40}(: {1,30}|==| {1,30})(v?\d+\.\d\S*|None)[ \t]*\r?$/gm;
const CODE_BLOCK = /^ {0,3}```[\s\S]*?(^ {0,3}```|$(?![\s\S]))|^(>>>|\.\.\.|In \[\d+\]:| {4}|\t).*/gm;

const ASKS_FOR: [FileRole, RegExp][] = [
  [
    'test',
    /^(the |unit |integration )*(tests?|specs?)( cases?)? (for|of|that|covering)\b|\b(is|are) .* tested\b|^test_\w+$/i,
  ],
  ['example', /^(an? |the |usage )*(examples?|benchmarks?) (for|of|that|using)\b/i],
  ['docs', /^(the )?(docs|documentation) (for|of|on|about)\b|\b(readme|changelog|release notes)\b|\.(md|rst)$/i],
  ['data', /\w\.(json|ya?ml|toml|ini|cfg|xml)\b/],
];

export function parseQuery(written: string): Query {
  const original = written.trim();
  const isReport = original.split('\n', 3).length > 2 || original.split(/\s+/, REPORT_WORDS).length === REPORT_WORDS;
  const place = PLACE.exec(original);
  const isName = ONE_NAME.test(original) || !!place;
  const text = (isReport && original.replace(REPORT_NOISE, ' ').trim()) || original;
  const titleEnd = isReport ? Math.min(text.search(/\n|$/), 200) : 0;
  const inCode = new Uint8Array(text.length);
  if (isReport)
    for (const { 0: block, index } of text.matchAll(CODE_BLOCK)) inCode.fill(1, index, index + block.length);

  const { terms, words } = readWords(text, titleEnd, inCode, isReport);
  const length = Math.min(1, Math.max(0, (words.length - CONCEPT_WORDS) / (SENTENCE_WORDS - CONCEPT_WORDS)));
  const prose = +(!isName && !isReport);
  const mentions = mentionsIn(isName ? `\`${text}` : text, (offset) => inCode[offset] === 1);
  return {
    text: written,
    shape: { name: +isName, concept: prose * (1 - length), sentence: prose * length, report: +isReport },
    terms,
    words,
    mentions,
    fileClues: fileCluesIn(original),
    place: place ? { path: place[1], line: Number(place[2]) || undefined } : undefined,
    literals: isReport ? [] : literalsIn(original),
    role: isReport ? undefined : ASKS_FOR.find(([, pattern]) => pattern.test(text))?.[0],
  };
}

function literalsIn(text: string): string[] {
  const quoted = Array.from(text.matchAll(/(?<!\w)(["'`])(\S.{2,200}?)\1(?!\w)/g), ([, , inside]) => inside);
  return quoted.length === 0 && /^\S*[^\s\p{L}\p{N}_.:/\\()]\S*$/u.test(text) && !/\w#\w/.test(text) ? [text] : quoted;
}

function readWords(
  text: string,
  titleEnd: number,
  inCode: Uint8Array,
  isReport: boolean,
): Pick<Query, 'terms' | 'words'> {
  const vocabulary = new Vocabulary();
  const found = new Map<string, QueryTerm & { count: number }>();
  const spelledAsCode = new Set<string>();
  const words: string[] = [];
  let previous: { entry: QueryTerm; word: string; end: number } | undefined;
  vocabulary.scan(text, 0, text.length, (number, start, isCompound, end) => {
    const term = vocabulary.terms[number];
    const word = text.slice(start, end).toLowerCase();
    const inTitle = start < titleEnd;
    // A report has words enough; guessing at others only adds noise.
    const leastStrength = isReport ? (inTitle ? SAME_WORD_STRENGTH : 1) : 0;
    const entry = found.get(term) ?? {
      term,
      weight: 0,
      count: 0,
      inTitle,
      variants: variantsOf(word, term, leastStrength),
    };
    found.set(term, entry);
    entry.count += inCode[start] ? WORD_IN_CODE : 1;
    if (isCompound) return;
    const gap = previous ? text.slice(previous.end, start) : '';
    if (gap.includes('\n')) words.push('');
    if (!isReport || inTitle) {
      if (gap === '.' || text[start - 1] === '`') spelledAsCode.add(term);
      // "web socket" may be written `websocket`.
      if (previous && /^[ -]$/.test(gap)) {
        const joined = { term: termOf(previous.word + word), strength: JOINED_STRENGTH };
        for (const part of [previous.entry, entry]) part.variants.push(joined);
      }
    }
    previous = { entry, word, end };
    if (!STOP.has(term)) words.push(term);
  });
  const all = [...found.values()].map(({ count, ...entry }, position) => {
    const repetition = count < 1 ? count : 1 + Math.log(count) * (isReport ? 1 : 0.3);
    const opening = isReport ? 1 : 1 + OPENING_BONUS / (1 + position / 3);
    return { ...entry, weight: repetition * opening + (entry.inTitle ? TITLE_BONUS : 0) };
  });
  const meaningful = all.filter(({ term }) => !STOP.has(term) || spelledAsCode.has(term));
  return { terms: meaningful.length ? meaningful : all, words };
}
