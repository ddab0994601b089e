import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import { name } from '../../package.json';
import { signalTree } from '../../src/shell/process.ts';
import type { Machine } from './machine.ts';

/** Installs the `pith` command from a tarball or a git URL, uses it, and removes it. */
export async function checkGlobalInstall(machine: Machine, source: string): Promise<void> {
  const globally = ['--global', '--prefix', machine.prefix];
  machine.npm('install', ...globally, source);
  assert.match(machine.run('pith', ['search', 'brew coffee']), /^menu\.py:1-2 brew_coffee$/m);
  await checkDashboard(machine);
  machine.run('pith', ['harden']);
  machine.npm('uninstall', ...globally, name);
  assert.throws(() => machine.run('pith', ['--version']));
}

async function checkDashboard({ project, env }: Machine): Promise<void> {
  const server = spawn('pith', ['dashboard', '--port', '0'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'close');
  try {
    assert.ok(server.stdout);
    const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), ended]);
    const [, origin, token] = /(http:\S+)\/#token=(\S+)/.exec(line) ?? assert.fail('The dashboard did not start.');
    const get = async (path: string, type: RegExp, init?: RequestInit): Promise<string> => {
      const response = await fetch(new URL(path, origin), init);
      assert.equal(response.status, 200, path);
      assert.match(response.headers.get('content-type') ?? '', type, path);
      return response.text();
    };
    const page = await get('/', /html/);
    for (const [ending, type] of Object.entries({ js: /javascript/, css: /css/ })) {
      const assets = page.match(new RegExp(`[./\\w-]+\\.${ending}(?=")`, 'g')) ?? assert.fail(`No .${ending} file.`);
      for (const asset of assets) assert.ok(await get(asset, type));
    }
    const call = { method: 'POST', headers: { authorization: `Bearer ${token}` } };
    const body = JSON.stringify({ name: 'search_source', args: { query: 'brew coffee' } });
    assert.match(await get('/api/tool', /json/, { ...call, body }), /brew_coffee/);
  } finally {
    if (server.pid && server.exitCode === null) signalTree(server.pid, 'SIGTERM');
    await ended;
  }
}
