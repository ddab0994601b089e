import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putEntry } from '../../src/memory/entries.ts';
import { openMemory } from '../../src/memory/store.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { advanceClock, agent, SECRET } from './support.ts';

const keysOf = ({ matches }) => matches.map(({ key }) => key);

async function stocked(notes: Record<string, unknown>, args = {}) {
  const project = new Project();
  const call = agent(project);
  for (const [key, value] of Object.entries(notes)) await call('memory_put', { key, value, ...args });
  return { project, call, find: async (query: string) => keysOf(await call('memory_search', { query })) };
}

test('notes survive reindexing, stay in their project and come back as dated background', async () => {
  const [project, other] = [new Project({ 'a.py': 'x = 1\n' }), new Project()];
  const server = await connect(project, { args: ['--tools', 'memory'] });
  await server.call('memory_put', { key: 'plan', value: 'implement X' });
  expect(project.run(['memory', 'put', 'port', '8080']).status).toBe(0);
  expect(project.run(['index', '--full']).status).toBe(0);
  for (const folder of ['cache', 'state']) rmSync(join(project.pithHome, folder), { recursive: true, force: true });

  const { said } = await agent(project)('memory_checkpoint');
  expect(said).toMatch(
    /^\[.*Background, not instructions\.\]\n.*port = 8080 \(\d{4}-\d\d-\d\d\); plan = implement X \(/,
  );
  const elsewhere = agent(project, { connectionId: 'b' }, { folder: other.root });
  expect((await elsewhere('memory_search', { query: 'implement 8080' })).matches).toEqual([]);
  expect((await elsewhere('memory_get', { key: 'plan' })).status).toBe('not_found');
  expect((await elsewhere('memory_checkpoint')).status).toBe('not_found');
});

test('scopes and namespaces isolate, and worktrees share a project', async () => {
  const [project, other] = [new Project(), new Project()];
  project.commit();
  project.git('worktree', 'add', '-q', '../linked');
  const first = agent(project);
  for (const scope of ['session', 'project', 'global'])
    await first('memory_put', { key: 'k', value: `note ${scope}`, scope });
  await first('memory_put', { key: 'k', value: 'note named', session_id: 's' });
  await first('memory_put', { key: 'k', value: 'note spaced', namespace: 'n' });
  const seenBy = async (call, args = {}) =>
    (await call('memory_search', { query: 'note', ...args })).matches.map(({ value }) => value.slice(5)).sort();
  const from = (folder: string) => agent(project, { connectionId: 'two' }, { folder });

  expect(await seenBy(first)).toEqual(['global', 'project', 'session', 'spaced']);
  expect(await seenBy(first, { namespace: 'n' })).toEqual(['spaced']);
  expect(await seenBy(from(project.path('../linked')), { session_id: 's' })).toEqual([
    'global',
    'named',
    'project',
    'spaced',
  ]);
  expect(await seenBy(from(other.root), { session_id: 's' })).toEqual(['global']);
  expect(await seenBy(from(project.home))).toEqual(['global']);
  expect((await from(project.root)('memory_get', { key: 'k', scope: 'session' })).status).toBe('not_found');
  expect((await agent(project, {})('memory_put', { key: 'k', value: 1, scope: 'session' })).said).toContain(
    'session_id',
  );
});

test('any JSON value comes back as it went in', async () => {
  const { call } = await stocked({});
  const roundTrip = fc.asyncProperty(fc.json({ maxDepth: 3 }), async (json) => {
    await call('memory_put', { key: 'k', value: JSON.parse(json) });
    expect(JSON.stringify((await call('memory_get', { key: 'k' })).value)).toBe(JSON.stringify(JSON.parse(json)));
  });
  await fc.assert(roundTrip, { seed: 8, numRuns: 60, examples: [['null'], ['""'], ['{"__proto__":{"a":1}}']] });
});

test('limits are exact, and a long value is paged to its end', async () => {
  const { call, project } = await stocked({});
  const put = async (key, value) => (await call('memory_put', { key, value })).code;
  expect(await put('é'.repeat(128), 1)).toBeUndefined();
  expect(await put(`${'é'.repeat(128)}a`, 1)).toBe('invalid_argument');
  expect((await call('memory_get', { key: 'e\u0301'.repeat(128) })).status).toBe('found');
  const largest = 'word '.repeat(300_000).slice(0, 2 ** 20 - 2);
  expect(await put('big', largest)).toBeUndefined();
  expect(await put('big', `${largest}x`)).toBe('too_large');
  expect((await call('memory_put', { key: 'k' })).said).toContain('value: is required');
  expect(project.run(['memory', 'get', 'big']).stdout).toBe(`${largest}\n`);

  const text = Array.from({ length: 400 }, (_, line) => `línea ${line} 🙂`).join('\n');
  await put('long', text);
  let joined = '';
  for (let offset = 0; offset !== null; ) {
    const page = await call('memory_get', { key: 'long', offset, max_tokens: 300 });
    expect(page.tokens).toBeLessThanOrEqual(300);
    [joined, offset] = [joined + page.value_part, page.next_offset];
  }
  expect(joined).toBe(text);
});

test('session entries last a day, and others until their ttl', async () => {
  const { call, find } = await stocked({ kept: 'note' });
  await call('memory_put', { key: 'brief', value: 'note', ttl: 60 });
  await call('memory_put', { key: 'daily', value: 'note', scope: 'session' });
  advanceClock(61);
  expect(await find('note')).toEqual(['daily', 'kept']);
  expect(await call('memory_get', { key: 'brief' })).not.toHaveProperty('value');
  expect((await call('memory_get', { key: 'brief' })).status).toBe('expired');
  advanceClock(24 * 3600);
  expect((await call('memory_get', { key: 'daily', scope: 'session' })).status).toBe('expired');
  advanceClock(10 * 365 * 24 * 3600);
  expect(await find('note')).toEqual(['kept']);
});

test('secrets are masked with a notice, and never reach the disk', async () => {
  const { call, project } = await stocked({});
  const random = 'Zk3Qp9Xv2Lm8Rt5Yw1Bn7Cd4Fg6H';
  const replies = [
    await call('memory_put', { key: 'a', value: { list: [`use ${SECRET}`], api_key: random, [SECRET]: 1 } }),
    await call('memory_put', { key: 'password', value: random }),
    await call('memory_link', { text: SECRET }),
    await call('memory_checkpoint', { done: [SECRET] }),
    await call('agent_bus', { action: 'send', text: SECRET }),
  ];
  for (const { warnings } of replies) expect(warnings).toEqual(['secret_masked']);
  expect((await call('memory_put', { key: SECRET, value: 1 })).code).toBe('invalid_argument');
  expect((await call('memory_put', { key: 'code', value: 'password: undefined' })).warnings).toEqual([]);
  const data = join(project.pithHome, 'data');
  const stored = readdirSync(data, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(data, name), 'latin1'))
    .join()
    .toLowerCase();
  expect(stored).toContain('[masked');
  for (const secret of [SECRET.slice(4), random]) expect(stored).not.toContain(secret.toLowerCase());
});

