import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { httpsProxyFor } from '../support/https-proxy.ts';
import type { Route } from './routes.ts';

// They describe one connection, so they stop here.
const HOP_HEADERS = [
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'upgrade',
];

const POOL = { keepAlive: true, timeout: 30_000 };
const agents = new Map<string, http.Agent>();

/** A message's headers, in their own order and spelling, as the flat list that Node takes. */
export function passedHeaders({ rawHeaders, headers }: IncomingMessage, without: string[] = []): string[] {
  const dropped = new Set([...HOP_HEADERS, ...without, ...(headers.connection?.toLowerCase().split(/ *, */) ?? [])]);
  return rawHeaders.filter((_, at) => !dropped.has(rawHeaders[at - (at % 2)].toLowerCase()));
}

/** Redirects are never followed: they go back to the client like any reply. */
export function requestUpstream(
  { upstream, target }: Route,
  incoming: IncomingMessage,
  { without = [], extra = [] }: { without?: string[]; extra?: string[] } = {},
): ClientRequest {
  const headers = ['Host', upstream.host, ...passedHeaders(incoming, ['host', 'expect', ...without]), ...extra];
  return transportOf(upstream).request(upstream, {
    method: incoming.method,
    path: target,
    headers,
    agent: agentFor(upstream),
  });
}

function transportOf({ protocol }: URL): typeof http | typeof https {
  return protocol === 'https:' ? https : http;
}

function agentFor(upstream: URL): http.Agent {
  let agent = agents.get(upstream.origin);
  if (!agent) {
    const proxy = httpsProxyFor(upstream);
    agent = proxy ? new HttpsProxyAgent(proxy, POOL) : new (transportOf(upstream).Agent)(POOL);
    agents.set(upstream.origin, agent);
  }
  return agent;
}
