import { PithError } from '../support/error.ts';

/** The text that stands for one unit. */
export interface Passage {
  /** Where it is and what it is called. */
  title: string;
  text: string;
}

export interface EmbedOptions {
  /** Whether to wait out rate limits and try again after failures. Indexing does; a search does not. */
  patient: boolean;
  signal?: AbortSignal;
}

/** Turns text into vectors. Every failure is an `EmbeddingError`. */
export interface Provider {
  /** Equal for two providers only if their vectors can be compared. */
  readonly vectorSpace: string;
  readonly batchSize: number;
  /** The most new passages that one search embeds before it answers. */
  readonly catchUpLimit: number;
  /** One vector a passage, in order. */
  embedPassages(passages: Passage[], options: EmbedOptions): Promise<ArrayLike<number>[]>;
  embedQuery(query: string, options: EmbedOptions): Promise<ArrayLike<number>>;
}

const FIXES = {
  missing_key: 'Set it in the environment that Pith runs in.',
  invalid_settings: 'Correct that setting.',
  settings_changed: 'Restore them, or accept them with: pith index --embeddings',
  authentication: 'Check the key, and for Gemini GEMINI_AUTH_MODE.',
  not_found: 'Check the base URL and the name of the model.',
  rate_limited: 'Wait, or set texts_per_minute or requests_per_minute for this provider.',
  quota_exhausted: 'When the quota is back, continue with: pith index --embeddings',
  rejected: 'Check the model and its dimensions, or lower batch_size or max_text_chars.',
  server_error: 'Try again later.',
  unreachable: 'Check the base URL, the network, and that the server runs.',
  timeout: 'Try again later, or raise timeout_ms for this provider.',
  invalid_response: 'Check that the base URL and the model are those of an embedding service.',
  model_changed: 'If the model has changed, delete the folder "vectors" in the cache and run: pith index --embeddings',
  model_missing: 'Download it with: pith index --embeddings',
  download_failed: 'Check the name and the network, or set embeddings.local.model to a folder that holds the model.',
  invalid_model: 'Use a static (model2vec) model: a folder with model.safetensors and tokenizer.json.',
} as const;

export type FailureKind = keyof typeof FIXES;

export class EmbeddingError extends PithError {
  readonly fix: string;

  constructor(
    readonly kind: FailureKind,
    readonly problem: string,
    readonly http: { status?: number; retryAfterMs?: number } = {},
  ) {
    super('embedding_unavailable', `${problem} ${FIXES[kind]}`);
    this.fix = FIXES[kind];
  }
}

/** For `catch`: passes on any error that is not the provider's. */
export function providerFailure(error: unknown): EmbeddingError {
  if (error instanceof EmbeddingError) return error;
  throw error;
}
