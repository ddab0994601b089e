import { LRUCache } from 'lru-cache';
import { sourceOf } from '../index/content-reader.ts';
import { reasonToSkipBytes } from '../index/content-rules.ts';
import { unpackImports, unpackOutline } from '../index/packed-facts.ts';
import { contentKey } from '../index/store.ts';
import type { WorkerPool } from '../index/worker-pool.ts';
import { type LanguageMapping, languageIdOf } from '../languages/detect.ts';
import type { Outline, Span } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import { extractSections } from '../languages/sections.ts';
import { PLAIN_TEXT } from '../languages/table.ts';
import { PithError } from '../support/error.ts';
import { sha256 } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';

export interface Facts {
  outline: Outline;
  imports: ImportFact[];
}

interface Parse extends Facts {
  comments: Span[];
}

/** Where a document's facts come from. */
export interface Means {
  pool: WorkerPool;
  languages?: LanguageMapping;
  storedFacts?(key: string): Facts | undefined;
}

const MAX_PARSED_BYTES = 8 * 1024 * 1024;

const parses = new LRUCache<string, Parse>({ maxSize: 32 * 1024 * 1024 });

/** A text to read, from wherever it came. It needs no index, and borrows facts from one that has the same content. */
export class Document {
  readonly hash: string;
  readonly language: string;
  readonly source: SourceText;

  constructor(
    readonly path: string,
    private readonly bytes: Uint8Array,
    private readonly means: Means,
  ) {
    if (reasonToSkipBytes('', bytes)) {
      throw new PithError('binary_file', `${path} is not text: it has ${bytes.length} bytes of binary data.`);
    }
    this.hash = sha256(bytes);
    this.language = languageIdOf(path, bytes, means.languages);
    this.source = sourceOf(this.hash, () => bytes);
  }

  async facts(): Promise<Facts> {
    return this.means.storedFacts?.(contentKey(this.hash, this.language)) ?? this.parse();
  }

  /** The index keeps no comments, so whoever needs them parses. */
  async parse(): Promise<Parse> {
    const { hash, language, bytes, source } = this;
    let parse = parses.get(hash + language);
    if (parse) return parse;
    const canParse = language !== PLAIN_TEXT && bytes.length <= MAX_PARSED_BYTES;
    const content = canParse ? await this.means.pool.read(language, bytes) : undefined;
    parse = content?.comments
      ? {
          outline: unpackOutline(content.outline),
          imports: unpackImports(content.imports),
          comments: content.comments,
        }
      : { outline: { symbols: [], sections: extractSections(source, []) }, imports: [], comments: [] };
    parses.set(hash + language, parse, { size: bytes.length + 256 });
    return parse;
  }
}
