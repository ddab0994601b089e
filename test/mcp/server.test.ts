import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { tokenCounter } from '../../src/tokens/count.ts';
import { connect } from '../support/mcp.ts';
import { manyFiles, PITH, Project } from '../support/project.ts';

const FILES = { 'a.py': 'def greet(name):\n    return name\n' };
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};

test('the default tool list and instructions take at most 950 tokens', async () => {
  const { client } = await connect(new Project());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toContain('search_source');
  expect((await tokenCounter())(JSON.stringify(tools) + client.getInstructions())).toBeLessThanOrEqual(950);
});

test.each([
  ['auto', true, false],
  ['structured', false, true],
  ['legacy_dual', true, true],
])('output mode %s', async (mode, hasText, hasStructure) => {
  const { call } = await connect(new Project(FILES), { args: ['--output-mode', mode] });
  const { text, structuredContent } = await call('search_source', { query: 'greet' });
  expect(text.includes('a.py:1-2 greet')).toBe(hasText);
  const structure = {
    hits: [{ path: 'a.py', line: 1, end_line: 2, symbol: 'greet' }],
    index_run_id: expect.any(String),
    freshness: 'fresh',
    warnings: [],
    file_digests: { 'a.py': expect.stringMatching(/^[0-9a-f]{64}$/) },
  };
  expect({ structuredContent }).toMatchObject({ structuredContent: hasStructure ? structure : undefined });
});

test('a client of the newest protocol revision is served too', async () => {
  const client = new Client({ name: 'new', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  const { call } = await connect(new Project(FILES), { client });
  expect((await call('search_source', { query: 'greet' })).text).toContain('a.py:1-2 greet');
});

test('the workspace can be named by roots or CLAUDE_PROJECT_DIR', async () => {
  const project = new Project(FILES);
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(project.root).href }] }));
  for (const options of [{ client }, { env: { CLAUDE_PROJECT_DIR: project.root } }]) {
    const { call } = await connect(project, { cwd: project.home, ...options });
    expect((await call('search_source', { query: 'greet' })).text).toContain('a.py:1-2 greet');
  }
});

test('a runaway regex and an oversized query get an error, and the server lives on', async () => {
  const { call } = await connect(new Project({ ...FILES, 'b.txt': `${'a'.repeat(60)}!` }));
  expect(await call('search_source', { query: '(a+)+$', mode: 'regex' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('[regex_too_slow]'),
  });
  expect((await call('search_source', { query: 'a'.repeat(70_000) })).text).toContain('limit of 64000 characters');
  expect((await call('search_source', { query: 'a'.repeat(12_000_000) })).text).toContain('[request_too_large]');
  expect((await call('search_source', { qeury: 'x' })).text).toContain('no parameter "qeury"');
  expect((await call('nope')).text).toContain('[unknown_tool]');
  expect((await call('search_source', { query: 'greet' })).text).toContain('a.py:1-2 greet');
});

test('a call during the first index says how far it is and answers from what it has', async () => {
  const project = new Project(manyFiles(4000));
  project.configure('[server]\nindex_wait_ms = 20');
  const { call } = await connect(project);
  const replies = [];
  do replies.push((await call('search_source', { query: 'work', limit: 1 })).text);
  while (replies.at(-1).includes('[index_incomplete]'));
  expect(replies).toContainEqual(expect.stringMatching(/: [1-9]\d* of 4000 files read.*\npkg\d+\/mod/));
  expect(replies.at(-1)).toContain('of 80000 matches');
});

test.each(['default', 'gemini_safe'])('%s schemas suit strict clients', async (profile) => {
  const { client } = await connect(new Project(), { args: ['--tools', 'all', '--schema-profile', profile] });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toContain('diagnose');
  expect(client.getInstructions().length).toBeLessThan(2048);
  for (const { inputSchema } of tools)
    expect(['type', 'properties', 'required']).toEqual(expect.arrayContaining(Object.keys(inputSchema)));
  const refused =
    profile === 'default'
      ? /"\$(schema|ref)"/
      : /"(\$schema|\$ref|additionalProperties|const|propertyNames|exclusiveM\w+|(one|all|any)Of)"/;
  expect(JSON.stringify(tools)).not.toMatch(refused);
});

test('an unknown method gets an error reply, not an exit', async () => {
  const server = new Project(FILES).start(['serve']);
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (request) => {
    server.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value);
  };
  await ask(INITIALIZE);
  expect((await ask({ jsonrpc: '2.0', id: 2, method: 'no/such' })).error.code).toBe(-32601);
  expect((await ask({ jsonrpc: '2.0', id: 3, method: 'tools/list' })).result.tools).not.toEqual([]);
});

test('servers exit when their input closes, even while indexing, or when their parent is killed', async () => {
  const project = new Project(manyFiles(1000));
  const opening = `${JSON.stringify(INITIALIZE)}\n{"jsonrpc":"2.0","method":"notifications/initialized"}\n`;
  const exits = [1, 2, 3, 4].map(async () => {
    const server = project.start(['serve']);
    server.stdin.write(opening);
    await once(server.stdout, 'data');
    server.stdin.end();
    return (await once(server, 'exit'))[0];
  });
  expect(await Promise.all(exits)).toEqual([0, 0, 0, 0]);

  const script = `require('child_process').spawn(process.execPath, [process.argv[1], 'serve'], { stdio: ['pipe', 1, 2] }).stdin.write(process.argv[2])`;
  const parent = spawn(process.execPath, ['-e', script, PITH, opening], { cwd: project.root, env: project.env });
  await once(parent.stdout, 'data');
  parent.kill('SIGKILL');
  // The orphan holds the other end of this pipe, so it closes only once the orphan is gone.
  expect(await once(parent, 'close')).toEqual([null, 'SIGKILL']);
});
