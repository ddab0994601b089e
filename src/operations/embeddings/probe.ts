import * as z from 'zod';
import { providerFailure } from '../../embeddings/provider.ts';
import { openEmbeddings } from '../../embeddings/service.ts';
import { describeProvider, type ProviderSettings } from '../../embeddings/settings.ts';
import type { Call } from '../call.ts';
import { defineOperation } from '../operation.ts';
import { detail, repoId } from '../parameters.ts';
import { candidateSettings, HOW_TO_SWITCH_ON } from './chosen.ts';

const SAMPLES = [
  { title: 'sum', text: 'add two numbers' },
  { title: 'sort', text: 'put a list in order' },
];

export const probeEmbeddings = defineOperation({
  name: 'probe_embeddings',
  command: 'probe-embeddings',
  toolset: 'manage',
  description: 'Try the embedding provider on fixed text: endpoint, latency, and any error with its fix.',
  purpose:
    'Test, ping or verify the embeddings backend: is the embedding model, service or API for semantic search and ' +
    'vectors reachable, does it respond, do its key and credentials work?',
  followups: ['reindex'],
  input: z.object({ repo_id: repoId, response_mode: detail }),
  async run({ repo_id, response_mode }, call) {
    const repository = call.repositories.find(repo_id);
    const enabled = !!call.engine.service(openEmbeddings).choices.of(repository.family);
    const start = performance.now();
    let settings: ProviderSettings | undefined;
    let outcome: { lines: string[]; data: Record<string, unknown> };
    try {
      settings = candidateSettings(call, repository);
      const { dimensions, latency_ms, batching } = await measure(call, settings);
      const line = `ok: ${dimensions} dimensions in ${latency_ms} ms${batching ? '' : '; no batching, so one text a request'}`;
      outcome = { lines: [line], data: { ok: true, dimensions, latency_ms, batching } };
    } catch (error) {
      const { kind, problem, fix, http } = providerFailure(error);
      const latency_ms = Math.round(performance.now() - start);
      outcome = {
        lines: [`${kind} after ${latency_ms} ms: ${problem}`, `fix: ${fix}`],
        data: { ok: false, latency_ms, error: { kind, message: problem, fix, http_status: http.status } },
      };
    }
    const remote = settings?.provider === 'local' ? undefined : settings;
    const lines = [
      settings && describeProvider(settings),
      ...outcome.lines,
      response_mode === 'full' && remote && `key: ${remote.api_key_env ?? 'none'}; batch size: ${remote.batch_size}`,
      !enabled && `Embeddings are off for ${repository.id}. ${HOW_TO_SWITCH_ON}`,
    ];
    return {
      text: lines.filter(Boolean).join('\n'),
      data: {
        ...outcome.data,
        enabled,
        provider: settings?.provider,
        model: settings?.model,
        endpoint: remote?.base_url ?? null,
        api_key_env: remote?.api_key_env,
      },
    };
  },
});

async function measure(
  call: Call,
  settings: ProviderSettings,
): Promise<{ dimensions: number; latency_ms: number; batching: boolean }> {
  const embeddings = call.engine.service(openEmbeddings);
  const provider = await embeddings.newProvider(settings);
  const options = { patient: false, signal: call.session.signal };
  const start = performance.now();
  const { length: dimensions } = await provider.embedQuery(SAMPLES[0].text, options);
  const latency_ms = Math.round(performance.now() - start);
  if (settings.provider !== 'gemini') return { dimensions, latency_ms, batching: true };
  // A proxy may have learned to batch since it was last asked.
  embeddings.choices.setCanBatch(settings.base_url, true);
  await provider.embedPassages(SAMPLES, options);
  return { dimensions, latency_ms, batching: embeddings.choices.canBatch(settings.base_url) };
}
