import { type FailureKind, providerFailure } from '../../embeddings/provider.ts';
import type { Scores } from '../../embeddings/vector-index.ts';
import type { Call, OpenRepository } from '../call.ts';
import { chosenSettings, HOW_TO_SWITCH_ON, withVectors } from './chosen.ts';

export type Similarities =
  | ({ status: 'ready' } & Scores)
  | { status: 'off'; message: string }
  | { status: 'unavailable'; kind: FailureKind; message: string };

/** How close in meaning each unit of the snapshot is to the query. What was edited is embedded first. */
export async function similarities(call: Call, opened: OpenRepository, query: string): Promise<Similarities> {
  const { repository, snapshot } = opened;
  try {
    const settings = chosenSettings(call, repository);
    if (!settings) return { status: 'off', message: `Embeddings are off for ${repository.id}. ${HOW_TO_SWITCH_ON}` };
    const { scores, missing } = await withVectors(call, opened, settings, (vectors) =>
      vectors.score(snapshot, query, call.session.signal),
    );
    if (missing > 0) {
      call.warnings.set(
        'embeddings_incomplete',
        `${missing} of ${snapshot.unitCount} symbols and sections of ${repository.id} have no vector yet, so only keywords find them. Finish with: pith index`,
      );
    }
    return { status: 'ready', scores, missing };
  } catch (error) {
    const { kind, message } = providerFailure(error);
    return { status: 'unavailable', kind, message };
  }
}
