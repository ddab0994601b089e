import { LRUCache } from 'lru-cache';
import type { Outline } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import type { PackedRows } from '../languages/rows.ts';
import { PithError } from '../support/error.ts';
import { decodeText, sha256 } from '../support/text.ts';
import { readJailed } from '../workspace/jail.ts';
import { SourceText } from '../workspace/source-text.ts';
import { type PackedFacts, unpackImports, unpackOutline } from './packed-facts.ts';
import type { Sketch } from './sketch.ts';
import type { IndexedFile } from './snapshot.ts';
import type { Content, IndexStore } from './store.ts';

/** The disk or the store moved on while a reply was being made. The call is run again on a newer snapshot. */
export class StaleSnapshot extends PithError {
  constructor(readonly path?: string) {
    super('file_changed', `${path ?? 'The index'} keeps changing while it is read. Try again.`);
  }
}

// Keyed by content, so one cache serves all snapshots and repositories.
const sources = new LRUCache<string, SourceText>({
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: ({ text }) => text.length + 256,
});
const facts = new LRUCache<string, object>({ maxSize: 24 * 1024 * 1024 });
const sketches = new WeakMap<Content, Sketch>();

/** The masked text of the content with this hash. */
export function sourceOf(hash: string, read: () => Uint8Array): SourceText {
  let source = sources.get(hash);
  if (!source) {
    source = new SourceText(decodeText(read()));
    sources.set(hash, source);
  }
  return source;
}

/** Loads the text and facts of indexed files on demand. */
export class ContentReader {
  readonly origin: object;

  constructor(
    private readonly root: string,
    private readonly store: IndexStore,
  ) {
    this.origin = store;
  }

  outline(file: Pick<IndexedFile, 'content'>): Outline {
    return this.facts(file, 'outline', unpackOutline);
  }

  imports(file: Pick<IndexedFile, 'content'>): ImportFact[] {
    return this.facts(file, 'imports', unpackImports);
  }

  rows(file: IndexedFile): PackedRows {
    return this.facts(file, 'rows', (rows) => rows);
  }

  source(file: IndexedFile): SourceText {
    return sourceOf(file.hash, () => this.bytes(file));
  }

  sketches(files: IndexedFile[]): Sketch[] {
    const load = ({ content }: IndexedFile): Sketch => {
      const sketch = this.store.sketch(content);
      if (!sketch) throw new StaleSnapshot();
      sketches.set(content, sketch);
      return sketch;
    };
    if (this.store.database.isClosed) throw new StaleSnapshot();
    return this.store.database.read(() => files.map((file) => sketches.get(file.content) ?? load(file)));
  }

  private bytes({ path, size, hash }: IndexedFile): Buffer {
    try {
      const { bytes } = readJailed(this.root, path, size);
      if (sha256(bytes) === hash) return bytes;
    } catch (error) {
      if (!(error instanceof PithError)) throw error;
    }
    throw new StaleSnapshot(path);
  }

  private facts<Part extends keyof PackedFacts, Value extends object>(
    { content }: Pick<IndexedFile, 'content'>,
    part: Part,
    unpack: (packed: PackedFacts[Part]) => Value,
  ): Value {
    const key = part + content.key;
    let value = facts.get(key) as Value | undefined;
    if (!value) {
      const packed = this.store.facts(content, part);
      if (packed === undefined) throw new StaleSnapshot();
      value = unpack(packed);
      facts.set(key, value, { size: packed.length + 64 });
    }
    return value;
  }
}
