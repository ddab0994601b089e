import type { IncomingHttpHeaders } from 'node:http';
import type { ProxySettings } from '../config/services.ts';

export const PROVIDERS = ['anthropic', 'openai', 'gemini'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** The shape of a request's history and of its reply's usage. */
export type Dialect = 'messages' | 'chat' | 'responses' | 'gemini';

export interface Route {
  upstream: URL;
  /** The path and query to ask the upstream for. */
  target: string;
  provider?: Provider;
  /** Set where the request holds a conversation. */
  dialect?: Dialect;
  /** Whether it runs a model, and so is entered in the ledger. */
  isBilled: boolean;
}

/** The proxy answers a request itself, and sends it nowhere. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const DIALECTS: [Dialect, RegExp][] = [
  ['messages', /^(?!.*\/threads\/).*\/messages(\/count_tokens)?$/],
  ['chat', /\/chat\/completions$/],
  ['responses', /\/responses(\/compact|\/input_tokens)?$/],
  ['gemini', /:(generateContent|streamGenerateContent|countTokens)$/],
];
const ONLY_COUNTS = /(count_tokens|input_tokens|countTokens)$/;
const PROVIDER_OF: Record<Dialect, Provider> = {
  messages: 'anthropic',
  chat: 'openai',
  responses: 'openai',
  gemini: 'gemini',
};

/** The upstream comes from the settings alone: nothing in a request can name a host. */
export function routeOf(url: string, headers: IncomingHttpHeaders, settings: ProxySettings): Route {
  if (!url.startsWith('/')) throw new Refusal(400, 'This is no forward proxy. Use its address as the base URL.');
  const named = PROVIDERS.find((provider) => url.startsWith(`/${provider}/`));
  const rest = named ? url.slice(named.length + 1) : url;
  const [path] = rest.split('?');
  const dialect = DIALECTS.find(([, pattern]) => pattern.test(path))?.[0];
  const provider = named ?? evidentProvider(path, headers) ?? (dialect && PROVIDER_OF[dialect]);
  const base = (provider && settings[provider]) ?? settings.upstream;
  if (!base) {
    throw new Refusal(
      404,
      provider
        ? `No upstream is configured for ${provider}. Start the proxy with --${provider} URL.`
        : 'Cannot tell which provider this is for. End the base URL with /anthropic, /openai or /gemini.',
    );
  }
  const upstream = new URL(base);
  checkCredential(upstream, headers);
  // Base URLs are written both with and without a version. One that has it overrides the client's.
  const prefix = upstream.pathname.replace(/\/$/, '');
  const target = prefix + (/\/v\d\w*$/.test(prefix) ? rest.replace(/^\/v\d\w*(?=\/)/, '') : rest);
  return { upstream, target, provider, dialect, isBilled: !!dialect && !ONLY_COUNTS.test(path) };
}

function evidentProvider(path: string, headers: IncomingHttpHeaders): Provider | undefined {
  if (headers['anthropic-version']) return 'anthropic';
  if (headers['x-goog-api-key'] || /^(\/upload)?\/v1(beta|alpha|internal)/.test(path)) return 'gemini';
  return headers['user-agent']?.startsWith('OpenAI/') ? 'openai' : undefined;
}

/** Some clients speak one provider's API with another's login, which that provider must never see. */
function checkCredential({ hostname }: URL, headers: IncomingHttpHeaders): void {
  if (!/^(api\.anthropic\.com|api\.openai\.com|generativelanguage\.googleapis\.com)$/.test(hostname)) return;
  const credential = headers.authorization?.replace(/^Bearer +/i, '') ?? String(headers['x-api-key']);
  const isCopilot = headers['copilot-integration-id'] || /^(tid=|gh[opsu]_|github_pat_)/.test(credential);
  const login = isCopilot ? 'a GitHub Copilot' : headers['chatgpt-account-id'] && 'a ChatGPT';
  if (login) {
    throw new Refusal(
      403,
      `This request carries ${login} login, which is not for ${hostname}. Set the upstream to that login's own address.`,
    );
  }
}
