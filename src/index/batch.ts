import { extractorFor } from '../languages/extract.ts';
import type { Span } from '../languages/facts.ts';
import { loadedGrammarBytes, Unparsable } from '../languages/parser.ts';
import { NO_ROWS } from '../languages/rows.ts';
import { decodeText } from '../support/text.ts';
import { SourceText } from '../workspace/source-text.ts';
import { isMinified } from './content-rules.ts';
import { type PackedFacts, packImports, packOutline } from './packed-facts.ts';
import { encodeSegment, MAX_SEGMENT_UNITS } from './segment.ts';
import { type Sketch, sketchOf } from './sketch.ts';
import { UnitIndexer } from './unit-indexer.ts';

/** File contents that the index has not seen. `key` is the hash of the bytes and the language. */
export interface NewContent {
  key: string;
  language: string;
  bytes: Uint8Array;
  /** It will not be searched: its words are left out, and its comments are kept. */
  isOnlyRead?: boolean;
}

export interface ParsedContent extends PackedFacts {
  key: string;
  /** Why it has no facts. */
  skipped: string | null;
  firstUnit: number;
  unitCount: number;
  symbolCount: number;
  lineCount: number;
  hasSyntaxErrors: boolean;
  sketch: Sketch;
  /** The index does not store them. */
  comments?: Span[];
}

export interface ParsedSegment {
  segment: Uint8Array;
  contents: ParsedContent[];
}

export interface BatchResult {
  segments: ParsedSegment[];
  /** The parser failed and cannot be trusted again. The contents after the one that broke it were not read. */
  crashed: boolean;
  /** The thread holds many grammars, which cannot be unloaded, and should give way to a new one. */
  isFull: boolean;
}

const MAX_REMEMBERED_TERMS = 400_000;
const MAX_GRAMMAR_BYTES = 10 * 1024 * 1024;
const FILES_WORTH_A_REHEARSAL = 20;
let indexer = new UnitIndexer();

/** Parses contents and indexes their words. Runs in a worker. */
export async function parseBatch(batch: NewContent[]): Promise<BatchResult> {
  if (indexer.termCount > MAX_REMEMBERED_TERMS) indexer = new UnitIndexer();
  if (batch.length > FILES_WORTH_A_REHEARSAL) indexer.rehearse();
  const result: BatchResult = { segments: [], crashed: false, isFull: false };
  let contents: ParsedContent[] = [];
  const closeSegment = (): void => {
    result.segments.push({ segment: encodeSegment(indexer.finishSegment()), contents });
    contents = [];
  };
  for (const { key, language, bytes, isOnlyRead } of batch) {
    const extract = await extractorFor(language);
    const source = new SourceText(decodeText(bytes));
    try {
      if (isMinified(language, source)) throw new Unparsable('minified');
      const extraction = extract(source);
      const { symbols, sections, hasSyntaxErrors = false } = extraction.outline;
      const unitCount = symbols.length + sections.length;
      if (unitCount > MAX_SEGMENT_UNITS) throw new Unparsable('too many symbols');
      if (indexer.unitCount + unitCount > MAX_SEGMENT_UNITS) closeSegment();
      const firstUnit = indexer.unitCount;
      if (!isOnlyRead) indexer.addFile(source, extraction);
      contents.push({
        key,
        skipped: null,
        firstUnit,
        unitCount,
        symbolCount: symbols.length,
        lineCount: source.lineCount,
        hasSyntaxErrors,
        imports: packImports(extraction.references.imports),
        outline: packOutline(extraction.outline),
        rows: extraction.references.rows,
        sketch: sketchOf(isOnlyRead ? '' : source.text),
        comments: isOnlyRead ? extraction.comments : undefined,
      });
    } catch (error) {
      result.crashed = !(error instanceof Unparsable);
      contents.push(skippedContent(key, error instanceof Unparsable ? error.message : `the parser failed (${error})`));
      if (result.crashed) break;
    }
  }
  closeSegment();
  result.isFull = loadedGrammarBytes() > MAX_GRAMMAR_BYTES;
  return result;
}

function skippedContent(key: string, skipped: string): ParsedContent {
  const counts = { firstUnit: 0, unitCount: 0, symbolCount: 0, lineCount: 0 };
  const facts = { imports: '', outline: '', rows: NO_ROWS };
  return { key, skipped, ...counts, ...facts, hasSyntaxErrors: false, sketch: sketchOf('') };
}
