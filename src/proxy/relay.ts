import { createServer, type IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { ProxySettings } from '../config/services.ts';
import { reasonItIsForeign } from '../http/guard.ts';
import { codeOf } from '../support/error.ts';
import { httpsProxyFor } from '../support/https-proxy.ts';
import type { Compressor, Cut } from './compressor.ts';
import { decodeBody, MAX_BODY_BYTES } from './encodings.ts';
import { Refusal, type Route, routeOf } from './routes.ts';
import { passedHeaders, requestUpstream } from './upstream.ts';
import { type Metered, meter, meterMessage } from './usage.ts';
import { messageReader } from './websocket-events.ts';

/** One model call that has ended. It holds no header and no URL, where the credentials are. */
export interface Exchange extends Metered {
  provider: string;
  failed: boolean;
  /** Those that no earlier call has counted. */
  cuts: Cut[];
}

export interface RelayOptions {
  settings: ProxySettings;
  compressor?: Compressor;
  onExchange(exchange: Exchange): void;
}

// Longer than clients keep an idle connection, so that the proxy is never the one to close it under them.
const KEEP_ALIVE_MS = 10 * 60_000;

export function createRelay(options: RelayOptions): Server {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: 64 * 1024 }, (incoming, outgoing) => {
    relay(incoming, outgoing, options).catch((error: unknown) => refuse(outgoing, error));
  });
  return server.on('upgrade', (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
    if (incoming.headers.upgrade?.toLowerCase() !== 'websocket') return declineUpgrade(server, incoming, socket, head);
    const outgoing = new ServerResponse(incoming).once('finish', () => socket.end());
    outgoing.shouldKeepAlive = false;
    outgoing.assignSocket(socket.on('error', () => {}));
    try {
      tunnel(incoming, outgoing, socket, head, options);
    } catch (error) {
      refuse(outgoing, error);
    }
  });
}

/** Java's client and `curl --http2` offer HTTP/2 on ordinary calls. The request is read again without the offer. */
function declineUpgrade(server: Server, incoming: IncomingMessage, socket: Socket, head: Buffer): void {
  const { method, url, httpVersion } = incoming;
  socket.unshift(Buffer.concat([messageHead(`${method} ${url} HTTP/${httpVersion}`, passedHeaders(incoming)), head]));
  server.emit('connection', socket);
}

function messageHead(firstLine: string, rawHeaders: string[]): Buffer {
  const headers = rawHeaders.map((text, at) => text + (at % 2 ? '\r\n' : ': ')).join('');
  return Buffer.from(`${firstLine}\r\n${headers}\r\n`, 'latin1');
}

function checkedRoute(incoming: IncomingMessage, settings: ProxySettings): Route {
  const reason = reasonItIsForeign(incoming);
  if (reason) throw new Refusal(403, reason);
  return routeOf(incoming.url ?? '', incoming.headers, settings);
}

async function relay(incoming: IncomingMessage, outgoing: ServerResponse, options: RelayOptions): Promise<void> {
  const route = checkedRoute(incoming, options.settings);
  const dialect = incoming.method === 'POST' ? route.dialect : undefined;
  const body = dialect && options.compressor && (await readBody(incoming));
  const plain = body && decodeBody(body, incoming.headers['content-encoding']);
  const compressed = plain && (await options.compressor?.compress(dialect, plain));
  if (outgoing.destroyed) return;
  const request = requestUpstream(
    route,
    incoming,
    compressed && {
      without: ['content-length', 'content-encoding', 'transfer-encoding'],
      extra: ['Content-Length', String(compressed.body.length)],
    },
  );
  // A client that leaves stops the model, and with it the bill.
  outgoing.once('close', () => request.destroy());
  request.on('error', (error) => refuse(outgoing, unreachable(route, error)));
  request.once('response', (reply) => {
    passReply(reply, outgoing);
    if (!dialect || !route.isBilled) return;
    whenRead(reply, (bytes) => {
      const { usage, model = /\/models\/([\w.-]+):/.exec(route.target)?.[1] } = meter(dialect, reply.headers, bytes);
      const failed = (reply.statusCode ?? 0) >= 300 || !(reply.complete || usage);
      const cuts = (!failed && compressed && options.compressor?.takeUncounted(compressed.cuts)) || [];
      options.onExchange({ provider: route.provider ?? dialect, model, usage, failed, cuts });
    });
  });
  if (body) request.end(compressed?.body ?? body);
  else incoming.pipe(request);
}

function passReply(reply: IncomingMessage, outgoing: ServerResponse): void {
  outgoing.sendDate = false;
  outgoing.writeHead(reply.statusCode ?? 502, reply.statusMessage, passedHeaders(reply, ['transfer-encoding']));
  // A reply that breaks off must break off for the client too, and not look complete.
  reply.once('error', () => outgoing.destroy()).pipe(outgoing);
  // Headers go with the first bytes if those came with them, and else at once.
  setImmediate(() => reply.readableDidRead || outgoing.writableEnded || outgoing.flushHeaders());
}

/** Keeps a copy to read usage from afterwards, so that no chunk waits for that. */
function whenRead(reply: IncomingMessage, handle: (bytes: Buffer) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  reply.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  reply.once('close', () => setImmediate(() => handle(Buffer.concat(chunks))));
}

async function readBody(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += (chunk as Buffer).length;
    if (size > MAX_BODY_BYTES) throw new Refusal(413, `The request is larger than ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

function tunnel(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  client: Socket,
  head: Buffer,
  { settings, onExchange }: RelayOptions,
): void {
  const route = checkedRoute(incoming, settings);
  // A conversation that went partly through a tunnel would have two histories.
  if (!settings.websockets || (settings.compress && route.dialect)) throw new Refusal(426, 'Use HTTP for this call.');
  const extra = ['Connection', 'Upgrade', 'Upgrade', incoming.headers.upgrade ?? ''];
  const request = requestUpstream(route, incoming, { extra });
  client.once('close', () => request.destroy());
  request.on('error', (error) => refuse(outgoing, unreachable(route, error)));
  request.once('response', (reply) => passReply(reply, outgoing));
  request.once('upgrade', ({ statusMessage, rawHeaders, headers }, server, serverHead) => {
    outgoing.detachSocket(client);
    client.write(messageHead(`HTTP/1.1 101 ${statusMessage}`, rawHeaders));
    client.write(serverHead);
    server.setTimeout(0).write(head);
    pipeline(client, server, () => {});
    pipeline(server, client, () => {});
    if (route.dialect !== 'responses') return;
    const read = messageReader(headers, (text) => {
      const metered = meterMessage(text);
      if (metered) onExchange({ provider: route.provider ?? 'openai', ...metered, cuts: [] });
    });
    read(serverHead);
    server.on('data', read);
  });
  request.end();
}

function unreachable({ upstream }: Route, error: unknown): Refusal {
  const way = httpsProxyFor(upstream) ? ' through HTTPS_PROXY' : '';
  return new Refusal(502, `No answer from ${upstream.origin}${way} (${codeOf(error) ?? 'connection failed'}).`);
}

/** In a shape that each provider's SDK shows. Other errors' messages are withheld, as they may quote a header. */
function refuse(outgoing: ServerResponse, error: unknown): void {
  if (outgoing.headersSent) return;
  const { status, message } = error instanceof Refusal ? error : new Refusal(500, `It failed (${codeOf(error)}).`);
  const body = { type: 'error', error: { type: 'pith_proxy_error', code: status, message: `Pith proxy: ${message}` } };
  outgoing.req.resume();
  outgoing.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
