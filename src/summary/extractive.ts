import { CALLABLE_KINDS, type SymbolFact } from '../languages/facts.ts';
import { groupBy } from '../support/collections.ts';
import { clip, plural } from '../support/text.ts';
import type { Material, Passage } from './material.ts';
import type { AnalyzedSymbol, Summary } from './summary.ts';

const MAX_SYMBOLS = 200;
const MAX_CONSTRAINTS = 3;
const MAX_CAVEATS = 8;
const MAX_SECTIONS = 40;
const MAX_CODE_EXCERPTS = 4;
const LEADING_MATCHES = 8;
const QUOTE_LENGTH = 160;

const REFUSAL =
  /(?:^|[{;):] ?)(?:raise|throw|assert\w*!?|panic!?|bail!|require|revert)[ (]|\breturn\b.*(?:Err\(|[eE]rrors?\.New|Errorf)/;
const CONDITION = /^(?:\} ?)?(?:else ?if|elif|if|unless|guard)\b/;
const COMMENT = /^(?:#|\/\/|\/?\*|--|"""|''')/;
const MARKED = /(?<![\w/])(?:TODO|FIXME|HACK|XXX|SAFETY|WARNING|[dD]eprecated)\b|\bnot (?:thread|concurrency).safe\b/;
const HAZARD =
  /(?<![\w.])(?:eval|exec)\(|\bshell ?= ?True|\bverify ?= ?False|\bunsafe \{|^except:|catch ?(?:\(\w*\))? ?\{ ?\}/;
const FAILURE =
  /\b(?:ERROR|FATAL|FAIL(?:ED)?|CRITICAL|WARN(?:ING)?)\b|(?:[eE]rror|Exception|panic|fatal|warning)(?:\[\w+\])?:/;

/** A summary made only of the source's own words. The same input always gives the same one. */
export function extractiveSummary(material: Material): Summary {
  const { ranked, matches, passages } = material;
  const isCode = ranked.length > 0;
  const symbols = ranked.slice(0, MAX_SYMBOLS).map(({ symbol }) => describeSymbol(material, symbol));
  const flagged = passages.filter(({ text }) => MARKED.test(text) || (isCode ? HAZARD : FAILURE).test(text));
  const isMild = ({ text }: Passage): number => Number(/\bwarn/i.test(text));
  const caveats = [...groupBy(flagged, shapeOf).values()].sort((a, b) => isMild(a[0]) - isMild(b[0]));
  const listed = caveats.slice(0, MAX_CAVEATS);
  const said = new Set(listed.map(([passage]) => shapeOf(passage)));
  const isDescribed = ({ line, text }: Passage): boolean =>
    symbols.some(
      (symbol) =>
        symbol.line === line || [symbol.responsibility, ...symbol.constraints].some((said) => said.includes(text)),
    );
  const picked = isCode
    ? matches.filter((passage) => !isDescribed(passage)).slice(0, MAX_CODE_EXCERPTS)
    : proseExcerpts(material);
  return {
    intentAlignment: overview(material),
    symbols: [...symbols, ...mentionedTargets(material)],
    caveats: [
      ...sourceCaveats(material),
      ...listed.map(([{ line, text }, ...again]) => {
        return `line ${line}${again.length ? ` and ${again.length} like it` : ''}: ${clip(text, QUOTE_LENGTH)}`;
      }),
      ...(caveats.length > listed.length
        ? [`${plural(caveats.length - listed.length, 'more line')} of this kind.`]
        : []),
    ],
    excerpts: [...groupBy(picked, shapeOf)].flatMap(([shape, [passage]]) => (said.has(shape) ? [] : [passage])),
  };
}

/** What answers the intent, then the opening, the start of each section, and the most typical passages. */
function proseExcerpts(material: Material): Passage[] {
  const { passages, matches } = material;
  const isHeading = ({ text }: Passage): boolean => /^#{1,6} \S/.test(text);
  const withSequel = (passage: Passage, length: number): Passage[] => {
    if (!isHeading(passage)) return [passage];
    const at = passages.indexOf(passage);
    const next = passages.slice(at + 1, at + 1 + length).filter(({ text }) => !/^(?:[|#<[]|```)/.test(text));
    return [passage, ...next];
  };
  return [
    ...matches.slice(0, LEADING_MATCHES).flatMap((match) => withSequel(match, 4)),
    ...withSequel(passages[0], 2),
    ...passages
      .filter(isHeading)
      .slice(0, MAX_SECTIONS)
      .flatMap((heading) => withSequel(heading, 1)),
    ...material.central(),
  ];
}

/** What any summary of this material must say. */
export function sourceCaveats(material: Material): string[] {
  const absent = material.targets.filter((name) => !material.symbolsNamed(name).length && !material.lineOfWord(name));
  return [
    ...(absent.length ? [`Not in the source: ${clip(absent.join(', '), QUOTE_LENGTH)}.`] : []),
    ...(material.parsed.hasSyntaxErrors ? ['The source does not parse cleanly, so symbols may be missing.'] : []),
  ];
}

/** Lines that differ only in their numbers say the same thing. */
function shapeOf({ text }: Passage): string {
  return text.replace(/\b[\da-f-]{8,}\b|\d+/g, '0');
}

function overview({ source, parsed, ranked, matches, intent }: Material): string {
  const lines = plural(source.lineCount, 'line');
  const size = ranked.length
    ? `${lines} of ${parsed.language}, ${plural(ranked.length, 'symbol')}.`
    : `${lines} of text.`;
  if (!intent.trim()) return size;
  if (matches.length === 0) return `${size} No word of the intent occurs in it.`;
  const closest = ranked.filter(({ relevance }) => relevance > 0).slice(0, 3);
  const names = closest.map(({ symbol }) => symbol.qualifiedName).join(', ');
  return `${size} Closest to the intent: ${names || `line ${matches[0].line}, "${clip(matches[0].text, 100)}"`}.`;
}

function describeSymbol(material: Material, symbol: SymbolFact): AnalyzedSymbol {
  const doc = symbol.doc ? firstSentence(material.source.text.slice(...symbol.doc)) : '';
  return {
    name: symbol.qualifiedName,
    line: symbol.line,
    responsibility: [clip(symbol.signature, QUOTE_LENGTH), doc].filter(Boolean).join(' — '),
    constraints: CALLABLE_KINDS.has(symbol.kind) ? guardsOf(material, symbol) : [],
  };
}

/** Targets that the source uses but does not define. */
function mentionedTargets(material: Material): AnalyzedSymbol[] {
  return material.targets.flatMap((name) => {
    const line = material.symbolsNamed(name).length ? undefined : material.lineOfWord(name);
    if (!line) return [];
    const responsibility = `mentioned in: ${clip(material.source.line(line).trim(), QUOTE_LENGTH)}`;
    return [{ name, line, responsibility, constraints: [] }];
  });
}

function firstSentence(comment: string): string {
  const [paragraph] = comment
    .slice(0, 2000)
    .replace(/^[ \t]*(?:\/[/*]+!?|\*+\/?|#+|--+|[ru]?"""|''')|\*\/|"""|'''|<\/?\w+>/gm, '')
    .trim()
    .split(/\n\s*(?:\n|[@:])/);
  return clip(paragraph.replace(/\s+/g, ' ').split(/(?<=\w\w[.!?]) (?=[A-Z])|(?<=。)/)[0], QUOTE_LENGTH);
}

/** The places where a function refuses to go on, each with the condition just before it. */
function guardsOf({ source }: Material, { line: first, endLine, doc }: SymbolFact): string[] {
  const guards: string[] = [];
  for (let line = first; line <= endLine && guards.length < MAX_CONSTRAINTS; line++) {
    const text = source.line(line).trim();
    const isInDoc = doc && doc[0] < source.offsetOf(line + 1) && source.offsetOf(line) < doc[1];
    if (isInDoc || COMMENT.test(text) || !REFUSAL.test(text.slice(0, 400))) continue;
    const before = line > first ? source.line(line - 1).trim() : '';
    const condition = CONDITION.test(before) && /(?:[:{)]|then)$/.test(before) ? `${before} ` : '';
    const message = text.endsWith('(') ? ` ${source.line(line + 1).trim()}` : '';
    guards.push(clip(condition + text + message, QUOTE_LENGTH));
  }
  return guards;
}
