import * as z from 'zod';
import type { EmbedOptions } from '../provider.ts';
import type { RemoteSettings } from '../settings.ts';
import { bearer, Endpoint } from './endpoint.ts';
import type { Protocol } from './remote.ts';

const vector = z.array(z.number());

const DIALECTS = {
  openai: {
    path: '/embeddings',
    fields: { encoding_format: 'float' },
    reply: z
      .object({ data: z.array(z.object({ index: z.number().default(0), embedding: vector })) })
      .transform(({ data }) => data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding)),
  },
  ollama: {
    path: '/api/embed',
    fields: {},
    reply: z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
  },
};

/** OpenAI's protocol, and Ollama's, which differs only in its path and the shape of its reply. */
export function openAiStyle(settings: RemoteSettings, dialect: keyof typeof DIALECTS): Protocol {
  const endpoint = new Endpoint(settings, bearer);
  const { path, fields, reply } = DIALECTS[dialect];
  const { model, dimensions } = settings;
  const embed = (input: string[], options: EmbedOptions): Promise<number[][]> =>
    endpoint.embed({ path, body: { model, input, dimensions, ...fields }, textCount: input.length, reply }, options);
  return {
    maxBatch: 2048,
    embedPassages: (passages, options) =>
      embed(
        passages.map(({ title, text }) => `${title}\n${text}`),
        options,
      ),
    embedQuery: async (query, options) => (await embed([query], options))[0],
  };
}
