import { randomUUID } from 'node:crypto';
import type { RequestId, Server } from '@modelcontextprotocol/server';
import type { MiddlewareHandler } from 'hono';

const SESSION_HEADER = 'mcp-session-id';

/** Gives a 2025 client an id at its handshake. Nothing is kept for it, so it stays good across a restart. */
export const offerSessionId: MiddlewareHandler = async (context, next) => {
  await next();
  const isHandshake = !context.req.header(SESSION_HEADER) && !context.req.header('mcp-protocol-version');
  if (isHandshake) context.header(SESSION_HEADER, randomUUID());
};

/** A 2025 client cancels a call in another request, which reaches another server. Its session id links the two. */
export class RunningCalls {
  private readonly servers = new Map<string, Server>();

  /** Makes a cancellation that `server` receives end the call that it names. */
  listen(server: Server, request: Request | undefined): void {
    server.setNotificationHandler('notifications/cancelled', ({ params }) =>
      this.servers.get(keyOf(request, params.requestId))?.close(),
    );
  }

  track<Result>(server: Server, request: Request | undefined, id: RequestId, call: Promise<Result>): Promise<Result> {
    if (!request?.headers.get(SESSION_HEADER)) return call;
    const key = keyOf(request, id);
    this.servers.set(key, server);
    return call.finally(() => this.servers.delete(key));
  }
}

function keyOf(request: Request | undefined, id: RequestId | undefined): string {
  return JSON.stringify([request?.headers.get(SESSION_HEADER), id]);
}
