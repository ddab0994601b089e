import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test, vi } from 'vitest';
import { manyFiles, Project } from '../support/project.ts';
import { exchange, startServer, stop } from '../support/servers.ts';

const HTTP = ['serve', '--http', '--port', '0'];
const env = { PITH_TOKEN: 'test-token' };
const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

const post = (url, headers, body = LIST) => exchange(url, { body, agent: false, headers: { ...HEADERS, ...headers } });

const REVISIONS = [{}, { versionNegotiation: { mode: { pin: '2026-07-28' } } }];

async function connect(address, revision) {
  const client = new Client({ name: 'test', version: '1' }, revision);
  const requestInit = { headers: { authorization: 'Bearer test-token' } };
  await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit }));
  return client;
}

test.each(REVISIONS)(
  "a cancelled command ends, and another client's with the same request id does not: %j",
  async (revision) => {
    const project = new Project({ 'wait.sh': 'echo $$ > "$1"\nuntil [ -e go ]; do sleep 0.05; done\necho finished\n' });
    project.configure('[shell]\nallow = ["sh wait.sh"]');
    const { address } = await startServer(project, [...HTTP, '--tools', 'shell'], { env });
    const cancel = new AbortController();
    const run = async (name, signal) =>
      (await connect(address, revision)).callTool(
        { name: 'run_shell', arguments: { command: `sh wait.sh ${name}` } },
        { signal },
      );
    const [cancelled, other] = [run('a', cancel.signal), run('b', undefined)];
    const patience = { timeout: 20_000 };
    await expect.poll(() => ['a', 'b'].every((name) => existsSync(project.path(name))), patience).toBe(true);
    cancel.abort();
    await expect(cancelled).rejects.toThrow();
    const signalIt = () => process.kill(Number.parseInt(readFileSync(project.path('a'), 'utf8'), 10), 0);
    await vi.waitFor(() => expect(signalIt).toThrow('ESRCH'), patience);
    project.write({ go: '' });
    expect((await other).content[0].text).toContain('finished');
  },
);

test('clients of both revisions, all at once, each get their own answers', async () => {
  const project = new Project(manyFiles(20, 10));
  const { address } = await startServer(project, HTTP, { env });
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const conversations = Array.from({ length: 20 }, async (_, file) => {
    const client = await connect(address, REVISIONS[file % 2]);
    for (let n = 0; n < 3; n++) {
      const query = `def work_${file}_${n}(`;
      const { content } = await client.callTool({ name: 'search_source', arguments: { query, mode: 'exact' } });
      expect(content[0].text).toContain(query);
    }
    await client.close();
  });
  await Promise.all(conversations);
});

test('Host and Origin are checked before the token, and the token before the body', async () => {
  const project = new Project();
  project.configure('[server]\nmax_request_bytes = 1000');
  const { address } = await startServer(project, [...HTTP, '--allow-host', 'Pith.example.test'], { env });
  const authorization = 'Bearer test-token';
  const large = LIST.padEnd(100_000);
  const cases = [
    [403, { host: 'other.example.test' }],
    [403, { host: 'localhost.example.test', authorization }],
    [403, { origin: 'https://other.example.test' }],
    [403, { origin: 'null', authorization }],
    [401, {}],
    [401, { authorization: 'Bearer test-toke' }],
    [401, {}, large],
    [413, { authorization }, large],
    [413, { authorization, 'transfer-encoding': 'chunked' }, large],
    [400, { authorization }, '{'],
    [200, { authorization, origin: new URL(address).origin }],
    [200, { authorization, host: 'pith.example.test:8080', origin: 'https://pith.example.test' }],
    [200, { authorization, host: '[::1]:1' }],
  ];
  for (const [status, headers, body] of cases) {
    const reply = await post(address, headers, body);
    expect([reply.status, headers]).toEqual([status, headers]);
  }
});

test('without PITH_TOKEN, one token is made, kept private and used again', async () => {
  const project = new Project();
  const first = await startServer(project, HTTP);
  const token = project.run(['token']).stdout.trim();
  expect(token).toMatch(/^[\w-]{43}$/);
  expect(first.output()).not.toContain(token);
  expect(statSync(join(project.pithHome, 'data', 'token')).mode & 0o077).toBe(0);
  expect(project.run(['serve', '--port', new URL(first.address).port]).stderr).toContain('[port_in_use]');
  await stop(first.child, 'SIGKILL');

  const { address, child } = await startServer(project, HTTP);
  expect((await post(address, { authorization: `Bearer ${token}` })).status).toBe(200);
  expect(JSON.parse(project.run(['servers', '--json']).stdout).servers).toMatchObject([
    { kind: 'http', pid: child.pid, address, workspace: 'project' },
  ]);
});
