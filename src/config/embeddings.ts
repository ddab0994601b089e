import * as z from 'zod';

export const EMBEDDING_PROVIDERS = ['local', 'gemini', 'openai', 'ollama'] as const;
export type ProviderName = (typeof EMBEDDING_PROVIDERS)[number];

const count = z.int().min(1);
const name = z.string().min(1);

const remote = z.strictObject({
  model: name.optional(),
  base_url: name.optional(),
  dimensions: count.optional(),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'must be the name of an environment variable, not the key itself')
    .optional(),
  batch_size: count.max(2048).default(64),
  max_text_chars: count.default(4000),
  requests_per_minute: count.optional(),
  texts_per_minute: count.optional(),
  timeout_ms: count.max(3_600_000).optional(),
});

export const embeddings = z.strictObject({
  provider: z.enum(EMBEDDING_PROVIDERS).default('local'),
  local: z.strictObject({ model: name.default('minishlab/potion-code-16M-v2') }).prefault({}),
  gemini: remote.prefault({}),
  openai: remote.prefault({}),
  ollama: remote.prefault({}),
});

export type EmbeddingsConfig = z.output<typeof embeddings>;
export type RemoteConfig = z.output<typeof remote>;
