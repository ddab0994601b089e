import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { parseToolsets } from '../../src/operations/registry.ts';
import { advanceClock, agent, SECRET } from '../memory/support.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { startServer } from '../support/servers.ts';

const FILES = { 'a.py': 'def charge():\n    pass\n' };
const WITH_ADMIN = { toolsets: parseToolsets(['all', 'admin']) };

function governed() {
  const project = new Project(FILES);
  const person = agent(project, { isPerson: true }, WITH_ADMIN);
  const control = (action: string, agent_id?: string, args = {}) =>
    person('agent_control', { action, agent_id, ...args });
  return { project, person, control, worker: agent(project, { agentId: 'worker' }, WITH_ADMIN) };
}

test('a paused agent is refused through every interface, from its next call on', async () => {
  const { project, control } = governed();
  const env = { PITH_AGENT_ID: 'worker' };
  const stdio = await connect(project, { args: ['--tools', 'all,admin'], env });
  const { address } = await startServer(project, ['serve', '--http', '--port', '0'], {
    env: { PITH_TOKEN: 't'.repeat(32) },
  });
  const http = new Client({ name: 'test', version: '1' });
  const headers = { Authorization: `Bearer ${'t'.repeat(32)}`, 'Pith-Agent-Id': 'worker' };
  await http.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers } }));
  project.onEnd(() => http.close());
  const search = { query: 'charge' };
  const overHttp = async () => (await http.callTool({ name: 'search_source', arguments: search })).content[0].text;
  expect([(await stdio.call('search_source', search)).text, await overHttp()]).toEqual(
    Array(2).fill(expect.stringContaining('a.py')),
  );

  await control('pause', 'worker', { reason: 'looping' });
  const commands = [
    ['search', 'charge'],
    ['call', 'memory_search'],
    ['memory', 'export'],
    ['graph'],
    ['agents', 'resume', 'worker'],
  ];
  const refusals = [
    (await stdio.call('search_source', { ...search, agent_id: 'another' })).text,
    (await stdio.call('call_tool', { tool_name: 'search_source', arguments: search })).text,
    (await stdio.call('agent_control', { action: 'resume', agent_id: 'worker' })).text,
    await overHttp(),
    ...commands.map((command) => project.run(command, { env }).stderr),
  ];
  await startServer(project, ['serve', '--daemon']);
  refusals.push(project.run(commands[0], { env }).stderr, (await stdio.call('search_source', search)).text);
  for (const text of refusals) expect(text).toMatch(/^\[agent_paused\].*looping/);
  expect(project.run(commands[0]).stdout).toContain('a.py');
  await control('resume', 'worker');
  expect((await stdio.call('search_source', search)).text).toContain('a.py');
});

test('every change needs the admin token, and a restricted agent cannot bring its own', async () => {
  const { project, control, worker } = governed();
  for (const action of [
    'pause',
    'resume',
    'block',
    'unblock',
    'set_policy',
    'revoke_locks',
    'emergency_halt',
    'emergency_resume',
  ]) {
    expect((await worker('agent_control', { action, agent_id: 'x', admin_token: '' })).code).toBe('admin_required');
  }
  await control('pause', 'worker');
  const withToken = (token: string, admin_token = token) =>
    agent(
      project,
      { firstAdminToken: token },
      WITH_ADMIN,
    )('agent_control', { action: 'resume', agent_id: 'worker', admin_token });
  expect((await withToken('mine')).code).toBe('admin_required');
  await control('resume', 'worker');
  expect([(await withToken('first')).code, (await withToken('second')).code]).toEqual([undefined, 'admin_required']);
  expect((await withToken('first', '')).code).toBe('admin_required');

  expect(project.run(['agents', 'token']).stderr).toContain('admin_required');
  const next = project.run(['agents', 'token', '--admin-token', '-'], { input: 'first\r\n' }).stdout.trim();
  expect([(await withToken('first')).code, (await withToken(next)).code]).toEqual(['admin_required', undefined]);
});

test('admin is reserved', async () => {
  const { project } = governed();
  expect((await agent(project, { agentId: 'Admin' })('memory_search')).code).toBe('reserved_identity');
  expect((await agent(project)('memory_lock', { resource_key: 'r', agent_id: 'admin' })).code).toBe(
    'reserved_identity',
  );
});

test('block outlasts resume and frees locks; a halt binds all but leaves other rules standing', async () => {
  const { project, control, worker } = governed();
  const other = agent(project, { connectionId: 'one' }, WITH_ADMIN);
  await worker('memory_lock', { resource_key: 'r' });
  expect(await control('block', 'worker')).toMatchObject({ state: 'blocked', revoked: 1 });
  expect((await other('memory_lock', { resource_key: 'r', agent_id: 'sub' })).acquired).toBe(true);
  expect((await control('revoke_locks', 'agent-one')).revoked).toBe(1);
  await control('emergency_halt');
  expect([(await other('memory_search')).code, (await other('agent_control')).halted]).toEqual([
    'emergency_halt',
    true,
  ]);
  await control('emergency_resume');
  await control('resume', 'worker');
  expect([(await other('memory_search')).code, (await worker('memory_search')).code]).toEqual([
    undefined,
    'agent_blocked',
  ]);
  await control('unblock', 'worker');
  expect((await worker('memory_search')).code).toBeUndefined();
});

test.each(['utf8', 'latin1'] as const)('a rule binds an accented name that a header holds in %s', async (encoding) => {
  const { project, control } = governed();
  const { address } = await startServer(project, ['serve', '--http', '--port', '0'], { env: { PITH_TOKEN: 'token' } });
  const http = new Client({ name: 'test', version: '1' });
  const headers = { Authorization: 'Bearer token', 'Pith-Agent-Id': Buffer.from('José', encoding).toString('latin1') };
  await http.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers } }));
  project.onEnd(() => http.close());
  await control('pause', 'José');
  const { content } = await http.callTool({ name: 'search_source', arguments: { query: 'charge' } });
  expect(content[0].text).toContain('paused José');
});

