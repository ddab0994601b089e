import { fileURLToPath } from 'node:url';
import { type CallToolResult, type RequestId, Server } from '@modelcontextprotocol/server';
import type { OutputMode, SchemaProfile } from '../config/schema.ts';
import type { Identity } from '../governance/identity.ts';
import type { Toolset } from '../operations/operation.ts';
import type { Reply } from '../operations/reply.ts';
import type { ReplyFormat, Session } from '../operations/session.ts';
import { VERSION } from '../support/package.ts';
import { INSTRUCTIONS, listTools } from './listing.ts';

export interface ServerOptions {
  /** The workspace, unless the client names one by its roots. */
  folder: string;
  ignoresClientRoots?: boolean;
  toolsets: ReadonlySet<Toolset>;
  outputMode: OutputMode;
  schemaProfile: SchemaProfile;
  patienceMs: number;
}

/** How one client came in, and where its calls run. */
export interface Connection {
  surface: 'mcp' | 'http';
  identity: Identity;
  call(session: Session, name: string, args: Record<string, unknown>, id: RequestId): Promise<Reply>;
  /** Told the workspace as soon as it is known. */
  warm?(folder: string): Promise<void>;
  /** Told, once, the text that the client loads into its context. */
  onListed(text: string): void;
}

const FORMATS: Record<OutputMode, ReplyFormat> = {
  auto: 'text',
  text: 'text',
  structured: 'structured',
  legacy_dual: 'both',
};
const ROOTS_TIMEOUT_MS = 2000;

/** One client's MCP server. It only translates: everything else happens in the operations. */
export function createServer({ surface, identity, call, warm, onListed }: Connection, options: ServerOptions): Server {
  const server = new Server(
    { name: 'pith', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const { toolsets, schemaProfile, patienceMs } = options;
  const format = FORMATS[options.outputMode];

  let workspace: Promise<string> | undefined;
  const folder = (): Promise<string> => {
    workspace ??= firstRoot(server, options).then((root) => {
      // A failure here comes again, with its reason, in the reply to the first call.
      warm?.(root ?? options.folder).catch(() => {});
      return root ?? options.folder;
    });
    return workspace;
  };
  server.oninitialized = () => void setTimeout(folder, 20);
  server.setNotificationHandler('notifications/roots/list_changed', () => {
    workspace = undefined;
  });

  let hasListed = false;
  server.setRequestHandler('tools/list', () => {
    const isGemini = /gemini|antigravity/i.test(server.getClientVersion()?.name ?? '');
    const geminiSafe = schemaProfile === 'auto' ? isGemini : schemaProfile === 'gemini_safe';
    const tools = listTools(toolsets, { geminiSafe });
    // After the reply, which should not wait for the counting.
    if (!hasListed) setImmediate(onListed, JSON.stringify(tools) + INSTRUCTIONS);
    hasListed = true;
    return { tools };
  });
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const onStatus = (message: string): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    };
    const session: Session = {
      surface,
      identity,
      folder: await folder(),
      format,
      toolsets,
      patienceMs,
      signal: mcpReq.signal,
      onStatus,
    };
    return toResult(await call(session, params.name, params.arguments ?? {}, mcpReq.id), format);
  });
  return server;
}

async function firstRoot(server: Server, { ignoresClientRoots }: ServerOptions): Promise<string | undefined> {
  if (ignoresClientRoots || !server.getClientCapabilities()?.roots) return undefined;
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    const root = roots.find(({ uri }) => uri.startsWith('file:'));
    return root && fileURLToPath(root.uri);
  } catch {
    // Some clients announce roots and then do not serve them.
    return undefined;
  }
}

function toResult({ text, structured, isError }: Reply, format: ReplyFormat): CallToolResult {
  return {
    content: format === 'structured' && !isError ? [] : [{ type: 'text', text }],
    ...(format !== 'text' && { structuredContent: structured }),
    ...(isError && { isError }),
  };
}
