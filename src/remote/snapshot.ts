import { LRUCache } from 'lru-cache';
import type { Config } from '../config/schema.ts';
import type { NewContent } from '../index/batch.ts';
import { reasonToSkipBytes } from '../index/content-rules.ts';
import { decodeSegment, type Segment } from '../index/segment.ts';
import { type IndexedFile, Snapshot } from '../index/snapshot.ts';
import { type Content, contentKey, type FileRecord } from '../index/store.ts';
import type { WorkerPool } from '../index/worker-pool.ts';
import { languageIdOf } from '../languages/detect.ts';
import type { Outline } from '../languages/facts.ts';
import type { References } from '../languages/references.ts';
import { memoized } from '../support/collections.ts';
import { decodeText, sha256 } from '../support/text.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import { SourceText } from '../workspace/source-text.ts';
import type { RemoteFile } from './zoekt-client.ts';

/** One content with all that is derived from it. It is held in memory only. */
interface Parsed {
  content: Content;
  segment: Segment;
  source: SourceText;
  outline: string;
  references: string;
}

const parses = new LRUCache<string, Parsed>({
  maxSize: 48 * 1024 * 1024,
  sizeCalculation: ({ source, outline, references }) => source.text.length + outline.length + references.length + 256,
});
let segmentCount = 0;

/** Fetched files as the ranker takes them, under the rules and with the parser that local files get. */
export async function snapshotOf(files: RemoteFile[], pool: WorkerPool, { index }: Config): Promise<Snapshot> {
  const usable = files
    .filter(({ path, bytes, skipped }) => !skipped && !isSecretFile(path) && !reasonToSkipBytes(path, bytes))
    .filter(({ bytes }) => bytes.length <= index.max_file_bytes)
    .map(({ path, bytes }) => {
      const language = languageIdOf(path, bytes, index.languages);
      return { path, bytes, language, key: contentKey(sha256(bytes), language) };
    });
  const parsed = await parseAll(usable, pool);
  const of = (key: string): Parsed => parsed.get(key) as Parsed;
  const records = usable.map(({ path, bytes, key }): [string, FileRecord] => [
    path,
    { stamp: 0, size: bytes.length, content: of(key).content },
  ]);
  const segments = new Map([...parsed.values()].map(({ content, segment }) => [content.segment, segment]));
  return new Snapshot(new Map(records), (id) => segments.get(id) as Segment, {
    source: ({ content }) => of(content.key).source,
    outline: memoized(({ content }: IndexedFile) => JSON.parse(of(content.key).outline) as Outline),
    references: memoized(({ content }: IndexedFile) => JSON.parse(of(content.key).references) as References),
  });
}

async function parseAll(contents: NewContent[], pool: WorkerPool): Promise<Map<string, Parsed>> {
  const parsed = new Map<string, Parsed>();
  const unseen = new Map<string, NewContent>();
  for (const content of contents) {
    const known = parses.get(content.key);
    if (known) parsed.set(content.key, known);
    else unseen.set(content.key, content);
  }
  for (const batch of unseen.size ? await pool.parse([...unseen.values()]) : []) {
    const [segment, segmentId] = [decodeSegment(batch.segment), ++segmentCount];
    for (const { outline, references, hasSyntaxErrors, ...facts } of batch.contents) {
      const content: Content = { ...facts, id: 0, segment: segmentId, hasSyntaxErrors: hasSyntaxErrors ? 1 : 0 };
      const source = new SourceText(decodeText((unseen.get(facts.key) as NewContent).bytes));
      const one = { content, segment, source, outline, references };
      parsed.set(facts.key, one);
      parses.set(facts.key, one);
    }
  }
  return parsed;
}
