import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecoveryStore } from '../../src/shell/recovery.ts';
import { Project } from '../support/project.ts';
import { exchange } from '../support/servers.ts';
import { ADMIN_TOKEN, PATIENT, startDashboard } from './support.ts';

const FILES = { 'cart.py': 'def total():\n    return 1\n', 'README.md': '# Shop\n' };

test('the API refuses a missing token, the token of agents, foreign pages and bad input', async () => {
  const project = new Project(FILES);
  const { origin, authorization, api } = await startDashboard(project, { env: { PITH_TOKEN: 'for-agents' } });
  const statusWith = async (headers, body = '{}') => (await exchange(`${origin}/api/gain`, { body, headers })).status;
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: 'Bearer for-agents' })).toBe(401);
  expect(await statusWith({ authorization, origin: 'https://other.invalid' })).toBe(403);
  expect(await statusWith({ authorization, host: 'other.invalid' })).toBe(403);
  expect(await statusWith({ authorization }, '{')).toBe(400);
  expect((await exchange(origin, { path: '/../pith.js' })).status).toBe(404);
  expect((await api('constructor')).error.code).toBe('unknown_action');
  expect((await api('tool', { name: 'run_shell', args: {} })).error.code).toBe('invalid_argument');
  expect((await api('register', { id: 'home', root: project.home })).error.code).toBe('root_refused');
  expect((await api('folders', { path: project.path('cart.py') })).error.message).toContain('is not a folder');
});

test('badges tell the states of an index apart, and looking changes none', async () => {
  const project = new Project(FILES);
  const { api } = await startDashboard(project);
  const state = async () => (await api('freshness', { id: 'project' })).state;
  expect([await state(), await state()]).toEqual(['not_indexed', 'not_indexed']);
  await api('tool', { name: 'reindex', args: {} });
  project.write(FILES);
  expect(await state()).toBe('fresh');
  project.write({ 'README.md': '# Store\n' });
  expect(await state()).toBe('docs_changed');
  project.write({ 'cart.py': 'def total():\n    return 2\n' });
  expect([await state(), await state()]).toEqual(['stale', 'stale']);

  const indexes = join(project.pithHome, 'cache', 'indexes');
  const folder = join(indexes, readdirSync(indexes)[0]);
  renameSync(join(folder, readdirSync(folder).sort()[0]), join(folder, 'older.db'));
  expect(await state()).toBe('schema_outdated');
});

test('purges take what they name, and never memory or the ledger', async () => {
  const project = new Project(FILES);
  const gone = join(project.scratch, 'gone');
  mkdirSync(gone);
  writeFileSync(join(gone, 'a.py'), 'x = 1\n');
  await project.call('reindex', {}, { folder: gone });
  await project.call('reindex');
  await project.call('memory_put', { key: 'plan', value: 'keep me' });
  await project.call('read_source', { path: 'cart.py' });
  new RecoveryStore(project.engine.paths.state).save('a long output');
  rmSync(gone, { recursive: true });
  const { api } = await startDashboard(project);
  const sizes = async () => Object.fromEntries((await api('storage')).map(({ area, bytes }) => [area, bytes]));
  const before = await sizes();
  expect((await api('purge', { what: 'orphans' })).freed).toBeGreaterThan(0);
  expect(await sizes()).toMatchObject({ orphans: 0, indexes: before.indexes });
  for (const what of ['memory', 'ledger', 'audit']) {
    expect((await api('purge', { what })).error.code).toBe('invalid_argument');
  }
  for (const what of ['indexes', 'versions', 'outputs'])
    expect((await api('purge', { what })).freed).toBeGreaterThan(0);
  expect((await api('freshness', { id: 'project' })).state).toBe('not_indexed');
  expect((await api('gain')).total.entries).toBe(4);
  expect((await project.call('memory_get', { key: 'plan' })).text).toContain('keep me');
  // A server that had the purged index open goes on.
  project.write({ 'tax.py': 'def tax():\n    return 1\n' });
  expect(await project.search('tax')).toEqual(['tax.py:tax']);
});

test('saving mends a broken config, keeps its BOM and CRLF, and overwrites no other edit', async () => {
  const project = new Project();
  project.configure('\ufeff# café\r\n[server]\r\nnonsense = 1\r\n');
  const file = join(project.pithHome, 'config.toml');
  const { api } = await startDashboard(project);
  const { text: previous } = await api('config');
  expect((await api('saveConfig', { text: 'a = ', previous })).error.message).toMatch(/^config.toml:1:/);
  await api('saveConfig', { text: '# café\n[server]\n', previous });
  expect((await api('saveConfig', { text: '', previous })).error.code).toBe('conflict');
  expect(readFileSync(file, 'utf8')).toBe('\ufeff# café\r\n[server]\r\n');
});

test('a dashboard that a restricted agent starts is as restricted', async () => {
  const project = new Project(FILES);
  await project.call('memory_put', { key: 'plan', value: 'keep me' });
  const { api } = await startDashboard(project, { env: { PITH_AGENT_ID: 'worker' } });
  const control = (policy: string, headers = {}) =>
    api('controlAgent', { action: 'set_policy', agent_id: 'worker', policy }, headers);
  await control('read_only', { 'pith-admin-token': ADMIN_TOKEN });
  const [{ project: family }] = await api('memoryProjects');
  const entry = { what: 'entry', project: family, session: '', namespace: 'default', key: 'plan' };
  expect((await control('full')).error.code).toMatch(/policy_denied|admin_required/);
  expect((await api('forget', entry)).error.code).toBe('policy_denied');
  expect((await api('saveConfig', { text: '[governance]\naudit_max_records = 1', previous: '' })).error.code).toBe(
    'policy_denied',
  );
  expect((await api('audit')).records).toHaveLength(5);
  expect((await api('memory', { project: family, query: '', limit: 5 })).entries).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')('--app gives the browser an address that works once', async () => {
  const project = new Project();
  const [browser, record] = ['chromium', 'arguments'].map((name) => join(project.scratch, name));
  writeFileSync(browser, `#!/bin/sh\necho "$1" > "${record}"\n`, { mode: 0o755 });
  const { origin, address } = await startDashboard(project, { args: ['--app'], env: { PATH: project.scratch } });
  await expect.poll(() => existsSync(record) && readFileSync(record, 'utf8'), PATIENT).toMatch(/^--app=.+\n/);
  const url = readFileSync(record, 'utf8').trim().replace('--app=', '');
  expect(url).not.toContain(address.split('=')[1]);
  expect(origin + (await exchange(url)).headers.location).toBe(address);
  expect((await exchange(url)).headers.location).toBe('/');
});
