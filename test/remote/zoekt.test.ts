import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startZoekt } from '../../bench/support/zoekt.ts';
import { manyFiles, Project } from '../support/project.ts';
import { lacksPeer, mockServer, stop } from '../support/servers.ts';

const withZoekt = test.skipIf(lacksPeer('bin'));
const KEY = ['ghp', 'Zq8Lm3Xv7Kp2Rt9Wb4Nc6Yd1Hs5Jf0Ga8Ue3'].join('_');
const INVOICE = `\ufeffclass Invoice:\r\n    def apply_discount(self, rate):\r\n        """Lower the price by a rate."""\r\n${'        self.total *= 1 - rate  # café\r\n'.repeat(60)}`;
const REPOSITORIES = {
  'git.example.test/acme/billing': {
    'src/invoice.py': INVOICE,
    'src/settings.py': `token = "${KEY}"\nquoted = 'say "hi" \\d or repo:x'\n`,
    'tests/test_invoice.py': 'def test_discount():\n    Invoice().apply_discount(1)\n',
    'config/secrets.yaml': 'discount: hunter2hunter2\n',
    'logo.bin': new Uint8Array([1, 0, 2, 0]),
  },
  'git.example.test/acme/web': { 'app/[id]/my page.ts': 'export function retryQueries() {}\n// discount\n' },
  bulk: manyFiles(30, 2),
};

async function organisation(settings = '') {
  const project = new Project({ 'local.py': 'def local_discount(): pass\n' });
  const folders = Object.entries(REPOSITORIES).map(([name, files]) => [name, new Project(files, { git: false }).root]);
  const shards = join(project.scratch, 'zoekt');
  mkdirSync(shards);
  const { url, child } = await startZoekt(Object.fromEntries(folders), shards);
  project.onEnd(() => child.kill('SIGKILL'));
  project.configure(`[zoekt.org]\nurl = "${url}"\ntimeout_ms = 60_000\n${settings}`);
  const search = async (query, args = {}) =>
    (await project.search(query, { repo_id: 'org', ...args })).map((hit) => hit.replace('git.example.test/acme/', ''));
  return { project, child, search };
}

withZoekt('candidates from several repositories are ranked as symbols, within a folder or glob', async () => {
  const { project, search } = await organisation('candidates = 10');
  const method = 'billing/src/invoice.py:Invoice.apply_discount';
  const page = 'web/app/[id]/my page.ts';
  expect((await search('apply_discount'))[0]).toBe(method);
  expect((await search('retrying a query'))[0]).toBe(`${page}:retryQueries`);
  const report = 'When the value returned by work is wrong, customers complain loudly that nobody lowered their price';
  expect(await search(`${report}, although every discount rate was configured`, { limit: 1 })).toEqual([method]);
  const within = ['web', 'web/app/[id]/', '{web/app,none}/**', '/billing/../web'];
  for (const path of [
    ...within.map((rest) => `git.example.test/acme/${rest}`),
    '*.ts',
    '*/acme/w*',
    'web',
    'app',
    '!*.py',
  ]) {
    expect(await search('discount', { path })).toEqual([expect.stringContaining(page)]);
  }
  expect(await search('say "hi" \\d or repo:x', { mode: 'exact' })).toEqual([expect.stringContaining('settings.py')]);
  expect(await search('(?i)^ +DEF apply_\\w+', { mode: 'regex' })).toEqual([method]);
  for (const pattern of ['^class Invoice:$', 'Invoice:\\n +def', 'rate\\)[:$]$', '[^^]def apply_discount\\$?']) {
    expect(await search(pattern, { mode: 'regex' })).toEqual([expect.stringContaining('invoice.py')]);
  }
  expect(await search('*=', { limit: 1 })).toEqual([method]);
  await expect(search('(?<=a)b', { mode: 'regex' })).rejects.toThrow('[invalid_regex]');

  const nothingIn = async (path) =>
    (await project.call('search_source', { repo_id: 'org', query: 'zebra', path })).text;
  expect(await nothingIn('src/invoice.py')).toContain('no file at that path');
  expect(await nothingIn('git.example.test/acme/web')).not.toContain('no file at that path');
  expect(await nothingIn('git.example.test/acme/billing/src/*.py')).not.toContain('no file at that path');

  const broad = await project.call('search_source', { repo_id: 'org', query: 'value' });
  expect(broad.text).toContain('best 10 of 30 files');
  expect(broad.structured.freshness).toBe('remote');
  expect((await project.call('list_repositories')).text).toContain('org (zoekt)');
  expect((await project.call('find_symbols', { repo_id: 'org', pattern: 'a' })).text).toContain('[remote_repository]');
});

