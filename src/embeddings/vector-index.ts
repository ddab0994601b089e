import { setImmediate } from 'node:timers/promises';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import type { Progress } from '../index/update.ts';
import { sum } from '../support/collections.ts';
import { sha256 } from '../support/text.ts';
import { HOUR_MS } from '../support/time.ts';
import { Matrix, type Run } from './matrix.ts';
import { PASSAGE_VERSION, passagesOf } from './passages.ts';
import { type EmbedOptions, type Passage, type Provider, providerFailure } from './provider.ts';
import { VectorCache } from './vector-cache.ts';
import { toRow } from './vectors.ts';

export interface EmbeddingOptions extends EmbedOptions {
  onProgress?(progress: Progress): void;
}

export interface Scores {
  /** The cosine of each unit with the query, by unit number. */
  scores: Float32Array;
  /** How many units have no vector yet. They score 0. */
  missing: number;
}

/** Where the matrix has a snapshot's files, and which it lacks. */
interface Layout {
  snapshot: Snapshot;
  runs: Run[];
  absent: IndexedFile[];
}

const HASH_LENGTH = 24;
const MAX_WAITING_FILES = 256;
const MIN_ROWS_TO_COMPACT = 4096;

/** Keeps the vectors of one root in step with its snapshots, and scores them. */
export class VectorIndex {
  readonly cache: VectorCache;
  private matrix?: Matrix;
  private readonly loaded = new Map<string, { contentKey: string; firstRow: number }>();
  private complete?: Layout;
  private queue: Promise<unknown> = Promise.resolve();
  private patientUpdates = 0;
  private evictedAt = 0;

  /** `indexFormat` names the code that divides a file into units. */
  constructor(
    readonly provider: Provider,
    cachePath: string,
    root: string,
    private readonly indexFormat: string,
  ) {
    this.cache = new VectorCache(cachePath, root);
  }

  missingUnits(snapshot: Snapshot): number {
    return unitsIn(this.layout(snapshot).absent);
  }

  /** Embeds what has no vector, and returns how many passages that took. Each batch is stored as it arrives. */
  update(snapshot: Snapshot, options: EmbeddingOptions): Promise<number> {
    // A search does not wait behind a whole run of indexing.
    if (this.patientUpdates > 0 && !options.patient) return Promise.resolve(0);
    this.patientUpdates += +options.patient;
    const update = this.queue
      .then(() => this.embedAbsent(snapshot, options))
      .finally(() => {
        this.patientUpdates -= +options.patient;
      });
    this.queue = update.catch(() => {});
    return update;
  }

  async score(snapshot: Snapshot, query: string, signal?: AbortSignal): Promise<Scores> {
    const options = { patient: false, signal };
    // The query goes first: a provider that is down is then sent no code.
    const vector = await this.provider.embedQuery(query, options);
    this.cache.checkDimensions([vector]);
    // With the query in hand, the vectors that there are can answer. The rest count as missing.
    await this.update(snapshot, options).catch(providerFailure);
    const { runs, absent } = this.layout(snapshot);
    const scores = this.matrix?.cosines(vector, runs, snapshot.unitCount) ?? new Float32Array(snapshot.unitCount);
    return { scores, missing: unitsIn(absent) };
  }

  private layout(snapshot: Snapshot): Layout {
    if (this.complete?.snapshot === snapshot) return this.complete;
    // Edits leave dead rows behind.
    if (this.matrix && this.matrix.rowCount > 2 * snapshot.unitCount + MIN_ROWS_TO_COMPACT) {
      this.matrix.rowCount = 0;
      this.loaded.clear();
    }
    const layout: Layout = { snapshot, runs: [], absent: [] };
    this.cache.database.read(() => {
      for (const file of snapshot.files) {
        const count = file.content.unitCount;
        if (count === 0) continue;
        const firstRow = this.load(file);
        if (firstRow === undefined) layout.absent.push(file);
        else layout.runs.push({ firstRow, count, firstScore: file.firstUnit });
      }
    });
    this.complete = layout.absent.length ? undefined : layout;
    return layout;
  }

