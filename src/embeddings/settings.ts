import type { EmbeddingsConfig, ProviderName, RemoteConfig } from '../config/embeddings.ts';
import { serviceUrl } from '../config/services.ts';
import { EmbeddingError } from './provider.ts';

export interface LocalSettings {
  provider: 'local';
  /** A name on the Hugging Face hub, or a folder. */
  model: string;
}

export interface RemoteSettings extends RemoteConfig {
  provider: Exclude<ProviderName, 'local'>;
  model: string;
  base_url: string;
}

export type ProviderSettings = LocalSettings | RemoteSettings;

/** What the providers read from the environment, besides the variables that the config names. */
export const PROVIDER_VARIABLES = [
  'GEMINI_API_KEY',
  'GEMINI_API_KEY_QUERY_PARAM',
  'GEMINI_AUTH_MODE',
  'GEMINI_BASE_URL',
  'GEMINI_MODEL',
  'GEMINI_OUTPUT_DIMENSIONALITY',
  'OPENAI_API_KEY',
  'HF_ENDPOINT',
  'HF_TOKEN',
  ...['https_proxy', 'all_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]),
];

const GEMINI_URL = 'https://generativelanguage.googleapis.com';
const GEMINI_DIMENSIONS = 768;
const OPENAI_URL = 'https://api.openai.com/v1';
const OLLAMA_URL = 'http://127.0.0.1:11434';

/** The config, then the environment, then the defaults. The environment never picks the provider. */
export function providerSettings(provider: ProviderName, config: EmbeddingsConfig): ProviderSettings {
  if (provider === 'local') return { provider, model: config.local.model };
  const given = config[provider];
  const { env } = process;
  if (provider === 'gemini') {
    return {
      ...given,
      provider,
      model: (given.model ?? (env.GEMINI_MODEL || 'gemini-embedding-2')).replace(/^models\//, ''),
      base_url: checkedUrl(given.base_url ?? (env.GEMINI_BASE_URL || GEMINI_URL), provider),
      dimensions: given.dimensions ?? geminiDimensions(env.GEMINI_OUTPUT_DIMENSIONALITY),
      api_key_env: given.api_key_env ?? 'GEMINI_API_KEY',
    };
  }
  if (provider === 'ollama') {
    const base_url = checkedUrl(given.base_url ?? OLLAMA_URL, provider);
    return { ...given, provider, model: given.model ?? 'embeddinggemma', base_url };
  }
  const base_url = checkedUrl(given.base_url ?? OPENAI_URL, provider);
  // OpenAI's key goes to another server only if the user names it for that server.
  const api_key_env = given.api_key_env ?? (base_url === OPENAI_URL ? 'OPENAI_API_KEY' : undefined);
  return { ...given, provider, model: given.model ?? 'text-embedding-3-small', base_url, api_key_env };
}

/** Names the model and where it runs. It holds no secret. */
export function describeProvider(settings: ProviderSettings): string {
  if (settings.provider === 'local') return `local ${settings.model}`;
  const { provider, model, dimensions, base_url } = settings;
  return `${provider} ${model}${dimensions ? ` (${dimensions} dimensions)` : ''} at ${base_url}`;
}

function geminiDimensions(text: string | undefined): number {
  if (!text) return GEMINI_DIMENSIONS;
  if (/^[1-9]\d*$/.test(text.trim())) return Number(text);
  throw new EmbeddingError('invalid_settings', 'GEMINI_OUTPUT_DIMENSIONALITY is not a whole number.');
}

/** The URL is shown and stored, so it may not carry credentials. */
function checkedUrl(text: string, provider: string): string {
  if (serviceUrl.safeParse(text).success) return new URL(text).href.replace(/\/*[?#]*$/, '');
  throw new EmbeddingError(
    'invalid_settings',
    `The base URL of ${provider} must start with http:// or https://, and hold no user, password or query.`,
  );
}
