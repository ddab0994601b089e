import { providerFailure } from '../../embeddings/provider.ts';
import { describeProvider } from '../../embeddings/settings.ts';
import type { Call, OpenRepository } from '../call.ts';
import { chosenSettings, withVectors } from './chosen.ts';

export interface EmbeddingStatus {
  enabled: boolean;
  provider?: string;
  model?: string;
  endpoint?: string;
  units?: number;
  embedded_units?: number;
  /** The share of units that have a vector, from 0 to 1. */
  coverage?: number;
  error?: { kind: string; message: string; fix: string };
}

/** Reads the cache only: it asks no provider. */
export async function embeddingStatus(
  call: Call,
  opened: Omit<OpenRepository, 'isComplete'>,
): Promise<{ summary: string; status: EmbeddingStatus }> {
  try {
    const settings = chosenSettings(call, opened.repository);
    if (!settings) return { summary: 'off', status: { enabled: false } };
    const units = opened.snapshot.unitCount;
    const embedded = units - (await withVectors(call, opened, settings, (all) => all.missingUnits(opened.snapshot)));
    return {
      summary: `${embedded} of ${units} symbols and sections, by ${describeProvider(settings)}`,
      status: {
        enabled: true,
        provider: settings.provider,
        model: settings.model,
        endpoint: settings.provider === 'local' ? undefined : settings.base_url,
        units,
        embedded_units: embedded,
        coverage: units ? embedded / units : 1,
      },
    };
  } catch (error) {
    const { kind, problem, fix, message } = providerFailure(error);
    return { summary: message, status: { enabled: true, error: { kind, message: problem, fix } } };
  }
}