  /** The first of the file's rows in the matrix, if it has been embedded as it is now. */
  private load(file: IndexedFile): number | undefined {
    const loaded = this.loaded.get(file.path);
    if (loaded?.contentKey === file.content.key) return loaded.firstRow;
    const rows = this.cache.file(file.path, this.versionOf(file));
    if (!rows) return undefined;
    this.matrix ??= new Matrix(this.cache.dimensions as number);
    const firstRow = this.matrix.append(rows);
    this.loaded.set(file.path, { contentKey: file.content.key, firstRow });
    return firstRow;
  }

  private async embedAbsent(snapshot: Snapshot, options: EmbeddingOptions): Promise<number> {
    const { provider, cache } = this;
    const { absent } = this.layout(snapshot);
    const limit = options.patient ? Infinity : provider.catchUpLimit;
    const progress = { done: 0, total: unitsIn(absent) };
    /** The files that have been read, their rows so far, and the passages that they still need. */
    const waiting: { file: IndexedFile; hashes: string[] }[] = [];
    const rows = new Map<string, Uint8Array>();
    const needed = new Map<string, Passage>();
    let embedded = 0;
    for (let next = 0; (next < absent.length || waiting.length > 0) && embedded < limit; ) {
      const { batchSize } = provider;
      while (next < absent.length && needed.size < batchSize && waiting.length < MAX_WAITING_FILES) {
        const file = absent[next++];
        const hashes = passagesOf(snapshot, file).map((passage) => {
          const hash = sha256(`${passage.title}\0${passage.text}`).slice(0, HASH_LENGTH);
          const row = cache.passage(hash);
          if (row) rows.set(hash, row);
          else needed.set(hash, passage);
          return hash;
        });
        waiting.push({ file, hashes });
      }
      const batch = [...needed].slice(0, batchSize);
      if (batch.length > 0) await this.embedBatch(new Map(batch), rows, options);
      for (const [hash] of batch) needed.delete(hash);
      embedded += batch.length;
      cache.database.write(() => {
        while (waiting[0]?.hashes.every((hash) => !needed.has(hash))) {
          const [{ file, hashes }] = waiting.splice(0, 1);
          const fileRows = hashes.flatMap((hash) => rows.get(hash) ?? cache.passage(hash) ?? []);
          // Another process may have evicted one. The file then stays absent until the next update.
          if (fileRows.length === hashes.length)
            cache.setFile(file.path, this.versionOf(file), Buffer.concat(fileRows));
          progress.done += hashes.length;
        }
      });
      rows.clear();
      options.onProgress?.(progress);
      // A local model never waits, so other calls and a cancellation need their turn.
      await setImmediate(undefined, { signal: options.signal });
    }
    // Not midway, when vectors that have been paid for are in no file yet.
    if (progress.done > 0 && progress.done === progress.total && Date.now() - this.evictedAt > HOUR_MS) {
      this.evictedAt = Date.now();
      cache.evict(snapshot.unitCount);
    }
    return embedded;
  }

  private async embedBatch(
    batch: Map<string, Passage>,
    rows: Map<string, Uint8Array>,
    options: EmbedOptions,
  ): Promise<void> {
    const vectors = await this.provider.embedPassages([...batch.values()], options);
    this.cache.checkDimensions(vectors);
    const [hashes, newRows] = [[...batch.keys()], vectors.map(toRow)];
    this.cache.addPassages(hashes, newRows, vectors[0].length);
    for (const [at, hash] of hashes.entries()) rows.set(hash, newRows[at]);
  }

  private versionOf({ content }: IndexedFile): string {
    return `${content.key} ${this.indexFormat} ${PASSAGE_VERSION}`;
  }
}

function unitsIn(files: IndexedFile[]): number {
  return sum(files.map(({ content }) => content.unitCount));
}
