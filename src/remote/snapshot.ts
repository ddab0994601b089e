import { LRUCache } from 'lru-cache';
import type { Config } from '../config/schema.ts';
import type { NewContent } from '../index/batch.ts';
import { reasonToSkipBytes } from '../index/content-rules.ts';
import { type HeldContent, heldSnapshot } from '../index/held-snapshot.ts';
import { unpackImports, unpackOutline } from '../index/packed-facts.ts';
import { decodeSegment } from '../index/segment.ts';
import type { Snapshot } from '../index/snapshot.ts';
import { contentKey } from '../index/store.ts';
import type { WorkerPool } from '../index/worker-pool.ts';
import { languageIdOf } from '../languages/detect.ts';
import { decodeText, sha256 } from '../support/text.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import { SourceText } from '../workspace/source-text.ts';
import type { RemoteFile } from './zoekt-client.ts';

const parses = new LRUCache<string, HeldContent>({ maxSize: 48 * 1024 * 1024 });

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
  return heldSnapshot(new Map(usable.map(({ path, key }) => [path, parsed.get(key) as HeldContent])));
}

async function parseAll(contents: NewContent[], pool: WorkerPool): Promise<Map<string, HeldContent>> {
  const parsed = new Map<string, HeldContent>();
  const unseen = new Map<string, NewContent>();
  for (const content of contents) {
    const known = parses.get(content.key);
    if (known) parsed.set(content.key, known);
    else unseen.set(content.key, content);
  }
  for (const batch of unseen.size ? await pool.parse([...unseen.values()]) : []) {
    const segment = decodeSegment(batch.segment);
    for (const { outline, imports, ...facts } of batch.contents) {
      const { bytes } = unseen.get(facts.key) as NewContent;
      const held: HeldContent = {
        ...facts,
        size: bytes.length,
        segment,
        source: new SourceText(decodeText(bytes)),
        outline: () => unpackOutline(outline),
        imports: () => unpackImports(imports),
      };
      parsed.set(facts.key, held);
      parses.set(facts.key, held, { size: bytes.length + outline.length + imports.length + facts.rows.length + 256 });
    }
  }
  return parsed;
}
