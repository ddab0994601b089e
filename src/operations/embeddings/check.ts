import { providerFailure } from '../../embeddings/provider.ts';
import { openEmbeddings } from '../../embeddings/service.ts';
import type { Call } from '../call.ts';
import type { Finding } from '../manage/checks.ts';
import { chosenSettings } from './chosen.ts';
import { embeddingStatus } from './status.ts';

/** Sends the provider one fixed word, and only where the user has switched embeddings on. */
export async function checkEmbeddings(call: Call, repoId: string | undefined): Promise<Omit<Finding, 'check'>> {
  try {
    const settings = chosenSettings(call, call.repositories.find(repoId));
    if (!settings) return { status: 'ok', message: 'off' };
    const provider = await call.engine.service(openEmbeddings).newProvider(settings);
    await provider.embedQuery('test', { patient: false, signal: call.session.signal });
  } catch (error) {
    const { problem, fix } = providerFailure(error);
    return { status: 'error', message: problem, fix };
  }
  const { summary, status } = await embeddingStatus(call, await call.open(repoId));
  if (status.coverage === 1) return { status: 'ok', message: summary };
  return { status: 'warning', message: summary, fix: 'Embed the rest with: pith index' };
}