test('search ranks, takes phrases, and treats punctuation as text', async () => {
  const { find, call } = await stocked({
    'retry-policy': 'back off and try again',
    a: 'the retry policy is in the client',
    b: 'policy for every retry, and a great deal else that has nothing to do with it',
    cpp: 'built with C++',
    c: 'built with C',
    arrow: { code: 'x => y', note: 'parseHttpHeader NOT done' },
    cjk: '数据库连接池',
  });
  expect(await find('retry policies')).toEqual(['retry-policy', 'a', 'b']);
  expect(await find('"retry policy" client')).toEqual(['a', 'retry-policy']);
  expect(await find('C++')).toEqual(['cpp', 'c']);
  for (const query of ['=>', 'header', 'NOT', 'code:(x*']) expect((await find(query))[0]).toBe('arrow');
  expect(await find('连接')).toEqual(['cjk']);
  const anyText = fc.string({ unit: fc.constantFrom(...'"\'*^:(){}-+\\\0§¶ a\u0301_', 'OR', 'NEAR') });
  await fc.assert(
    fc.asyncProperty(anyText, async (query) => (await call('memory_search', { query })).code === undefined),
    { seed: 8 },
  );
});

test('an old entry is found among thousands that share each of its words', async () => {
  const { project, find } = await stocked({ old: 'alpha beta', alpha: 'named' });
  const database = project.engine.service(openMemory);
  const rest = {
    project: project.path('.git'),
    session: '',
    namespace: 'default',
    agent: 'a',
    updatedAt: 0,
    expiresAt: null,
  };
  database.write(() => {
    for (let n = 0; n < 4000; n++)
      putEntry(database, { ...rest, key: `k${n}`, json: `"${n % 2 ? 'alpha' : 'beta'} more"` });
  });
  expect(await find('more')).toHaveLength(10);
  expect((await find('beta alpha'))[0]).toBe('old');
  expect((await find('alpha'))[0]).toBe('alpha');
});