withZoekt('a file reads as it does locally, and secrets stay hidden', async () => {
  const { project, search } = await organisation();
  const root = 'git.example.test/acme/billing';
  const read = (path, args = {}) => project.call('read_source', { repo_id: 'org', path: `${root}/${path}`, ...args });
  project.write({ [`${root}/src/invoice.py`]: INVOICE });
  for (const mode of ['full', 'map', 'signatures', 'lines:2-3', 'task']) {
    const args = { mode, query: 'lower price' };
    const [remote, local] = [
      await read('src/invoice.py', args),
      await read('src/invoice.py', { ...args, repo_id: undefined }),
    ];
    expect(remote.structured).toMatchObject({ mode: local.structured.mode, text: local.structured.text });
    expect(remote.text).toContain('apply_discount');
  }
  expect((await read('src/settings.py')).text).toMatch(/token = ".*\[masked/);
  expect((await read('config/secrets.yaml')).text).toContain('[secret_file]');
  expect((await read('logo.bin')).text).toContain('[not_indexed]');
  expect((await read('src/invoice.p.')).text).toContain('[not_found]');
  for (const secret of [KEY, 'hunter2']) expect(await search(secret, { mode: 'exact' })).toEqual([]);
});

withZoekt('when the server is down that is said, and local repositories still answer', async () => {
  const { project, child } = await organisation();
  const everywhere = () => project.call('search_source', { repo_id: '*', query: 'discount' });
  expect(new Set((await everywhere()).structured.hits.map(({ repo_id }) => repo_id))).toEqual(
    new Set(['project', 'org']),
  );
  await stop(child, 'SIGKILL');
  const { text, structured } = await everywhere();
  expect(text).toMatch(/\[repository_unavailable\] .*"org" .* is unreachable/);
  expect(structured.hits).toMatchObject([{ symbol: 'local_discount' }]);
  expect((await project.call('read_source', { repo_id: 'org', path: 'bulk/a.py' })).text).toContain(
    '[remote_unavailable]',
  );
});

test('a server that hangs, redirects, refuses or is not Zoekt never reads as "no matches"', async () => {
  const seen = [];
  const { url } = await mockServer(({ url, headers }, response) => {
    seen.push([url, headers.authorization]);
    const status = Number(url.split('/')[1]);
    if (status) response.writeHead(status, { location: '/200/moved' }).end('<html>');
  });
  vi.stubEnv('TEST_ZOEKT_AUTH', 'Bearer SECRET');
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = new Project();
  const causes = { 200: 'runs with -rpc', 307: 'HTTP 307', 401: 'refused the credential', hang: 'no answer in 50 ms' };
  for (const [path, cause] of Object.entries(causes)) {
    const timeout = path === 'hang' ? 50 : 60_000;
    project.configure(
      `[zoekt.org]\nurl = "${url}/${path}"\nauthorization_env = "TEST_ZOEKT_AUTH"\ntimeout_ms = ${timeout}`,
    );
    const { text } = await project.call(
      'search_source',
      { repo_id: 'org', query: 'word' },
      { engine: project.newEngine() },
    );
    expect(text).toMatch(new RegExp(`^\\[remote_unavailable\\].*${cause}`));
    expect(text).not.toContain('SECRET');
  }
  expect(seen.slice(0, 3)).toEqual([200, 307, 401].map((status) => [`/${status}/api/search`, 'Bearer SECRET']));
});
