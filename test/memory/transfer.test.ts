import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { putEntry } from '../../src/memory/entries.ts';
import { MEMORY_MIGRATIONS, openMemory } from '../../src/memory/store.ts';
import { exportMemory, importMemory } from '../../src/memory/transfer.ts';
import { Database } from '../../src/storage/database.ts';
import { Project } from '../support/project.ts';
import { agent } from './support.ts';

const FILES = { 'a.py': 'def pay():\n    pass\n' };

test('an export imports whole into another machine, also as an editor saved it, and only once', async () => {
  const [from, to] = [new Project(FILES), new Project(FILES)];
  const call = agent(from);
  await call('memory_put', { key: 'café', value: { a: [1, null] }, namespace: 'n', ttl: 999 });
  await call('memory_put', { key: 'g', value: 'everywhere', scope: 'global' });
  await call('memory_link', { text: 'old', symbols: ['pay'] });
  await call('memory_link', { text: 'new', supersedes: 1, relates_to: [1] });
  await call('memory_checkpoint', { goal: 'ship', next: ['test'] });
  const exported = from.run(['memory', 'export']).stdout;
  expect(exported).not.toContain(from.root);
  to.write({ 'export.json': `\ufeff${exported.replaceAll('\n', '\r\n')}` });

  expect(to.run(['memory', 'import', 'export.json']).stdout).toContain('entries: 2, facts: 2, checkpoints: 1');
  const [database, project] = [to.engine.service(openMemory), to.path('.git')];
  expect(importMemory(database, project, exported)).toMatchObject({ entries: 0, facts: 0, checkpoints: 0 });
  expect(exportMemory(database, project)).toEqual(JSON.parse(exported));
  expect(to.run(['memory', 'delete', 'café', '--namespace', 'n']).stdout).toContain('deleted');
  expect(to.run(['memory', 'list']).stdout).toMatch(/^\S+ g \(global\): everywhere\n$/);
});

test('an import keeps what is here unless told, and a bad one changes nothing', async () => {
  const project = new Project();
  const call = agent(project);
  await call('memory_put', { key: 'k', value: 'mine' });
  const entries = [{ key: 'k', value: 'theirs' }];
  const load = (document: object, options = {}) =>
    importMemory(
      project.engine.service(openMemory),
      project.path('.git'),
      JSON.stringify({ format: 'pith-memory', version: 1, entries, ...document }),
      options,
    );
  const dangling = { id: 1, kind: 'fact', topic: 't', text: 'x', created_at: '2026-01-01T00:00:00Z', superseded_by: 2 };

  expect(load({}).kept).toBe(1);
  expect(() => load({ version: 2 })).toThrow('newer Pith');
  expect(() => load({ entries: [{ key: '' }] })).toThrow('entries.0.key');
  expect(() => load({ facts: [dangling] }, { overwrite: true })).toThrow('#2');
  expect((await call('memory_get', { key: 'k' })).value).toBe('mine');
  load({}, { overwrite: true });
  expect((await call('memory_get', { key: 'k' })).value).toBe('theirs');
});

test('a database of each earlier schema opens whole, and a newer one is refused', async () => {
  for (let version = 1; version <= MEMORY_MIGRATIONS.length + 1; version++) {
    const project = new Project();
    const migrations = [...MEMORY_MIGRATIONS, 'CREATE TABLE future (x)'].slice(0, version);
    const old = new Database(join(statePaths(project.pithHome).data, 'memory.db'), migrations);
    putEntry(old, {
      project: '',
      session: '',
      namespace: 'default',
      key: 'k',
      agent: 'a',
      updatedAt: 0,
      expiresAt: null,
      json: '"kept"',
    });
    old.close();
    const call = agent(project);
    const found = await call('memory_search', { query: 'kept' });
    if (version > MEMORY_MIGRATIONS.length) expect(found.code).toBe('newer_format');
    else
      expect([found.matches[0].value, (await call('memory_lock', { resource_key: 'r' })).acquired]).toEqual([
        'kept',
        true,
      ]);
  }
});

test('what is stored for search keeps its form: a change to it needs a migration that rebuilds it', async () => {
  const project = new Project();
  await agent(project)('memory_put', {
    key: 'Café',
    value: { parseHTTPHeaders2: 'running 7 连接池' },
    scope: 'global',
  });
  expect(project.engine.service(openMemory).get('SELECT terms FROM entries').terms).toMatchInlineSnapshot(
    `" §439083f38956 §ed954e41fa3f §§cafe cafe ¶ pars http header parsehttpheaders2 ¶ run 7 连接 接池 "`,
  );
});

test('standard input is read to its end, however slowly it comes', async () => {
  const project = new Project();
  const command = project.start(['memory', 'put', 'k', '-']);
  // More than a pipe holds, so the command has begun to read when this write ends.
  await new Promise((written) => command.stdin.write('word '.repeat(100_000), written));
  await setTimeout(200);
  command.stdin.end('end');
  expect((await once(command, 'close'))[0]).toBe(0);
  expect((await agent(project)('memory_get', { key: 'k', offset: 500_000 })).value_part).toBe('end');
});
