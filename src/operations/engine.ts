import { adapts } from '../config/learning.ts';
import { ConfigFile } from '../config/load.ts';
import { type StatePaths, statePaths } from '../config/paths.ts';
import type { Config } from '../config/schema.ts';
import { RepositoryIndex } from '../index/repository-index.ts';
import { indexPath } from '../index/store.ts';
import { WorkerPool } from '../index/worker-pool.ts';
import { parseQuery } from '../search/query.ts';
import { rank } from '../search/rank.ts';
import { editedFiles } from '../search/recent-edits.ts';
import { countBy } from '../support/collections.ts';
import { installedBuild } from '../support/package.ts';
import { tokenCounter } from '../tokens/count.ts';
import { Registry } from '../workspace/registry.ts';
import { named, Repositories, type Repository } from '../workspace/repositories.ts';

export interface EngineOptions {
  /** Whether it will serve more than one call, which makes watching files worth its cost. */
  longLived: boolean;
  paths?: StatePaths;
  /** Canonical folders to serve in place of the workspace, the registered repositories and Zoekt. */
  roots?: string[];
}

interface Closable {
  close(): void;
  /** Its file was deleted or replaced, so no other process would see what it writes. */
  readonly isOrphaned?: boolean;
}

const LANGUAGES_KEPT_WARM = 3;
const WARMING_QUERIES = ['get the value of a name from a list', 'return an error if the file type is not set', 'init'];

/** What one process keeps between calls. */
export class Engine {
  readonly paths: StatePaths;
  /** Read at the start, since an upgrade can replace the code on disk under a running server. */
  readonly build = installedBuild();
  readonly configFile: ConfigFile;
  readonly registry: Registry;
  readonly pool = new WorkerPool();
  private readonly indexes = new Map<string, RepositoryIndex>();
  private readonly lastUsed = new Map<string, number>();
  private readonly services = new Map<unknown, Closable>();

  constructor(readonly options: EngineOptions) {
    this.paths = options.paths ?? statePaths();
    this.configFile = new ConfigFile(this.paths.configFile);
    this.registry = new Registry(this.paths.data);
  }

  repositories(folder: string, config: Config): Repositories {
    const { roots } = this.options;
    if (roots) return new Repositories(folder, named(roots, this.registry.list()), true, []);
    const registeredOnly = config.registered_only || !!config.server.registered_only;
    const remote = Object.keys(config.zoekt).map((id) => ({ id }));
    return new Repositories(folder, this.registry.list(), registeredOnly, remote);
  }

  indexOf({ root, family }: Repository): RepositoryIndex {
    let index = this.indexes.get(root);
    if (!index) {
      index = new RepositoryIndex(root, indexPath(this.paths.cache, family), this.pool, {
        watch: this.options.longLived,
      });
      this.indexes.set(root, index);
    }
    this.lastUsed.set(root, Date.now());
    return index;
  }

  /** Gives back the memory and watches of indexes unused since `time`. No call may be under way. */
  releaseUnusedSince(time: number): void {
    for (const [root, index] of this.indexes) {
      if (index.progress || (this.lastUsed.get(root) ?? 0) >= time) continue;
      index.close();
      this.indexes.delete(root);
      this.lastUsed.delete(root);
    }
  }

  /** A feature's own store or connection: made by `create` on first use, and closed with the engine. */
  service<T extends Closable>(create: (paths: StatePaths) => T): T {
    const known = this.services.get(create);
    if (known?.isOrphaned) {
      this.services.delete(create);
      known.close();
    }
    if (!this.services.has(create)) this.services.set(create, create(this.paths));
    return this.services.get(create) as T;
  }

  /** Does ahead of the first call what that call, and the first edit, would otherwise wait for. */
  async warm(folder: string): Promise<void> {
    const config = this.configFile.current();
    const index = this.indexOf(this.repositories(folder, config).find());
    await Promise.all([index.update({ config }), tokenCounter()]);
    // A first ranking builds the snapshot's statistics and compiles the ranker's loops.
    for (const query of WARMING_QUERIES) rank(index.snapshot(), parseQuery(query), { limit: 10 });
    if (adapts(config.learning, 'recent_edits')) await editedFiles(index, index.snapshot(), this.paths.cache);
    const languages = countBy(index.snapshot().files, ({ language }) => language);
    await this.pool.warm(Object.keys(languages).slice(0, LANGUAGES_KEPT_WARM));
  }

  close(): void {
    for (const closable of [...this.indexes.values(), ...this.services.values(), this.registry]) closable.close();
    this.pool.shrink(0);
  }
}
