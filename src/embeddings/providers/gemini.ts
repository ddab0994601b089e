import * as z from 'zod';
import type { Choices } from '../choices.ts';
import { EmbeddingError, type EmbedOptions, type FailureKind, type Passage } from '../provider.ts';
import type { RemoteSettings } from '../settings.ts';
import { type Authorize, bearer, Endpoint } from './endpoint.ts';
import type { Protocol } from './remote.ts';

const AUTH_MODES = new Map<string, Authorize>([
  ['x-goog-api-key', (key, _, headers) => Object.assign(headers, { 'x-goog-api-key': key })],
  ['bearer', bearer],
  ['query', (key, url) => url.searchParams.set(process.env.GEMINI_API_KEY_QUERY_PARAM || 'key', key)],
]);

/** How proxies that lack batching answer a batch. */
const NO_BATCHING: ReadonlySet<FailureKind> = new Set(['not_found', 'rejected', 'invalid_response']);
const TOO_LARGE = 413;

const embedding = z.object({ values: z.array(z.number()) }).transform(({ values }) => values);
const singleReply = z.object({ embedding }).transform((reply) => [reply.embedding]);
const batchReply = z.object({ embeddings: z.array(embedding) }).transform((reply) => reply.embeddings);

export class Gemini implements Protocol {
  private readonly endpoint: Endpoint;
  private readonly modelPath: string;
  /** The first model takes the task as a field; later ones read it from a prefix of the text. */
  private readonly takesTaskType: boolean;

  constructor(
    private readonly settings: RemoteSettings,
    private readonly choices: Choices,
  ) {
    const authorize = AUTH_MODES.get(process.env.GEMINI_AUTH_MODE || 'x-goog-api-key');
    if (!authorize) {
      throw new EmbeddingError('invalid_settings', `GEMINI_AUTH_MODE is none of ${[...AUTH_MODES.keys()].join(', ')}.`);
    }
    this.endpoint = new Endpoint(settings, authorize);
    const version = /\/v\d+(alpha|beta)?\d*$/.test(settings.base_url) ? '' : '/v1beta';
    this.modelPath = `${version}/models/${encodeURIComponent(settings.model)}`;
    this.takesTaskType = settings.model.endsWith('-001');
  }

  /** Single requests are stored one by one, so that a failure loses none that was paid for. */
  get maxBatch(): number {
    return this.choices.canBatch(this.settings.base_url) ? 100 : 1;
  }

  async embedPassages(passages: Passage[], options: EmbedOptions): Promise<number[][]> {
    const { base_url } = this.settings;
    const requests = passages.map(({ title, text }) =>
      this.takesTaskType
        ? this.request(text, { taskType: 'RETRIEVAL_DOCUMENT', title })
        : this.request(`title: ${title} | text: ${text}`),
    );
    let refusal: EmbeddingError | undefined;
    if (this.choices.canBatch(base_url)) {
      const path = `${this.modelPath}:batchEmbedContents`;
      try {
        const batch = { path, body: { requests }, textCount: requests.length, reply: batchReply };
        return await this.endpoint.embed(batch, options);
      } catch (error) {
        if (!(error instanceof EmbeddingError && NO_BATCHING.has(error.kind))) throw error;
        refusal = error;
      }
    }
    const vectors: number[][] = [];
    // One answer clears the model's name of the blame. Only all of them clear the texts.
    const proof = refusal?.kind === 'rejected' ? requests.length : 1;
    const lacksBatching = refusal && refusal.http.status !== TOO_LARGE;
    for (const request of requests) {
      vectors.push(await this.embedOne(request, options));
      if (lacksBatching && vectors.length === proof) this.choices.setCanBatch(base_url, false);
    }
    return vectors;
  }

  embedQuery(query: string, options: EmbedOptions): Promise<number[]> {
    const request = this.takesTaskType
      ? this.request(query, { taskType: 'CODE_RETRIEVAL_QUERY' })
      : this.request(`task: code retrieval | query: ${query}`);
    return this.embedOne(request, options);
  }

  private async embedOne(body: object, options: EmbedOptions): Promise<number[]> {
    const path = `${this.modelPath}:embedContent`;
    return (await this.endpoint.embed({ path, body, textCount: 1, reply: singleReply }, options))[0];
  }

  private request(text: string, task: object = {}): object {
    const { model, dimensions } = this.settings;
    return { model: `models/${model}`, content: { parts: [{ text }] }, outputDimensionality: dimensions, ...task };
  }
}
