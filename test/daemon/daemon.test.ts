import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { askDaemon } from '../../src/daemon/client.ts';
import { callAnywhere } from '../../src/daemon/dispatch.ts';
import { onMessage, recordFile, send } from '../../src/daemon/protocol.ts';
import { isNewer } from '../../src/daemon/server.ts';
import { serviceUnit } from '../../src/daemon/unit.ts';
import { makePrivateFolder } from '../../src/storage/private-files.ts';
import { builtFile, VERSION } from '../../src/support/package.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { startServer, stop, whenReady } from '../support/servers.ts';

const FILES = { 'a.py': 'def greet(name):\n    return name\n' };
const DAEMON = ['serve', '--daemon'];

/** Runs a command, and says whether it did the work itself, which takes the SQLite addon. */
function traced(project: Project, args: string[], env = {}) {
  const [probe, log] = [join(project.scratch, 'probe.cjs'), join(project.scratch, 'loaded')];
  const loaded = 'Object.keys(require.cache).join()';
  writeFileSync(probe, `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(log)}, ${loaded}))`);
  const { stdout, stderr, status } = project.run(args, { env: { ...env, NODE_OPTIONS: `--require ${probe}` } });
  return { stdout, stderr, status, ranItself: readFileSync(log, 'utf8').includes('sqlite') };
}

/** A daemon from another installation, whose version is as given. */
function otherInstallation(project: Project, version: string) {
  const dist = join(project.scratch, version, 'dist');
  cpSync(builtFile(), dist, { recursive: true, filter: (path) => !/\.(wasm|bytecode)$/.test(path) });
  writeFileSync(join(dist, '..', 'package.json'), '{"type": "module"}');
  symlinkSync(resolve('node_modules'), join(dist, '..', 'node_modules'));
  for (const chunk of readdirSync(join(dist, 'chunks')).map((name) => join(dist, 'chunks', name))) {
    writeFileSync(chunk, readFileSync(chunk, 'utf8').replaceAll(`"${VERSION}"`, `"${version}"`));
  }
  appendFileSync(join(dist, 'pith.js'), `// ${version}`);
  const child = spawn(process.execPath, [join(dist, 'pith.js'), ...DAEMON], { env: project.env });
  project.onEnd(() => child.kill('SIGKILL'));
  return { entry: join(dist, 'pith.js'), ready: whenReady(child) };
}

test('commands answer the same with the daemon as without it, and stay fresh', async () => {
  const project = new Project(FILES);
  const commands = [
    ['search', 'greet', '--limit', '1'],
    ['search', '(', '--mode', 'regex', '--json'],
    ['call', 'find_symbols', '{"pattern": "greet"}'],
    ['search', '--limit', 'many'],
  ];
  const alone = commands.map((args) => traced(project, args));
  expect(alone[0]).toMatchObject({ ranItself: true, stdout: expect.stringContaining('greet') });
  const { address } = await startServer(project, DAEMON, { cwd: project.home });
  expect(commands.map((args) => traced(project, args))).toEqual(alone.map((run) => ({ ...run, ranItself: false })));
  for (const path of [address, dirname(address)]) expect(statSync(path).mode & 0o077).toBe(0);

  project.write({ 'b.py': 'def farewell(): pass\n' });
  expect(project.run(['search', '-'], { input: 'farewell' }).stdout).toContain('b.py');
  expect(traced(project, ['doctor']).ranItself).toBe(true);
  expect(traced(project, ['search', 'greet'], { XDG_CONFIG_HOME: project.home }).ranItself).toBe(true);
});

test('a stdio server uses the daemon, and goes on without it', async () => {
  const project = new Project(FILES);
  const { child } = await startServer(project, DAEMON);
  const { call } = await connect(project);
  const shared = await call('search_source', { query: 'greet' });
  expect(shared.text).toContain('a.py');
  child.kill('SIGSTOP');
  expect(await call('search_source', { query: 'greet' })).toEqual(shared);
  await stop(child, 'SIGKILL');
  expect(await call('search_source', { query: 'greet' })).toEqual(shared);
});

