import { Vocabulary } from '../index/words.ts';
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from '../languages/facts.ts';
import { LineSelector } from '../search/line-selector.ts';
import { parseQuery, type Query } from '../search/query.ts';
import { rarity } from '../search/ranking/statistics.ts';
import { sum } from '../support/collections.ts';
import { escapeRegExp } from '../support/text.ts';
import { SourceText } from '../workspace/source-text.ts';
import type { Parsed } from './outline.ts';

/** A line of code or of a log, or a sentence of prose. */
export interface Passage {
  line: number;
  text: string;
}

export interface RankedSymbol {
  symbol: SymbolFact;
  /** Zero when nothing ties it to the intent. */
  relevance: number;
}

const MAX_MATCHES = 40;
const MAX_PASSAGE_LENGTH = 400;
const TOPIC_TERMS = 24;
const TARGET_RELEVANCE = 100;

/** A text to summarise, and what in it bears on the intent. Both backends start from this. */
export class Material {
  readonly passages: Passage[];
  /** The passages that hold words of the intent, best first. */
  readonly matches: Passage[];
  /** The symbols worth naming: targets, then by relevance, then public before private and large before small. */
  readonly ranked: RankedSymbol[];
  private readonly vocabulary = new Vocabulary();
  /** One passage a line, which is how the line selector takes them. */
  private readonly passageText: SourceText;
  private readonly holders = new Map<string, number>();

  constructor(
    readonly source: SourceText,
    readonly parsed: Parsed,
    readonly intent: string,
    readonly targets: string[],
  ) {
    this.passages = passagesOf(source, parsed.symbols.length === 0);
    this.passageText = new SourceText(this.passages.map(({ text }) => text).join('\n'));
    for (const { text } of this.passages) {
      for (const term of this.termsOf(text)) this.holders.set(term, (this.holders.get(term) ?? 0) + 1);
    }
    const undeclared = targets.filter((target) => this.symbolsNamed(target).length === 0);
    const query = parseQuery([intent, ...undeclared].join(' '));
    const terms = query.terms
      .filter(({ term }) => this.holders.has(term))
      .map((entry) => ({ ...entry, weight: entry.weight * this.rarityOf(entry.term) }));
    this.matches = this.select({ ...query, terms });
    this.ranked = this.rankSymbols(terms);
  }

  /** The passages that together cover most of what the text keeps speaking of. */
  central(): Passage[] {
    const query = parseQuery(this.source.text.slice(0, 60_000));
    const terms = query.terms
      .filter(({ term }) => /\p{L}/u.test(term) && this.holders.has(term))
      .map((entry) => ({ ...entry, weight: Math.log(this.holders.get(entry.term) ?? 1) * this.rarityOf(entry.term) }))
      .sort((a, b) => b.weight - a.weight);
    return this.select({ ...query, terms: terms.slice(0, TOPIC_TERMS) });
  }

  /** The parsed symbols that `Name`, `Class.method` or `Class::method()` may mean. */
  symbolsNamed(given: string): SymbolFact[] {
    const wanted = given
      .replace(/\(.*$/, '')
      .replace(/::|#(?<=\w#)/g, '.')
      .trim();
    const exact = this.parsed.symbols.filter(({ qualifiedName }) => qualifiedName === wanted);
    return exact.length ? exact : this.parsed.symbols.filter(({ name }) => name === wanted);
  }

  /** The first line on which a name stands as a whole word. */
  lineOfWord(word: string): number | undefined {
    const at = word ? this.source.text.search(new RegExp(`(?<![\\w$])${escapeRegExp(word)}(?![\\w$])`)) : -1;
    return at < 0 ? undefined : this.source.lineAt(at);
  }

  private select(query: Query): Passage[] {
    const selected = new LineSelector(query).select(this.passageText, [[0, this.passageText.text.length]], MAX_MATCHES);
    return selected.flatMap(({ line }) => this.passages[line - 1] ?? []);
  }

  private rankSymbols(terms: Query['terms']): RankedSymbol[] {
    const targeted = new Set(this.targets.flatMap((target) => this.symbolsNamed(target)));
    const isMain = ({ kind, isLocal }: SymbolFact): boolean =>
      !isLocal && (CALLABLE_KINDS.has(kind) || TYPE_KINDS.has(kind));
    const { symbols } = this.parsed;
    const hasMain = symbols.some(isMain);
    const totalWeight = sum(terms.map(({ weight }) => weight)) || 1;
    const ranked = symbols
      .filter((symbol) => targeted.has(symbol) || (hasMain ? isMain(symbol) : !symbol.isLocal))
      .map((symbol) => {
        const words = this.termsOf(symbol.name);
        const named = sum(terms.map(({ term, weight }) => (words.has(term) ? weight : 0))) / totalWeight;
        return { symbol, relevance: 2 * named + (targeted.has(symbol) ? TARGET_RELEVANCE : 0) };
      });
    this.matches.forEach(({ line }, position) => {
      const holder = ranked.findLast(
        ({ symbol }) => this.source.lineAt(symbol.span[0]) <= line && line <= symbol.endLine,
      );
      if (holder) holder.relevance += 1 / (2 + position);
    });
    const standing = ({ symbol }: RankedSymbol): number =>
      (symbol.endLine - symbol.line + 1) * (symbol.isPrivate ? 0.1 : 1) * (symbol.parent < 0 ? 3 : 1);
    return ranked.sort((a, b) => b.relevance - a.relevance || standing(b) - standing(a));
  }

  private rarityOf(term: string): number {
    return rarity(this.holders.get(term) ?? 0, this.passages.length);
  }

  private termsOf(text: string): Set<string> {
    const terms = new Set<string>();
    this.vocabulary.scan(text, 0, text.length, (term) => terms.add(this.vocabulary.terms[term]));
    return terms;
  }
}

function passagesOf(source: SourceText, isProse: boolean): Passage[] {
  const passages: Passage[] = [];
  const piece = new RegExp(`.{1,${MAX_PASSAGE_LENGTH}}`, 'gsu');
  for (let line = 1; line <= source.lineCount; line++) {
    const whole = source.line(line).trim();
    const sentences = isProse ? whole.split(/(?<=\p{Ll}[.!?])\s+(?=\p{Lu})|(?<=[。！？])/u) : [whole];
    const pieces = sentences.flatMap((sentence) => sentence.match(piece) ?? []);
    // A sentence that was wrapped goes on in lower case.
    const last = passages.at(-1);
    const goesOn = isProse && last && /^\p{Ll}+[ ,.]/u.test(whole) && /\s\p{L}+,?$/u.test(source.line(line - 1));
    if (goesOn && last.text.length >= 50 && last.text.length + pieces[0].length < MAX_PASSAGE_LENGTH) {
      last.text += ` ${pieces.shift()}`;
    }
    for (const text of pieces) passages.push({ line, text });
  }
  return passages;
}
