import { basename, join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { deleteDatabase, isDamaged } from '../storage/database.ts';
import { sha256 } from '../support/text.ts';
import type { Repository } from '../workspace/repositories.ts';
import { Choices } from './choices.ts';
import type { Provider } from './provider.ts';
import type { ProviderSettings } from './settings.ts';
import type { VectorIndex } from './vector-index.ts';

/** What a process keeps for embeddings. All but the choices is loaded only for a repository that has them on. */
export class Embeddings {
  readonly choices: Choices;
  private readonly providers = new Map<string, Provider>();
  private readonly indexes = new Map<string, VectorIndex>();

  constructor(private readonly paths: StatePaths) {
    this.choices = new Choices(paths.data);
  }

  /** One that has no memory of earlier queries and failures. */
  async newProvider(settings: ProviderSettings): Promise<Provider> {
    if (settings.provider !== 'local')
      return new (await import('./providers/remote.ts')).RemoteProvider(settings, this.choices);
    return new (await import('./providers/static-model.ts')).StaticModel(settings.model, this.paths);
  }

  async provider(settings: ProviderSettings): Promise<Provider> {
    // Making one is cheap, and shows whether a model's files have been replaced.
    const provider = await this.newProvider(settings);
    const key = JSON.stringify([settings, provider.vectorSpace]);
    if (!this.providers.has(key)) this.providers.set(key, provider);
    return this.providers.get(key) as Provider;
  }

  /** Runs `work` on a repository's vectors. A damaged cache is discarded, and `work` runs again on an empty one. */
  async withVectors<T>(
    { root, family }: Repository,
    indexPath: string,
    settings: ProviderSettings,
    work: (vectors: VectorIndex) => T | Promise<T>,
  ): Promise<T> {
    const [provider, { VectorIndex }] = await Promise.all([this.provider(settings), import('./vector-index.ts')]);
    const [folder, name] = [family, provider.vectorSpace].map((text) => sha256(text).slice(0, 16));
    const path = join(this.paths.cache, 'vectors', folder, `${name}.db`);
    const key = JSON.stringify([root, settings, path]);
    const attempt = async (): Promise<T> => {
      const vectors = this.indexes.get(key) ?? new VectorIndex(provider, path, root, basename(indexPath));
      this.indexes.set(key, vectors);
      return work(vectors);
    };
    return attempt().catch((error: unknown) => {
      if (!isDamaged(error)) throw error;
      this.indexes.get(key)?.cache.database.close();
      this.indexes.delete(key);
      deleteDatabase(path);
      return attempt();
    });
  }

  close(): void {
    for (const { cache } of this.indexes.values()) cache.database.close();
    this.choices.close();
  }
}

export function openEmbeddings(paths: StatePaths): Embeddings {
  return new Embeddings(paths);
}