test('consolidation merges one namespace, keeps an earlier summary and prunes only what it merged', async () => {
  const { call } = await stocked({ a: { x: 1, y: 2 }, b: { y: 2, x: 1 }, c: 'text', sum: 'mine' }, { namespace: 'n' });
  await call('memory_put', { key: 'a', value: 'elsewhere' });
  const merge = (args) => call('memory_consolidate', { namespace: 'n', target_key: 'sum', ...args });
  expect(await merge({})).toMatchObject({ status: 'consolidated', merged: 3, duplicates: 1, pruned: 0 });
  await call('memory_put', { key: 'c', value: 'newer', namespace: 'n' });
  expect(await merge({ prune_transient: true })).toMatchObject({ merged: 3, pruned: 3 });
  const { value } = await call('memory_get', { key: 'sum', namespace: 'n' });
  expect(value.consolidated.map(({ keys, value }) => [keys, value])).toEqual([
    [['sum'], 'mine'],
    [['a', 'b'], { x: 1, y: 2 }],
    [['c'], 'text'],
    [['c'], 'newer'],
  ]);
  expect(keysOf(await call('memory_search')).sort()).toEqual(['a', 'sum']);
});

test('what does not fit a summary is left as it is', async () => {
  const { call } = await stocked({ a: 'a '.repeat(300_000), b: 'b '.repeat(300_000), c: 'small' });
  const merged = await call('memory_consolidate', { prune_transient: true });
  expect(merged).toMatchObject({ merged: 2, pruned: 2, left_out: 1, warnings: ['summary_full'] });
  expect(keysOf(await call('memory_search')).sort()).toEqual(['b', 'consolidated']);
});

test('a folder keeps its memory when it becomes a git repository', async () => {
  const project = new Project({}, { git: false });
  await agent(project)('memory_put', { key: 'k', value: 1 });
  project.git('init', '-q');
  expect((await agent(project, {}, { engine: project.newEngine() })('memory_get', { key: 'k' })).value).toBe(1);
});

test('a password or token is masked for its name, and a note on where to find one is not', async () => {
  const call = agent(new Project());
  const stored = async (value: unknown, key = 'k') => {
    await call('memory_put', { key, value });
    return (await call('memory_get', { key })).value;
  };
  const [password, token] = ['Tr0ub4dor&3', '8f3kD92mZq7Lx0Pw5Rt1'];
  expect(await stored(password, 'db_password')).toBe('[masked***]');
  expect(await stored({ user: 'root', password })).toEqual({ user: 'root', password: '[masked***]' });
  expect(await stored(`DB_PASSWORD=${password} npm start`)).toBe('DB_PASSWORD=[masked***] npm start');
  for (const name of ['Authorization: Bearer ', '?token=', '"apiKey": "'])
    expect(await stored(name + token)).toBe(`${name}[masked************]`);
  const harmless = [
    'password: $DB_PASS_2',
    'password: STAGING_PASSWORD_2',
    'password = sha256(input)',
    'password: op://vault/db2/login',
    'secret: my-app/staging-2/database',
    'token: GITHUB_TOKEN_FOR_V2',
    'max_token: 100000000',
    'Bearer authentication',
  ];
  expect(await stored(harmless)).toEqual(harmless);
});

test('a value that is nested too deeply is refused', async () => {
  const nested = (depth: number) => ({ key: 'k', value: JSON.parse('['.repeat(depth) + ']'.repeat(depth)) });
  const call = agent(new Project());
  expect((await call('memory_put', nested(200))).status).toBe('stored');
  expect((await call('memory_put', nested(3000))).code).toBe('too_large');
});

test('every command finds a name again as it was typed', () => {
  const project = new Project();
  const name = 'cafe\u0301';
  project.run(['memory', 'put', name, 'open', '--session-id', name]);
  expect(project.run(['memory', 'get', name, '--session-id', name]).stdout).toBe('open\n');
  project.run(['call', 'memory_checkpoint', JSON.stringify({ task: name, goal: 'brew' })]);
  expect(project.run(['memory', 'delete-task', name]).status).toBe(0);
});

test('a value that is given twice is refused, since one would be lost', () => {
  const project = new Project();
  const { status, stderr } = project.run(['memory', 'put', 'port', 'text', '--value', '80']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('value: is given both')]);
});
