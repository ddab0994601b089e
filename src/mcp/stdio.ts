import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { callAnywhere, warmAnywhere } from '../daemon/dispatch.ts';
import { serverIdentity } from '../governance/identity.ts';
import { accountListing } from '../operations/accounting.ts';
import type { Engine } from '../operations/engine.ts';
import { type Connection, createServer, type ServerOptions } from './server.ts';

// Far above the request limit, so that an oversized request gets an error instead of a closed connection.
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

/** Serves until the client closes standard input, which also happens when it dies. */
export function serveOnStdio(engine: Engine, options: ServerOptions): void {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  const connection: Connection = {
    surface: 'mcp',
    identity: serverIdentity(),
    call: (session, name, args) => callAnywhere(engine, session, name, args),
    warm: (folder) => warmAnywhere(engine, folder),
    onListed: (text) => void accountListing(engine, text),
  };
  serveStdio(() => createServer(connection, options), { transport });
  // Parser threads and an update under way must not keep an orphan alive. The next run resumes their work.
  process.stdin.once('close', () => process.stdout.write('', () => process.exit()));
}
