import { EmbeddingError } from '../../embeddings/provider.ts';
import { openEmbeddings } from '../../embeddings/service.ts';
import { describeProvider, type ProviderSettings, providerSettings } from '../../embeddings/settings.ts';
import type { VectorIndex } from '../../embeddings/vector-index.ts';
import type { Repository } from '../../workspace/repositories.ts';
import type { Call, OpenRepository } from '../call.ts';

export const HOW_TO_SWITCH_ON = 'Switch them on with: pith index --embeddings';

/** The provider that switching embeddings on would use: the one last named on the command line, or the config's. */
export function candidateSettings(call: Call, { family }: Repository): ProviderSettings {
  const { embeddings } = call.config;
  const named = call.engine.service(openEmbeddings).choices.of(family)?.named;
  return providerSettings(named ?? embeddings.provider, embeddings);
}

/** A repository's provider, or nothing if its embeddings are off. New settings never send its code somewhere new. */
export function chosenSettings(call: Call, repository: Repository): ProviderSettings | undefined {
  const choice = call.engine.service(openEmbeddings).choices.of(repository.family);
  if (!choice) return undefined;
  const settings = candidateSettings(call, repository);
  if (settings.provider === 'local' || describeProvider(settings) === choice.accepted) return settings;
  throw new EmbeddingError(
    'settings_changed',
    `Embeddings were switched on with ${choice.accepted}, but the settings now name ${describeProvider(settings)}.`,
  );
}

export function withVectors<T>(
  call: Call,
  { repository, index }: Pick<OpenRepository, 'repository' | 'index'>,
  settings: ProviderSettings,
  work: (vectors: VectorIndex) => T | Promise<T>,
): Promise<T> {
  return call.engine.service(openEmbeddings).withVectors(repository, index.path, settings, work);
}
