import { fetch, type RequestInit as OwnInit, ProxyAgent } from 'undici';
import type { Fetched } from './https-proxy.ts';

const agents = new Map<string, ProxyAgent>();

/** By undici's own `fetch`, as Node's takes an agent only from the version of undici that it was built with. */
export function tunnelledFetch(proxy: string, url: URL, init: RequestInit): Promise<Fetched> {
  const dispatcher = agents.get(proxy) ?? new ProxyAgent(proxy);
  agents.set(proxy, dispatcher);
  return fetch(url, { ...(init as OwnInit), dispatcher });
}
