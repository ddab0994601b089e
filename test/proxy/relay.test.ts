import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { proxySettings } from '../../src/config/services.ts';
import { costOf } from '../../src/ledger/cost.ts';
import { routeOf } from '../../src/proxy/routes.ts';
import { Project } from '../support/project.ts';
import { exchange } from '../support/servers.ts';
import { sse, startProxy, upstream, usageAfter } from './support.ts';

test('no byte changes either way, and no credential is logged or stored', async () => {
  const reply = gzipSync('{"model": "m", "usage": {"input_tokens": 7, "output_tokens": 1}}');
  const replyHeaders = { 'content-encoding': 'gzip', 'x-ratelimit-remaining': '5', 'set-cookie': ['a=1', 'b=2'] };
  const mock = await upstream((_, response) => response.writeHead(200, replyHeaders).end(reply));
  const { address, project, output } = await startProxy(['--anthropic', `${mock.url}/gateway/v1/`]);
  const body = Buffer.concat([Buffer.from('{ "n": 1.0, "s": "\\u00e9'), Buffer.from([0xe3]), Buffer.from('" }\r\n')]);
  const headers = { 'x-api-key': 'SECRET-1', authorization: 'Bearer SECRET-2', 'anthropic-beta': 'a,b' };
  const got = await exchange(`${address}/v1/messages?key=SECRET-3`, { body, headers });
  expect(got).toMatchObject({ status: 200, headers: replyHeaders, bytes: reply });
  expect(mock.received).toMatchObject([{ url: '/gateway/v1/messages?key=SECRET-3', headers, body }]);
  expect((await usageAfter(project, 1)).m).toMatchObject({ input: 7, output: 1, cost: null, saved: 0 });

  mock.server.close().closeAllConnections();
  const lost = await exchange(`${address}/v1/messages?key=SECRET-3`, { body, headers });
  expect(lost).toMatchObject({ status: 502, text: expect.stringContaining(`No answer from ${mock.url}`) });
  const files = readdirSync(project.pithHome, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
  expect(stored).toContain('"kind":"proxy"');
  expect(stored + output() + lost.text).not.toContain('SECRET');
});

test('events relay as they come, and a break at either end reaches the other', async () => {
  const streams = [];
  const mock = await upstream((_, response) => {
    streams.push(response.writeHead(200, { 'content-type': 'text/event-stream' }));
    response.flushHeaders();
  });
  const { address, project } = await startProxy(['--upstream', mock.url, '--compress']);
  const open = async () => (await once(request(`${address}/v1/messages`, { method: 'POST' }).end('{}'), 'response'))[0];
  const first = await open();
  const start = sse([{ type: 'message_start', message: { model: 'm', usage: { input_tokens: 9 } } }]);
  for (const chunk of [start, ': ping\n\n', 'data: {"half']) {
    streams[0].write(chunk);
    expect(String((await once(first, 'data'))[0])).toBe(chunk);
  }
  first.destroy();
  await once(streams[0], 'close');

  const second = await open();
  streams[1].destroy();
  await expect(buffer(second)).rejects.toThrow('aborted');
  expect(await usageAfter(project, 2)).toMatchObject({ m: { input: 9 }, unknown: { unmetered: 1 } });
});

test('a WebSocket is tunnelled, and declined where results are shortened', async () => {
  const mock = await upstream();
  mock.server.on('upgrade', ({ url, headers }, socket) => {
    if (!headers.authorization) return socket.end('HTTP/1.1 401 No\r\nContent-Length: 3\r\n\r\nwho');
    socket.write(`HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nX-Path: ${url}\r\n\r\n`);
    socket.on('error', () => {}).pipe(socket);
  });
  const headers = { connection: 'Upgrade', upgrade: 'websocket' };
  const { address } = await startProxy(['--openai', mock.url]);
  const upgrade = request(`${address}/v1/responses`, { headers: { ...headers, authorization: 'Bearer k' } }).end();
  const [reply, socket] = await once(upgrade, 'upgrade');
  expect(reply.headers['x-path']).toBe('/v1/responses');
  const frames = Buffer.from([0x81, 0x02, 0xff, 0x00]);
  expect(await buffer(socket.end(frames))).toEqual(frames);
  expect(await exchange(`${address}/v1/responses`, { headers })).toMatchObject({ status: 401, text: 'who' });

  const compressing = await startProxy(['--openai', mock.url, '--compress']);
  expect((await exchange(`${compressing.address}/v1/responses`, { headers })).status).toBe(426);
});

test.each([false, true])('each model call on a WebSocket is recorded (deflate: %s)', async (perMessageDeflate) => {
  const mock = await upstream();
  const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 5 };
  const events = [
    { type: 'response.created', response: { model: 'm' } },
    { type: 'response.output_text.delta', delta: 'response.completed' },
    { type: 'response.completed', response: { model: 'm', output: 'é'.repeat(100_000), usage } },
  ].map((event) => JSON.stringify(event));
  new WebSocketServer({ server: mock.server, perMessageDeflate }).on('connection', (socket) =>
    socket.on('message', () => events.map((event) => socket.send(event))),
  );
  const { address, project } = await startProxy(['--openai', mock.url]);
  const client = new WebSocket(`${address}/openai/v1/responses`);
  const received = [];
  await once(
    client.on('message', (data) => received.push(String(data))),
    'open',
  );
  expect(client.extensions).toBe(perMessageDeflate ? 'permessage-deflate' : '');
  for (const turn of ['first', 'second']) client.send(turn);

  expect((await usageAfter(project, 2)).m).toMatchObject({ requests: 2, input: 80, cache_read: 120, output: 10 });
  await expect.poll(() => received).toEqual([...events, ...events]);
  client.terminate();
});

