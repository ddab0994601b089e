import { LRUCache } from 'lru-cache';
import type { Outline } from '../languages/facts.ts';
import type { References } from '../languages/references.ts';
import { PithError } from '../support/error.ts';
import { decodeText, sha256 } from '../support/text.ts';
import { readJailed } from '../workspace/jail.ts';
import { SourceText } from '../workspace/source-text.ts';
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
const facts = new LRUCache<string, Outline | References>({ maxSize: 48 * 1024 * 1024 });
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
    return this.facts(file, 'outline') as Outline;
  }

  references(file: Pick<IndexedFile, 'content'>): References {
    return this.facts(file, 'refs') as References;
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

  private facts({ content }: Pick<IndexedFile, 'content'>, part: 'outline' | 'refs'): Outline | References {
    const key = part + content.key;
    let value = facts.get(key);
    if (!value) {
      const json = this.store.facts(content, part);
      if (json === undefined) throw new StaleSnapshot();
      value = JSON.parse(json) as Outline | References;
      facts.set(key, value, { size: json.length });
    }
    return value;
  }
}
