import type { Extraction } from '../languages/extract.ts';
import { type Span, SYMBOL_KINDS, type SymbolFact } from '../languages/facts.ts';
import { floorIndex } from '../support/collections.ts';
import type { SourceText } from '../workspace/source-text.ts';
import { isGenerated } from './content-rules.ts';
import { withRoom } from './hash-table.ts';
import {
  CODE,
  COMMENT,
  DOC,
  definitionKey,
  type Field,
  followerBit,
  NAME,
  OWNER,
  SIGNATURE,
  SUMMARY,
  withOneMore,
} from './marks.ts';
import { HAS_BODY, HAS_DOC, IS_GENERATED, IS_LOCAL, IS_PRIVATE, SECTION_KIND, type Segment } from './segment.ts';
import { SegmentWriter } from './segment-writer.ts';
import { ownSpans, unitAt } from './units.ts';
import { STOP_TERMS, Vocabulary, type WordVisitor } from './words.ts';

interface Comments {
  starts: number[];
  ends: number[];
}

const SUMMARY_WORDS = 12;

/** Counts the words of each unit, by field, into segments. Kept between segments, so that a word is stemmed once. */
export class UnitIndexer {
  private readonly vocabulary = new Vocabulary('hashes');
  private readonly writer = new SegmentWriter();
  /** By term, for the unit being read. It starts empty, since its first growth discards optimised code. */
  private marks: Int32Array = new Int32Array(0);
  private readonly touched: number[] = [];
  private touchedCount = 0;
  private field = CODE;
  private wordCount = 0;
  private previousWord = -1;
  private summaryWordsLeft = 0;

  constructor() {
    // Numbered first, so that one comparison tells a stop word.
    for (const term of STOP_TERMS) this.vocabulary.numberOf(term);
  }

  get unitCount(): number {
    return this.writer.unitCount;
  }

  get termCount(): number {
    return this.vocabulary.hashes.length;
  }

  addFile(source: SourceText, { outline, keys, comments: spans }: Extraction): void {
    const comments = { starts: spans.map((span) => span[0]), ends: spans.map((span) => span[1]) };
    const fileFlags = isGenerated(source.text) ? IS_GENERATED : 0;
    for (let index = 0; index < outline.symbols.length + outline.sections.length; index++) {
      const { line, endLine, symbol } = unitAt(outline, index);
      this.wordCount = 0;
      this.summaryWordsLeft = SUMMARY_WORDS;
      for (const span of ownSpans(outline, index, source)) this.readSpan(source.text, span, symbol?.doc, comments);
      const words = this.wordCount;
      if (symbol) this.readDeclaration(symbol);
      // Keys of the whole file ride on its first unit.
      if (index === 0) for (const key of keys ?? []) this.addKey(key);
      this.flushPostings();
      this.writer.addUnit(symbol?.qualifiedName ?? '', {
        kind: symbol ? SYMBOL_KINDS.indexOf(symbol.kind) : SECTION_KIND,
        flags: fileFlags | (symbol ? flagsOf(symbol) : 0),
        words,
        lines: endLine - line + 1,
        parentDistance: symbol && symbol.parent >= 0 ? index - symbol.parent : 0,
      });
    }
  }

  finishSegment(): Segment {
    return this.writer.finish(this.vocabulary.hashes, this.termOf);
  }

  /** V8 compiles the reading loops anew for each branch that it had not seen taken, so this takes them all. */
  rehearse(): void {
    const text = 'the HTTPServer2 of URLs, a snake_case café 示例模块 '.repeat(30);
    for (const field of [CODE, DOC, CODE, DOC]) {
      this.summaryWordsLeft = SUMMARY_WORDS;
      this.read(text, 0, text.length, field);
    }
    this.marks.fill(0);
    this.touchedCount = 0;
  }

  private readonly termOf = (hash: number): number => this.vocabulary.numberOfHash(hash);

  private readSpan(text: string, span: Span, doc: Span | undefined, comments: Comments): void {
    if (doc && doc[0] >= span[0] && doc[1] <= span[1]) {
      this.readCode(text, span[0], doc[0], comments);
      this.read(text, doc[0], doc[1], DOC);
      this.readCode(text, doc[1], span[1], comments);
    } else this.readCode(text, span[0], span[1], comments);
  }

  private readCode(text: string, start: number, end: number, { starts, ends }: Comments): void {
    let at = start;
    for (let index = floorIndex(starts, start - 1) + 1; index < starts.length && starts[index] < end; index++) {
      if (starts[index] < at) continue;
      this.read(text, at, starts[index], CODE);
      at = Math.min(end, ends[index]);
      this.read(text, starts[index], at, COMMENT);
    }
    this.read(text, at, end, CODE);
  }

  private readDeclaration({ name, qualifiedName, signature }: SymbolFact): void {
    this.read(signature, 0, signature.length, SIGNATURE);
    this.read(qualifiedName, 0, qualifiedName.length - name.length, OWNER);
    this.addKey(definitionKey(name));
    this.read(name, 0, name.length, NAME);
  }

  private read(text: string, start: number, end: number, field: Field): void {
    this.field = field;
    this.previousWord = -1;
    this.vocabulary.scan(text, start, end, this.count);
  }

  private addKey(key: string): void {
    this.field = CODE;
    this.count(this.vocabulary.numberOf(key), 0, true, 0);
  }

  private readonly count: WordVisitor = (term, _, isCompound) => {
    if (term >= this.marks.length) this.marks = withRoom(this.marks, term + 1);
    if (!this.marks[term]) this.touched[this.touchedCount++] = term;
    this.marks[term] = withOneMore(this.marks[term], this.field);
    if (this.field === DOC && this.summaryWordsLeft > 0) this.marks[term] = withOneMore(this.marks[term], SUMMARY);
    if (isCompound) return;
    this.wordCount++;
    if (term < STOP_TERMS.length) return;
    if (this.field === DOC) this.summaryWordsLeft--;
    if (this.previousWord >= 0) this.marks[this.previousWord] |= followerBit(this.vocabulary.hashes[term]);
    this.previousWord = term;
  };

  private flushPostings(): void {
    const { touched, marks, writer } = this;
    for (let at = 0; at < this.touchedCount; at++) {
      writer.addPosting(touched[at], writer.unitCount, marks[touched[at]]);
      marks[touched[at]] = 0;
    }
    this.touchedCount = 0;
  }
}

function flagsOf({ bodyStart, doc, isPrivate, isLocal }: SymbolFact): number {
  return (
    (bodyStart === undefined ? 0 : HAS_BODY) |
    (doc ? HAS_DOC : 0) |
    (isPrivate ? IS_PRIVATE : 0) |
    (isLocal ? IS_LOCAL : 0)
  );
}