test('a call that offers HTTP/2 is relayed and recorded like any other', async () => {
  const mock = await upstream((_, response) => response.end('{"model": "m", "usage": {"prompt_tokens": 3}}'));
  const { address, project } = await startProxy(['--openai', `${mock.url}/api/v4`]);
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': 'AAMAAABk' };
  const bodies = ['{}', JSON.stringify({ text: 'é'.repeat(200_000) }), '{"last": 1}'];
  for (const body of bodies) {
    expect((await exchange(`${address}/openai/v1/chat/completions`, { body, headers })).status).toBe(200);
  }
  expect(mock.received.map(({ body }) => String(body))).toEqual(bodies);
  expect(mock.received[0].url).toBe('/api/v4/chat/completions');
  expect(Object.keys(mock.received[0].headers).join()).not.toMatch(/upgrade|http2/);
  expect((await usageAfter(project, 3)).m.input).toBe(9);
});

test('a request goes to the upstream named for its provider, or nowhere', async () => {
  const other = await upstream();
  const mock = await upstream((_, response) => response.writeHead(307, { location: other.url }).end());
  const { address, project, output } = await startProxy(['--anthropic', mock.url]);
  const statusOf = async (path, headers = {}) => (await exchange(address, { path, headers, body: '{}' })).status;
  expect(await statusOf('/v1/chat/completions')).toBe(404);
  expect(await statusOf('/v1/models')).toBe(404);
  expect(await statusOf(`${other.url}/v1/messages`)).toBe(400);
  expect(await statusOf('/v1/messages', { origin: 'https://other.example.test' })).toBe(403);
  expect(mock.received).toEqual([]);
  expect(await statusOf(`/anthropic//${new URL(other.url).host}/v1/messages`)).toBe(307);
  expect(await statusOf('/v1/messages', { host: new URL(other.url).host })).toBe(307);
  expect(other.received).toEqual([]);

  expect(output()).toMatch(/ENABLE_TOOL_SEARCH=true.*1M context window and remote control/s);
  expect(readdirSync(project.home)).toEqual([]);
  expect(project.run(['proxy', 'start']).stderr).toContain('[no_upstream]');
  const withPassword = project.run(['proxy', 'start', '--openai', mock.url.replace('//', '//me:hunter2@')]).stderr;
  expect(withPassword).toMatch(/^\[invalid_argument\] --openai must be/);
  expect(withPassword).not.toContain('hunter2');
});

test("another service's login is not routed to a provider's own API", () => {
  const direct = proxySettings.parse({ anthropic: 'https://api.anthropic.com', openai: 'https://api.openai.com' });
  const copilot = { authorization: 'Bearer tid=1;exp=2' };
  expect(() => routeOf('/v1/messages', copilot, direct)).toThrow('GitHub Copilot login');
  expect(() => routeOf('/v1/responses', { 'chatgpt-account-id': '1' }, direct)).toThrow('ChatGPT login');
  const gateway = proxySettings.parse({ anthropic: 'https://gateway.example.test' });
  expect(routeOf('/v1/messages', copilot, gateway).upstream.host).toBe('gateway.example.test');
});

test('cache reads are priced as such, by model, and are no saving of the proxy', async () => {
  const usage = { input_tokens: 1000, cache_read_input_tokens: 90_000, cache_creation_input_tokens: 9000 };
  const mock = await upstream(({ body }, response) => {
    const message = { ...JSON.parse(body), usage: { ...usage, cache_creation: { ephemeral_1h_input_tokens: 4000 } } };
    const delta = { type: 'message_delta', usage: { output_tokens: 500, input_tokens: null } };
    response.end(sse([{ type: 'message_start', message }, delta]));
  });
  const project = new Project({}, { git: false });
  project.configure('[prices.own]\ninput = 10\noutput = 20\ncache_read = 1\ncache_write_5m = 12\ncache_write_1h = 15');
  const { address } = await startProxy(['--anthropic', mock.url], project);
  for (const model of ['claude-haiku-4-5-20251001', 'own-20270101']) {
    for (const path of ['/v1/messages/count_tokens', '/v1/messages']) {
      await exchange(address + path, { body: JSON.stringify({ model }) });
    }
  }
  const classes = {
    requests: 1,
    input: 1000,
    cache_read: 90_000,
    cache_write_5m: 5000,
    cache_write_1h: 4000,
    saved: 0,
  };
  expect(await usageAfter(project, 2)).toMatchObject({
    'claude-haiku-4-5-20251001': { ...classes, cost: expect.closeTo(0.001 + 0.009 + 0.00625 + 0.008 + 0.0025, 9) },
    'own-20270101': { ...classes, cost: expect.closeTo(0.01 + 0.09 + 0.06 + 0.06 + 0.01, 9) },
  });
  expect(project.run(['proxy', 'usage', '--since', '2027-31-01']).stderr).toContain('Expected YYYY-MM-DD');
  expect(costOf('own', { cache_read: 1 }, new Date(), { own: { input: 1, output: 1 } })).toBeUndefined();
});
