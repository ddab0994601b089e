import type { ProviderName } from '../../config/embeddings.ts';
import { providerFailure } from '../../embeddings/provider.ts';
import { downloadModel } from '../../embeddings/providers/model-files.ts';
import { openEmbeddings } from '../../embeddings/service.ts';
import { describeProvider, type ProviderSettings, providerSettings } from '../../embeddings/settings.ts';
import { PithError } from '../../support/error.ts';
import type { Repository } from '../../workspace/repositories.ts';
import type { Call, OpenRepository } from '../call.ts';
import type { View } from '../operation.ts';
import { candidateSettings, chosenSettings, withVectors } from './chosen.ts';
import { embeddingStatus } from './status.ts';

export interface EmbeddingArguments {
  /** Switches embeddings on or off. Without it they stay as they are. */
  index_embeddings?: boolean;
  embedding_provider?: ProviderName;
}

/** The provider that the arguments switch on, if they do. */
export function requestedSettings(
  call: Call,
  repository: Repository,
  { index_embeddings: isWanted, embedding_provider: named }: EmbeddingArguments,
): ProviderSettings | undefined {
  if (!named) return isWanted ? candidateSettings(call, repository) : undefined;
  if (call.session.surface !== 'cli') {
    throw new PithError(
      'provider_not_chosen',
      'Only the user chooses an embedding provider: in config.toml, or with pith index --embeddings PROVIDER.',
    );
  }
  if (!isWanted) throw new PithError('invalid_argument', 'embedding_provider needs index_embeddings.');
  return providerSettings(named, call.config.embeddings);
}

/** The part of `reindex` that concerns embeddings. It has no text where they are off and stay off. */
export async function indexEmbeddings(call: Call, opened: OpenRepository, args: EmbeddingArguments): Promise<View> {
  const { repository } = opened;
  const requested = requestedSettings(call, repository, args);
  if (requested) await switchOn(call, repository, requested, args.embedding_provider);
  let embedded = 0;
  try {
    const settings = chosenSettings(call, repository);
    if (settings) embedded = await embedAll(call, opened, settings);
  } catch (error) {
    if (requested) throw error;
    call.warnings.set('embedding_unavailable', providerFailure(error).message);
  }
  const { summary, status } = await embeddingStatus(call, opened);
  const isReported = status.enabled ? !status.error : args.index_embeddings === false;
  return {
    text: isReported ? `embeddings: ${summary}${status.enabled ? ` (${embedded} new)` : ''}` : '',
    data: { embeddings: { ...status, newly_embedded: status.enabled ? embedded : undefined } },
  };
}

/** A provider that does not work is not recorded, so searches go on as before. */
async function switchOn(
  call: Call,
  { family }: Repository,
  settings: ProviderSettings,
  named: ProviderName | undefined,
): Promise<void> {
  const embeddings = call.engine.service(openEmbeddings);
  const { signal } = call.session;
  const [previous, accepted] = [embeddings.choices.of(family), describeProvider(settings)];
  if (settings.provider === 'local') await downloadModel(settings.model, call.engine.paths, signal);
  if (previous?.accepted !== accepted)
    await (await embeddings.provider(settings)).embedQuery('test', { patient: true, signal });
  embeddings.choices.switchOn(family, { named: named ?? previous?.named ?? null, accepted });
}

function embedAll(call: Call, opened: OpenRepository, settings: ProviderSettings): Promise<number> {
  const { repository, snapshot, isComplete } = opened;
  const { signal, onProgress } = call.session;
  return withVectors(call, opened, settings, (vectors) => {
    if (isComplete) vectors.cache.keepFiles(snapshot.files.map(({ path }) => path));
    return vectors.update(snapshot, {
      patient: true,
      signal,
      onProgress(progress) {
        // Switching off, from any process, also stops a run that is under way.
        if (!chosenSettings(call, repository)) throw new PithError('cancelled', 'Embeddings have been switched off.');
        onProgress?.(repository.id, { ...progress, phase: 'embeddings' });
      },
    });
  });
}
