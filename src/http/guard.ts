import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { sha256 } from '../support/text.ts';

export interface NodeEnv {
  Bindings: HttpBindings;
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** Why a request may come from another site's page, by a cross-origin call or a rebound name. Nothing if it cannot. */
export function reasonItIsForeign(
  { headers, socket }: IncomingMessage,
  allowedHosts: readonly string[] = [],
): string | undefined {
  const ownAddress = socket.localAddress?.replace(/^::ffff:/, '') ?? '';
  const allowed = [...LOOPBACK_NAMES, ...[ownAddress, ...allowedHosts].map((host) => hostnameOf(httpUrl(host)))];
  const isAllowed = (url: string): boolean => allowed.includes(hostnameOf(url) ?? '');
  const { host = '', origin } = headers;
  if (host.includes('@') || !isAllowed(`http://${host}`)) return 'The Host header does not name this server.';
  return origin === undefined || isAllowed(origin) ? undefined : 'Requests from that Origin are not accepted.';
}

/** Refuses foreign requests with 403. It goes first, so that a foreign page learns nothing about the token. */
export function requireOwnOrigin(allowedHosts: readonly string[] = []): MiddlewareHandler<NodeEnv> {
  return async (context, next) => {
    const reason = reasonItIsForeign(context.env.incoming, allowedHosts);
    return reason ? refusal(403, reason) : next();
  };
}

/** Refuses requests without `Authorization: Bearer <token>` with 401. */
export function requireToken(
  token: string,
  advice = 'The token is PITH_TOKEN, or what `pith token` prints.',
): MiddlewareHandler<NodeEnv> {
  // Digests have one length, so the comparison reveals nothing.
  const expected = Buffer.from(sha256(token));
  return async (context, next) => {
    const given = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (timingSafeEqual(Buffer.from(sha256(given)), expected)) return next();
    const message = `Send "Authorization: Bearer TOKEN". ${advice}`;
    return refusal(401, message, { 'www-authenticate': 'Bearer realm="pith"' });
  };
}

/** An error in JSON-RPC's shape, which MCP clients show to their users. */
export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });
}

export function httpUrl(host: string): string {
  return `http://${/:.*:/.test(host) && !host.startsWith('[') ? `[${host}]` : host}`;
}

function hostnameOf(url: string): string | undefined {
  return (URL.canParse(url) && new URL(url).hostname) || undefined;
}