test('a rule on a server binds its subagents, and one on a subagent only that', async () => {
  const { project, control } = governed();
  const codes = () =>
    Promise.all(
      [undefined, 'a', 'b'].map(async (agent_id) => (await agent(project)('memory_search', { agent_id })).code),
    );
  await control('pause', 'a');
  expect(await codes()).toEqual([undefined, 'agent_paused', undefined]);
  await control('pause', 'agent-one');
  expect(await codes()).toEqual(Array(3).fill('agent_paused'));
});

test.each([
  ['team', { agentId: 'team/worker' }, undefined],
  ['worker', { agentId: 'team/worker' }, undefined],
  ['tests', { connectionId: 'one' }, 'tests/unit'],
])('a pause of %s binds the agent that the status shows as paused by it', async (name, identity, agent_id) => {
  const { project, control } = governed();
  const search = async (caller: object) => (await agent(project, caller)('memory_search', { agent_id })).code;
  await search(identity);
  await control('pause', name);
  expect((await control('status', name)).said).toMatch(/\/\w+: paused/);
  expect([await search(identity), await search({ agentId: `${name}2` })]).toEqual(['agent_paused', undefined]);
});

test('policies go by what a call does, also through call_tool', async () => {
  const { control, worker } = governed();
  const attempts = {
    search_source: { query: 'charge' },
    memory_link: {},
    memory_put: { key: 'k', value: 1 },
    agent_bus: { action: 'send', text: 'x' },
  };
  const allowed = async () => {
    const names = [];
    for (const [tool_name, args] of Object.entries(attempts)) {
      const { code } = await worker(tool_name, args);
      expect((await worker('call_tool', { tool_name, arguments: args })).code).toBe(code);
      if (!code) names.push(tool_name);
    }
    return names;
  };
  await control('set_policy', 'worker', { policy: 'read-only' });
  expect(await allowed()).toEqual(['search_source', 'memory_link']);
  expect((await control('set_policy', 'worker', { policy: 'custom', custom_tools: ['typo'] })).code).toBe(
    'unknown_tool',
  );
  await control('set_policy', 'worker', { policy: 'custom', custom_tools: ['memory_put', 'call_tool'] });
  expect(await allowed()).toEqual(['memory_put']);
  await control('set_policy', 'worker', { policy: 'full' });
  expect(await allowed()).toEqual(Object.keys(attempts));
});

test('the rate limit stops a runaway alone, counts across processes, and refills', async () => {
  const { project, person, worker } = governed();
  advanceClock(0);
  const burst = async (call, count: number) =>
    (await Promise.all(Array.from({ length: count }, () => call('memory_get', { key: 'k' })))).filter(
      ({ code }) => !code,
    ).length;
  expect(await burst(worker, 2100)).toBe(2000);
  expect(await burst(agent(project, { agentId: 'worker' }, { engine: project.newEngine() }), 1)).toBe(0);
  expect(await burst(agent(project), 1)).toBe(1);
  advanceClock(1);
  expect(await burst(worker, 300)).toBe(200);
  expect((await person('audit_logs', { status: 'denied' })).logs).toHaveLength(3);
  advanceClock(-3600);
  expect(await burst(worker, 1)).toBe(1);
});

test('the audit log has who, what and how it ended, no text, and a bound', async () => {
  const { project, person, control, worker } = governed();
  project.configure('[governance]\naudit_max_records = 20\n');
  await worker('search_source', { query: `charge ${SECRET}`, mode: 'keyword' });
  await worker('search_source', { query: 'charge', mode: SECRET, [SECRET]: 1 });
  await control('pause', 'worker', { admin_token: SECRET });
  await worker('memory_search');
  const { logs } = await person('audit_logs');

  expect(
    logs.reverse().map(({ agent_id, tool, detail, status, code }) => [agent_id, tool, detail, status, code]),
  ).toEqual([
    ['worker', 'search_source', 'query mode=keyword', 'ok', null],
    ['worker', 'search_source', 'query mode', 'error', 'invalid_argument'],
    ['admin', 'agent_control', 'action=pause agent_id admin_token on worker', 'ok', null],
    ['worker', 'memory_search', '', 'denied', 'agent_paused'],
  ]);
  expect(logs[0].latency_ms).toBeGreaterThan(0);
  const data = join(project.pithHome, 'data');
  const files = readdirSync(data).filter((name) => name.startsWith('governance'));
  expect(files.map((name) => readFileSync(join(data, name), 'latin1')).join()).not.toMatch(/charge|ghp_/);
  for (let call = 0; call < 45; call++) await worker('memory_search');
  expect((await person('audit_logs', { limit: 100 })).logs.length).toSatisfy((count) => count >= 18 && count <= 20);
});

test('a policy warns of a mistyped name, is audited, and is not explained by a lifted pause', async () => {
  const { person, control, worker } = governed();
  await worker('memory_search');
  expect((await control('set_policy', 'wroker', { policy: 'read_only' })).warnings).toEqual(['agent_unseen']);
  expect((await control('set_policy', 'worker', { policy: 'read_only' })).warnings).toEqual([]);
  expect((await person('audit_logs')).logs[0].detail).toContain('on worker: policy read_only');
  await control('pause', 'worker', { reason: 'looping' });
  await control('resume', 'worker');
  expect((await worker('memory_put', { key: 'k', value: 1 })).said).toMatch(/policy_denied.*changes something\.$/);
});
