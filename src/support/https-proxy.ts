import { getProxyForUrl } from 'proxy-from-env';

/**
 * The proxy that the environment names for an address. Only `https` goes through one, as a tunnel: with plain `http`
 * it would see the keys and the code.
 */
export function httpsProxyFor(url: URL): string | undefined {
  const proxy = url.protocol === 'https:' ? getProxyForUrl(url.href) : '';
  // ALL_PROXY often names a SOCKS proxy.
  return /^https?:/i.test(proxy) && URL.canParse(proxy) ? proxy : undefined;
}

export interface Fetched extends Pick<Response, 'ok' | 'status' | 'text'> {
  headers: Pick<Headers, 'get'>;
  body: AsyncIterable<Uint8Array> | null;
}

/** Node's `fetch` ignores HTTPS_PROXY. */
export async function fetchWithProxy(url: URL, init: RequestInit): Promise<Fetched> {
  const proxy = httpsProxyFor(url);
  return proxy ? (await import('./tunnelled-fetch.ts')).tunnelledFetch(proxy, url, init) : fetch(url, init);
}
