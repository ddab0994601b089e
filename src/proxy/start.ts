import type { ProxySettings } from '../config/services.ts';
import { listen } from '../http/listen.ts';
import { account } from '../operations/accounting.ts';
import type { Engine } from '../operations/engine.ts';
import { sum } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { tokenCounter } from '../tokens/count.ts';
import { Compressor } from './compressor.ts';
import { createRelay, type Exchange } from './relay.ts';
import { PROVIDERS, type Provider } from './routes.ts';

const SETUP: Record<Provider, (url: string) => string[]> = {
  anthropic: (url) => [
    `  ANTHROPIC_BASE_URL=${url}/anthropic ENABLE_TOOL_SEARCH=true`,
    '    With a custom base URL, Claude Code loads every tool up front unless ENABLE_TOOL_SEARCH is set.',
    '    It may also lose the 1M context window and remote control.',
  ],
  openai: (url) => [`  OPENAI_BASE_URL=${url}/openai/v1`],
  gemini: (url) => [`  GOOGLE_GEMINI_BASE_URL=${url}/gemini`],
};

/** Listens on loopback, and gives the proxy's URL. */
export async function startProxy(engine: Engine, settings: ProxySettings): Promise<string> {
  const config = engine.configFile.current();
  const upstreams = [settings.upstream, ...PROVIDERS.map((provider) => settings[provider])].flatMap((url) => url ?? []);
  if (upstreams.length === 0) {
    throw new PithError(
      'no_upstream',
      'The proxy forwards only to upstreams that you name. Pass --anthropic, --openai, --gemini or --upstream, as in: ' +
        'pith proxy start --anthropic https://api.anthropic.com',
    );
  }
  const itself = new RegExp(`^(127\\.0\\.0\\.1|localhost):${settings.port}$`);
  if (upstreams.some((url) => itself.test(new URL(url).host))) {
    throw new PithError('invalid_argument', "An upstream is the proxy's own address. Name the provider's instead.");
  }
  const compressor = settings.compress ? new Compressor(engine.paths, config) : undefined;
  // Loaded now, as loading it later would stall the streams under way.
  await Promise.all([tokenCounter(config.ledger.tokenizer), compressor?.shortener.warm()]);
  const onExchange = (exchange: Exchange): void => void record(engine, exchange);
  return listen(createRelay({ settings, compressor, onExchange }), settings.port);
}

/** What to set in each client. Pith never sets it. */
export function clientSetup(url: string, settings: ProxySettings): string[] {
  return PROVIDERS.flatMap((provider) => {
    const upstream = settings[provider] ?? settings.upstream;
    return upstream ? [`For ${provider}, sent on to ${upstream}:`, ...SETUP[provider](url)] : [];
  });
}

/** A cache read is the provider's saving, never Pith's: only text that Pith cut has a baseline. */
function record(engine: Engine, { provider, model, usage, failed, cuts }: Exchange): Promise<void> {
  return account(engine, (countTokens) => ({
    kind: 'proxy',
    name: provider,
    model,
    usage,
    failed,
    sent: sum(cuts.map(({ text }) => countTokens(text))),
    baseline: { tokens: sum(cuts.map(({ result }) => countTokens(result.text))) },
  }));
}
