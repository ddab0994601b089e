import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Config } from '../config/schema.ts';
import type { Outline } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import { deleteDatabase, tryLock } from '../storage/database.ts';
import { compareText } from '../support/collections.ts';
import { headCommit } from '../workspace/git.ts';
import { Tree } from '../workspace/tree.ts';
import { compact } from './compaction.ts';
import { ContentReader, StaleSnapshot } from './content-reader.ts';
import { DamagedIndex } from './damage.ts';
import { ingest } from './ingest.ts';
import type { Segment } from './segment.ts';
import { Snapshot } from './snapshot.ts';
import { type Content, type FileRecord, type IndexRun, IndexStore } from './store.ts';
import { type Progress, previewUpdate, type UpdateOptions, type UpdateSummary } from './update.ts';
import { DEFAULT_WORKERS, type WorkerPool } from './worker-pool.ts';

// Larger updates take a lock, so that servers that start together do not all parse the same files.
const FILES_WORTH_A_LOCK = 100;

/** Keeps the index of one root equal to the disk. */
export class RepositoryIndex {
  /** Set while an update is reading files. */
  progress?: Progress;
  run?: IndexRun;
  updatesEnded = 0;
  private readonly tree: Tree;
  private opened?: IndexStore;
  private loadedVersion?: number;
  private records = new Map<string, FileRecord>();
  private segments = new Map<number, Segment>();
  /** Paths whose records may not match the disk. */
  private readonly unchecked = new Set<string>();
  private built?: Snapshot;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly root: string,
    readonly path: string,
    private readonly pool: WorkerPool,
    options: { watch: boolean },
  ) {
    this.tree = new Tree(root, options);
  }

  get isWatched(): boolean {
    return this.tree.isWatched;
  }

  /** Updates run one after another, so each sees the disk as it is when its turn comes. */
  update(options: UpdateOptions): Promise<UpdateSummary> {
    const update = this.queue.then(() =>
      this.updateNow(options).catch((error: unknown) => {
        if (!this.recoverFrom(error)) throw error;
        return this.updateNow(options);
      }),
    );
    this.queue = update.catch(() => {}).then(() => this.updatesEnded++);
    return update;
  }

  /** During an update it lacks the files not yet read; it never holds an outdated one. */
  snapshot(): Snapshot {
    this.built ??= this.store.database.read(() => {
      const used = new Map<number, Segment>();
      const segmentById = (id: number): Segment => {
        const segment = this.segments.get(id) ?? this.store.segment(id);
        if (!segment) throw new StaleSnapshot();
        used.set(id, segment);
        return segment;
      };
      const snapshot = new Snapshot(this.records, segmentById, new ContentReader(this.root, this.store));
      this.segments = used;
      return snapshot;
    });
    return this.built;
  }

  /** The facts of a content that any update has parsed, at once. */
  storedFacts(key: string): { outline: Outline; imports: ImportFact[] } | undefined {
    let content: Content | undefined;
    try {
      if (this.opened || existsSync(this.path)) content = this.store.content(key);
    } catch {
      // The caller can parse for itself, and the next update reports or mends what is wrong.
    }
    if (!content || content.skipped) return undefined;
    const reader = new ContentReader(this.root, this.store);
    return {
      outline: reader.outline({ content }),
      get imports() {
        return reader.imports({ content });
      },
    };
  }

  /** Every file and folder left out, other than by git's ignore rules, with the reason. */
  skipped(): { path: string; reason: string }[] {
    const skipped = [...this.tree.skipped].map(([path, reason]) => ({ path, reason }));
    for (const [path, record] of this.records) {
      const reason = record.skipped ?? record.content?.skipped;
      if (reason) skipped.push({ path, reason });
    }
    return skipped.sort((a, b) => compareText(a.path, b.path));
  }

  /** Prepares the next update to mend what `error` revealed. Says whether trying again can help. */
  recoverFrom(error: unknown): boolean {
    if (error instanceof StaleSnapshot) {
      const record = error.path === undefined ? undefined : this.records.get(error.path);
      if (!record) this.loadedVersion = undefined;
      else {
        record.stamp = 0;
        this.unchecked.add(error.path as string);
      }
      return true;
    }
    if (!(error instanceof DamagedIndex)) return false;
    const { database } = error;
    if (database.path !== this.path) return false;
    // Another call or process may have met the damage first, and started a new index.
    const isReplaced = database.isOrphaned || (this.opened && this.opened.database !== database);
    if (!this.opened || this.opened.database === database) this.closeStore();
    if (!isReplaced) deleteDatabase(this.path);
    database.close();
    return true;
  }

  /** Checks all of the stored index. */
  discardIfDamaged(): boolean {
    try {
      this.store.verify();
      return false;
    } catch (error) {
      if (!this.recoverFrom(error)) throw error;
      return true;
    }
  }

  close(): void {
    this.tree.close();
    this.closeStore();
  }

  private get store(): IndexStore {
    this.opened ??= new IndexStore(this.path, this.root);
    return this.opened;
  }

  private closeStore(): void {
    this.opened?.database.close();
    this.opened = this.loadedVersion = this.built = undefined;
    this.segments.clear();
  }

  private async updateNow(options: UpdateOptions): Promise<UpdateSummary> {
    for (const path of await this.tree.refresh()) this.unchecked.add(path);
    let outdated = this.findOutdated(options);
    if (options.dryRun)
      return previewUpdate(outdated, { root: this.root, stamps: this.tree.files, records: this.records }, options);
    if (outdated.length === 0 && this.run) return { added: [], changed: [], removed: [], parsed: 0 };
    let unlock: (() => void) | undefined;
    try {
      if (outdated.length > FILES_WORTH_A_LOCK) {
        unlock = await this.lock(outdated, options);
        outdated = this.findOutdated(options);
      }
      return await this.apply(outdated, options);
    } catch (error) {
      // What is in memory was not stored.
      this.loadedVersion = undefined;
      throw error;
    } finally {
      this.progress = undefined;
      unlock?.();
    }
  }

  private findOutdated({ config, full, verifyHashes }: UpdateOptions): string[] {
    const reloaded = this.loadedVersion !== this.store.version;
    if (reloaded) this.load();
    const rereadAll = full || verifyHashes || this.run?.settings !== settingsOf(config);
    if (reloaded || rereadAll)
      for (const path of [...this.tree.files.keys(), ...this.records.keys()]) this.unchecked.add(path);
    for (const path of this.unchecked) {
      const [onDisk, recorded] = [this.tree.files.get(path), this.records.get(path)?.stamp];
      if (onDisk === recorded && !(rereadAll && onDisk)) this.unchecked.delete(path);
    }
    return [...this.unchecked];
  }

  private load(): void {
    this.store.database.read(() => {
      this.records = this.store.files();
      this.run = this.store.lastRun();
      this.loadedVersion = this.store.version;
    });
    this.built = undefined;
  }

  private async lock(outdated: string[], { signal }: UpdateOptions): Promise<() => void> {
    for (;;) {
      const unlock = tryLock(`${this.path}.lock`);
      if (unlock) return unlock;
      // Calls meanwhile answer from the files that are up to date.
      for (const path of outdated) this.records.delete(path);
      this.progress = { done: 0, total: outdated.length };
      this.loadedVersion = this.built = undefined;
      await setTimeout(50, undefined, { signal });
    }
  }

  private async apply(outdated: string[], options: UpdateOptions): Promise<UpdateSummary> {
    const { root, store, pool, records, tree } = this;
    const summary: UpdateSummary = { added: [], changed: [], removed: [], parsed: 0 };
    const before = new Map(outdated.map((path) => [path, records.get(path)]));
    const changes = new Map<string, FileRecord | undefined>();
    const progress = { done: 0, total: outdated.length };
    const onFile = (path: string, record: FileRecord | undefined): void => {
      const old = before.get(path);
      changes.set(path, record);
      if (record) records.set(path, record);
      if (!old !== !record) (old ? summary.removed : summary.added).push(path);
      else if (old?.content?.key !== record?.content?.key) summary.changed.push(path);
      this.built = undefined;
      progress.done++;
      options.onProgress?.(progress);
    };

    const commit = headCommit(root);
    const paths = new Map<string, number>();
    for (const path of outdated) {
      records.delete(path);
      const stamp = tree.files.get(path);
      if (stamp) paths.set(path, stamp);
      else onFile(path, undefined);
    }
    this.built = undefined;
    this.progress = progress;
    if (options.full) store.clearContents();
    const { signal, workers = DEFAULT_WORKERS, config } = options;
    summary.parsed = await ingest({
      root,
      paths,
      store,
      pool,
      workers,
      signal,
      onFile,
      maxFileBytes: config.index.max_file_bytes,
      languages: config.index.languages,
    });
    pool.shrink(1);

    const isSame = summary.added.length + summary.changed.length + summary.removed.length === 0;
    const id = isSame && this.run && !options.full ? this.run.id : randomBytes(4).toString('hex');
    this.run = { id, commit: await commit, finishedAt: Date.now(), settings: settingsOf(config) };
    store.commit(changes, this.run);
    this.unchecked.clear();
    if (compact(store)) this.load();
    return summary;
  }
}

function settingsOf(config: Config): string {
  return JSON.stringify(config.index);
}
