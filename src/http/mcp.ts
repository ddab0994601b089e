import { createServer as createHttpServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, type Server } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { serverIdentity } from '../governance/identity.ts';
import { createServer, type ServerOptions } from '../mcp/server.ts';
import { accountListing } from '../operations/accounting.ts';
import type { Engine } from '../operations/engine.ts';
import { callOperation } from '../operations/pipeline.ts';
import { decodeText } from '../support/text.ts';
import { offerSessionId, RunningCalls } from './cancellation.ts';
import { type NodeEnv, refusal, requireOwnOrigin, requireToken } from './guard.ts';
import { listen } from './listen.ts';
import { bearerToken } from './token.ts';

export interface HttpOptions {
  host: string;
  port: number;
  allowedHosts: string[];
}

// Room for the JSON-RPC envelope around arguments of the largest allowed size.
const ENVELOPE_BYTES = 64 * 1024;

/** Serves MCP Streamable HTTP, and gives its URL. It keeps nothing between calls: each request gets a server of its own. */
export async function serveOnHttp(
  engine: Engine,
  options: ServerOptions,
  { host, port, allowedHosts }: HttpOptions,
): Promise<string> {
  const { agentId, firstAdminToken } = serverIdentity();
  const running = new RunningCalls();
  const serverFor = (request: Request | undefined): Server => {
    const server: Server = createServer(
      {
        surface: 'http',
        identity: { agentId: agentId ?? agentNamedIn(request), firstAdminToken },
        call: (session, name, args, id) =>
          running.track(server, request, id, callOperation(engine, session, name, args)),
        onListed: (text) => void accountListing(engine, text),
      },
      options,
    );
    running.listen(server, request);
    return server;
  };
  const mcp = createMcpHandler(({ requestInfo }) => serverFor(requestInfo), {
    maxRequestBodySize: engine.configFile.current().server.max_request_bytes + ENVELOPE_BYTES,
  });
  const app = new Hono<NodeEnv>()
    .use(requireOwnOrigin([host, ...allowedHosts]), requireToken(bearerToken(engine.paths)))
    .all('/mcp', offerSessionId, ({ req }) => mcp.fetch(req.raw))
    .notFound(() => refusal(404, 'MCP is served at /mcp.'));
  const url = await listen(createHttpServer(getRequestListener(app.fetch)), port, host);
  // A failure here comes again, with its reason, in the reply to the first call.
  engine.warm(options.folder).catch(() => {});
  return `${url}/mcp`;
}

/** Headers are read as Latin-1, which is how JavaScript clients write them. Others write UTF-8. */
function agentNamedIn(request: Request | undefined): string | undefined {
  return decodeText(Buffer.from(request?.headers.get('pith-agent-id') ?? '', 'latin1')) || undefined;
}
