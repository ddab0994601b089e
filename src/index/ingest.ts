import { setImmediate } from 'node:timers/promises';
import type { Config } from '../config/schema.ts';
import { checkMapping, type LanguageMapping, languageIdOf } from '../languages/detect.ts';
import { languageById } from '../languages/table.ts';
import { isRacy, stampOf } from '../storage/stamp.ts';
import { appendTo, compareText } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { sha256 } from '../support/text.ts';
import { readJailed } from '../workspace/jail.ts';
import type { NewContent, ParsedSegment } from './batch.ts';
import { reasonToSkipBytes } from './content-rules.ts';
import { contentKey, type FileRecord, type IndexStore } from './store.ts';
import type { WorkerPool } from './worker-pool.ts';

export interface IngestJob {
  root: string;
  /** Path to the stamp that the walk saw. */
  paths: Map<string, number>;
  store: IndexStore;
  pool: WorkerPool;
  workers: number;
  maxFileBytes: number;
  languages: LanguageMapping;
  signal?: AbortSignal;
  /** Called once for each path, with no record if the file has gone. */
  onFile(path: string, record: FileRecord | undefined): void;
}

const BATCH_BYTES = 1024 * 1024;
const BATCH_FILES = 400;
// Each batch becomes a segment, which adds a look-up to every word of a query. Larger batches take more memory, so they
// grow only as a tree proves large. They shrink near the end, so that the workers finish together.
const GROWTH = { most: 4, bytesRead: 24 * 1024 * 1024, filesLeft: 1000 };

/** Reads files, and parses those whose content is new. Returns how many were parsed. */
export async function ingest(job: IngestJob): Promise<number> {
  checkMapping(job.languages);
  const reader = new BatchReader(job);
  const running = new Set<Promise<void>>();
  const finished: ParsedSegment[] = [];
  const storeFinished = (): void => {
    for (const content of finished.splice(0).flatMap((segment) => job.store.addContents(segment))) {
      for (const [path, record] of reader.takeWaiting(content.key)) job.onFile(path, { ...record, content });
    }
  };
  let parsed = 0;
  try {
    while (!reader.isDone) {
      job.signal?.throwIfAborted();
      // The next batch is read while the workers are busy.
      const batch = job.store.database.read(() => reader.next());
      if (running.size >= job.workers) await Promise.race(running);
      if (batch.length > 0) {
        parsed += batch.length;
        const work: Promise<void> = job.pool.parse(batch).then((segments) => {
          finished.push(...segments);
          running.delete(work);
        });
        running.add(work);
        // A failure stays in the set and is thrown by the next wait.
        work.catch(() => {});
      }
      // Stored only now, so that no worker waits for the database.
      storeFinished();
      await setImmediate();
    }
    for (; running.size > 0; storeFinished()) await Promise.race(running);
    storeFinished();
  } finally {
    await Promise.allSettled(running);
  }
  return parsed;
}

/** The key of the content that `ingest` would find at a path. Nothing for a file that it would skip. */
export function keyOnDisk(root: string, path: string, settings: Config['index']): string | undefined {
  try {
    return identify(path, readJailed(root, path, settings.max_file_bytes).bytes, settings.languages).key || undefined;
  } catch (error) {
    if (error instanceof PithError) return undefined;
    throw error;
  }
}

function identify(
  path: string,
  bytes: Buffer,
  languages: LanguageMapping,
): { skipped?: string; language: string; key: string } {
  const skipped = reasonToSkipBytes(path, bytes);
  const language = languageIdOf(path, bytes, languages);
  return { skipped, language, key: skipped ? '' : contentKey(sha256(bytes), language) };
}

class BatchReader {
  private readonly queue: { path: string; language: string }[];
  private readonly codeFiles: number;
  private position = 0;
  private bytesRead = 0;
  private readonly waiting = new Map<string, [string, FileRecord][]>();

  constructor(private readonly job: IngestJob) {
    // Code comes first, so that early answers have it, and by language, so that a worker loads few grammars.
    this.queue = [...job.paths.keys()]
      .map((path) => ({ path, language: languageIdOf(path, undefined, job.languages) }))
      .sort((a, b) => +!languageById(a.language) - +!languageById(b.language) || compareText(a.language, b.language));
    this.codeFiles = this.queue.findLastIndex(({ language }) => languageById(language)) + 1;
  }

  get isDone(): boolean {
    return this.position >= this.queue.length;
  }

  next(): NewContent[] {
    const batch: NewContent[] = [];
    // Other text takes a tenth of the time, so the end of the code counts as an end too.
    const left = (this.position < this.codeFiles ? this.codeFiles : this.queue.length) - this.position;
    const steps = Math.floor(Math.min(this.bytesRead / GROWTH.bytesRead, left / GROWTH.filesLeft));
    const growth = Math.min(GROWTH.most, 1 + steps);
    const last = Math.min(this.queue.length, this.position + growth * BATCH_FILES);
    for (let bytes = 0; this.position < last && bytes < growth * BATCH_BYTES; this.position++) {
      const content = this.read(this.queue[this.position].path);
      if (!content) continue;
      batch.push(content);
      bytes += content.bytes.length;
      this.bytesRead += content.bytes.length;
    }
    return batch;
  }

  takeWaiting(key: string): [string, FileRecord][] {
    const waiting = this.waiting.get(key) ?? [];
    this.waiting.delete(key);
    return waiting;
  }

  private read(path: string): NewContent | undefined {
    const { root, maxFileBytes, store, onFile, paths } = this.job;
    let file: ReturnType<typeof readJailed>;
    try {
      file = readJailed(root, path, maxFileBytes);
    } catch (error) {
      if (!(error instanceof PithError)) throw error;
      const tooLarge = error.code === 'too_large';
      const record = {
        stamp: tooLarge ? (paths.get(path) ?? 0) : 0,
        size: 0,
        skipped: tooLarge ? 'oversized' : 'unreadable',
      };
      onFile(path, error.code === 'not_found' ? undefined : record);
      return undefined;
    }
    const { bytes, stats } = file;
    const record: FileRecord = { stamp: isRacy(stats) ? 0 : stampOf(stats), size: bytes.length };
    const { skipped, language, key } = identify(path, bytes, this.job.languages);
    record.skipped = skipped;
    record.content = record.skipped ? undefined : store.content(key);
    if (record.skipped || record.content) {
      onFile(path, record);
      return undefined;
    }
    const isFirstCopy = !this.waiting.has(key);
    appendTo(this.waiting, key, [path, record]);
    return isFirstCopy ? { key, language, bytes } : undefined;
  }
}
