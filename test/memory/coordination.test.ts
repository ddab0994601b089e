import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { advanceClock, agent } from './support.ts';

const FILES = { 'src/pay.py': 'def charge():\n    pass\n\n\ndef refund():\n    pass\n' };

test('a lease is renewed and released by its holder alone, and runs out', async () => {
  const project = new Project();
  const [ann, bob] = [agent(project, { agentId: 'ann' }), agent(project, { agentId: 'bob' })];
  const resource_key = 'src/pay.py';
  expect(await ann('memory_lock', { resource_key })).toMatchObject({
    acquired: true,
    held_by: 'ann',
    remaining_sec: 60,
  });
  for (const spelling of [resource_key, './src/pay.py', project.path(resource_key)]) {
    expect(await bob('memory_lock', { resource_key: spelling, agent_id: 'ann' })).toMatchObject({
      acquired: false,
      held_by: 'ann',
      warnings: ['agent_id_ignored'],
    });
  }
  expect((await bob('memory_unlock', { resource_key, agent_id: 'ann' })).code).toBe('not_holder');
  expect(await ann('memory_lock', { resource_key, timeout_sec: 600 })).toMatchObject({
    renewed: true,
    remaining_sec: 600,
  });
  advanceClock(601);
  expect((await ann('memory_unlock', { resource_key })).status).toBe('not_locked');
  expect((await bob('memory_lock', { resource_key })).acquired).toBe(true);
  expect((await bob('memory_unlock', { resource_key })).status).toBe('released');
});

test.each([
  ['two servers', [{ connectionId: 'a' }], [{ connectionId: 'b' }]],
  ['subagents of one name on two servers', [{ connectionId: 'a' }, 'x'], [{ connectionId: 'b' }, 'x']],
  ['two subagents of one server', [{ connectionId: 'a' }, 'x'], [{ connectionId: 'a' }, 'y']],
  ['a named agent and a subagent of that name', [{ agentId: 'x' }], [{ connectionId: 'a' }, 'x']],
  ['two anonymous commands', [{}], [{}]],
])('%s never hold one lock', async (_, ...callers) => {
  const project = new Project();
  const acquired = [];
  for (const [identity, agent_id] of callers) {
    acquired.push((await agent(project, identity)('memory_lock', { resource_key: 'r', agent_id })).acquired);
  }
  expect(acquired).toEqual([true, false]);
});

test('an anonymous command releases its lock with the name that it was given', async () => {
  const command = agent(new Project(), {}, { surface: 'cli' });
  const { agent_id } = await command('memory_lock', { resource_key: 'r' });
  expect((await command('memory_unlock', { resource_key: 'r' })).code).toBe('not_holder');
  expect((await command('memory_unlock', { resource_key: 'r', agent_id })).status).toBe('released');
});

test('messages reach whom they name, once, and one that does not fit stays unread', async () => {
  const project = new Project();
  const [ann, bob, cy] = ['ann', 'bob', 'cy'].map((agentId) => agent(project, { agentId }));
  await ann('agent_bus', { action: 'announce', text: 'fixing refunds' });
  await ann('agent_bus', { text: 'hello all' });
  await ann('agent_bus', { action: 'send', to: 'bob', text: 'long '.repeat(200) });
  const inbox = async (call, args = {}) =>
    (await call('agent_bus', { action: 'inbox', ...args })).messages.map(({ id }) => id);

  expect((await bob('agent_bus')).said).toMatch(/2 unread messages[\s\S]*ann was here .*: fixing refunds/);
  expect([await inbox(bob, { max_tokens: 100 }), await inbox(bob), await inbox(bob)]).toEqual([[1], [2], []]);
  expect([await inbox(bob, { since: 0 }), await inbox(cy), await inbox(ann)]).toEqual([[1, 2], [1], []]);
  advanceClock(3600);
  expect((await bob('agent_bus')).agents).toMatchObject([{ agent_id: 'bob' }]);
});

test("markers and locks show in other agents' results, and fade", async () => {
  const project = new Project(FILES);
  const [ann, bob] = [agent(project, { agentId: 'ann' }), agent(project, { agentId: 'bob' })];
  const seen = async (call, query = 'charge') => (await call('search_source', { query })).annotations;
  await ann('agent_bus', { action: 'mark', target: 'charge', marker: 'claimed', text: 'rewriting' });

  expect((await bob('search_source', { query: 'charge' })).said).toMatch(
    /src\/pay.py:charge is marked claimed by ann .*: rewriting/,
  );
  expect([await seen(ann), await seen(bob, 'refund')]).toEqual([undefined, undefined]);
  await ann('agent_bus', { action: 'mark', target: 'charge', marker: 'done', ttl: 300 });
  advanceClock(100);
  expect(await seen(bob)).toMatchObject([{ marker: 'done', strength: expect.closeTo(0.5, 1) }]);
  advanceClock(201);
  expect(await seen(bob)).toBeUndefined();

  await ann('agent_bus', { action: 'mark', target: 'src', marker: 'avoid' });
  await ann('memory_lock', { resource_key: 'src/pay.py' });
  expect((await bob('agent_bus', { action: 'unmark', target: 'src' })).status).toBe('not_found');
  expect((await bob('get_file_skeleton', { path: 'src/pay.py' })).annotations).toMatchObject([
    { marker: 'avoid' },
    { held_by: 'ann' },
  ]);
  await ann('agent_bus', { action: 'unmark', target: 'src' });
  expect(await seen(bob)).toMatchObject([{ type: 'lock' }]);
});

test.each([
  ['a server', { connectionId: 'a' }, undefined],
  ['a subagent', { connectionId: 'a' }, 'x'],
  ['a command', {}, undefined],
])('%s releases its lock under the name in held_by, and another server cannot', async (_, identity, agent_id) => {
  const project = new Project();
  const call = agent(project, identity);
  const { held_by } = await call('memory_lock', { resource_key: 'r', agent_id });
  const release = { resource_key: 'r', agent_id: held_by };
  expect((await agent(project, { connectionId: 'b' })('memory_unlock', release)).code).toBe('not_holder');
  expect((await call('memory_unlock', release)).status).toBe('released');
});

test('a file is locked, marked and noted by its name as typed, however the disk spells its accents', async () => {
  const [folder, path] = ['caf\u00e9', 'src/r\u00e9sum\u00e9.py'];
  const project = new Project({ [`${folder}/${path}`.normalize('NFD')]: 'def greet():\n    pass\n' }, { git: false });
  const session = { folder: project.path(folder.normalize('NFD')) };
  const [ann, bob] = ['ann', 'bob'].map((agentId) => agent(project, { agentId }, session));
  await ann('memory_lock', { resource_key: path });
  expect((await bob('memory_lock', { resource_key: `${session.folder}/${path}` })).acquired).toBe(false);
  await ann('agent_bus', { marker: 'claimed', target: path });
  await ann('memory_link', { text: 'Keep it short.', symbols: [path] });
  const { annotations } = await bob('read_source', { path });
  expect(annotations.map(({ type }) => type).sort()).toEqual(['fact', 'lock', 'marker']);
  expect((await ann('agent_bus', { action: 'unmark', target: path })).status).toBe('unmarked');
});