test('a second daemon gives way, a killed one is replaced, and a stopped one leaves nothing', async () => {
  const project = new Project(FILES);
  const first = await startServer(project, DAEMON);
  expect(project.run(DAEMON).stdout).toContain(`already running (pid ${first.child.pid}`);
  await stop(first.child, 'SIGKILL');
  expect(existsSync(first.address)).toBe(true);
  expect(traced(project, ['search', 'greet'])).toMatchObject({ status: 0, ranItself: true });
  const second = await startServer(project, DAEMON);
  expect(traced(project, ['search', 'greet'])).toMatchObject({ status: 0, ranItself: false });
  expect(await stop(second.child)).toBe(0);
  expect(existsSync(second.address)).toBe(false);
});

test('a state folder too deep for a socket still gets a daemon', async () => {
  const project = new Project(FILES);
  const env = { PITH_HOME: join(project.scratch, 'deep'.repeat(40)) };
  const { child } = await startServer(project, DAEMON, { env });
  expect(traced(project, ['search', 'greet'], env)).toMatchObject({ status: 0, ranItself: false });
  await stop(child);
});

test('a daemon yields to a newer version only, and asks for a restart once its files are replaced', async () => {
  const project = new Project(FILES);
  const current = await startServer(project, DAEMON);
  const yielded = once(current.child, 'exit');
  const newer = otherInstallation(project, '999.0.0');
  const { child, line } = await newer.ready;
  expect(line).toContain('listening');
  expect(await yielded).toEqual([0, null]);
  expect(project.run(DAEMON).stdout).toContain('version 999.0.0');
  expect(traced(project, ['search', 'greet'])).toMatchObject({ status: 0, ranItself: true });

  appendFileSync(newer.entry, '// upgraded');
  const restart = once(child, 'exit');
  await askDaemon(statePaths(project.pithHome), () => ({ kind: 'ping' }));
  expect(await restart).toEqual([75, null]);
});

test('versions are ordered by number, and after their pre-releases', () => {
  const ascending = ['0.9.0', '0.10.0-alpha.2', '0.10.0-alpha.10', '0.10.0', '1.0.0'];
  for (const [i, a] of ascending.entries())
    for (const [j, b] of ascending.entries()) expect([a, b, isNewer(a, b)]).toEqual([a, b, i > j]);
});

test('when the daemon dies in a call, a read runs again here and a change does not', async () => {
  const project = new Project(FILES);
  const { paths } = project.engine;
  const address = join(project.scratch, 'dying.sock');
  const requests = [];
  const dying = createServer((socket) =>
    onMessage(socket, (message) => {
      if (message === 'go') return socket.destroy();
      send(socket, { type: 'accepted', mutates: requests.push(message) === 2 });
    }),
  ).listen(address);
  project.onEnd(() => dying.close());
  makePrivateFolder(paths.state);
  writeFileSync(recordFile(paths), JSON.stringify({ pid: process.pid, version: VERSION, address }));

  const identity = { agentId: 'worker', connectionId: 'c0ffee00' };
  const session = { surface: 'mcp', identity, folder: project.root, format: 'text', toolsets: new Set(['core']) };
  const call = () => callAnywhere(project.engine, session, 'search_source', { query: 'greet' });
  expect((await call()).text).toContain('a.py');
  expect((await call()).text).toContain('[daemon_lost]');
  expect(requests[0].job.session).toEqual({ ...session, toolsets: ['core'] });
});

test('units keep odd paths as they are, and an edited one is not lost', () => {
  const command = ['/opt/my node/node', '/opt/50% "a&b" $x/pith.js'];
  const env = { PITH_HOME: '/data/<p>', OPENAI_API_KEY: 'secret' };
  const [systemd, launchd] = ['systemd', 'launchd'].map((manager) => serviceUnit(manager, command, '/h', env).text);
  expect(systemd).toContain('ExecStart="/opt/my node/node" "/opt/50%% \\"a&b\\" $$x/pith.js"\n');
  expect(launchd).toContain('<key>PITH_HOME</key><string>/data/&#60;p&#62;</string>');
  expect(systemd + launchd).not.toContain('secret');

  const project = new Project();
  const folder = join(project.home, '.config', 'systemd', 'user');
  project.run([...DAEMON, '--unit', 'systemd']);
  appendFileSync(join(folder, 'pith.service'), '# mine\n');
  project.run([...DAEMON, '--unit', 'systemd']);
  const [unit, backup] = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(unit).toContain('"serve" "--daemon"');
  expect(backup).toBe(`${unit}# mine\n`);
});
