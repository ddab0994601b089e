import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { bashEvent } from '../clients/support.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { rounds } from './support.ts';

const onLinux = test.runIf(process.platform === 'linux');
const FILES = { 'a.py': 'def greet(): pass\n' };

test('the wrapper runs the very command that it was given, and a pipe or a file gets every byte', () => {
  const lines = Array.from({ length: 200 }, (_, n) => `hit ${n}\n`).join('');
  const project = new Project({
    f: lines,
    'd/a.yml': 'a:\n\n  - b:  c\n'.repeat(30),
    pnpm: '#!/bin/sh\necho "oxlint for $*"; exit 1',
  });
  chmodSync(project.path('pnpm'), 0o755);
  project.commit();
  project.git('checkout', '-q', '-b', 'side');
  project.git('commit', '-q', '--allow-empty', '-m', 'side');
  project.git('checkout', '-q', 'main');
  project.git('merge', '-q', '--no-ff', '-m', 'the merge', 'side');
  for (const command of [
    './pnpm lint',
    'tail -120 f',
    'git show HEAD:f > ../out; cat ../out',
    'echo $(ls -t | head -1); git log 2>&1 | grep side',
    'cd d && cat a.yml',
    'for n in 1 2; do git log -1; done',
  ]) {
    const { status, stdout } = spawnSync('bash', ['--norc', '-c', command], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    });
    expect(project.run(['-c', command]), command).toMatchObject({ status, stdout });
  }
  expect(project.run(['-c', 'git log']).stdout).toMatch(/the merge[\s\S]*side/);
});

test('a second command gets the text that the first one read', () => {
  const project = new Project(FILES);
  for (const _ of [1, 2]) expect(project.run(['read', 'a.py']).stdout).toContain('1\tdef greet');
});

test('a hook follows the same config as the wrapper', () => {
  const output = `${Array.from({ length: 90 }, (_, n) => `polishing part ${n}\n`).join('')}all done\n`;
  const project = new Project({ polish: '#!/bin/sh\ncat output', output });
  chmodSync(project.path('polish'), 0o755);
  project.configure('[[shell.filters]]\ncommand = "polish"\nshape = "build"\ndrop = ["^polishing"]');
  const hooked = project.run(['hook', 'claude'], { input: JSON.stringify(bashEvent('./polish', { stdout: output })) });
  const wrapped = project.run(['-c', './polish']).stdout;
  expect(wrapped).toMatch(/^all done\n\[90 lines cut/);
  expect(JSON.parse(hooked.stdout).hookSpecificOutput.updatedToolOutput.stdout.trimEnd()).toBe(wrapped.trimEnd());
});

onLinux('memory, search and hooks work from a home that was moved, with no other program', () => {
  const project = new Project(FILES);
  const run = (HOME: string, args: string[], input = '') =>
    project.run(args, { env: { PATH: '', HOME, PITH_HOME: '' }, input }).stdout;
  run(project.home, ['index']);
  run(project.home, ['memory', 'put', 'plan', 'keep going']);
  const moved = `${project.home}-of-another-user`;
  renameSync(project.home, moved);
  expect(run(moved, ['search', 'greet'])).toContain('a.py:1 greet');
  expect(
    run(moved, ['hook', 'claude'], JSON.stringify({ hook_event_name: 'SessionStart', cwd: project.root })),
  ).toContain('keep going');
  expect(run(moved, ['hook', 'claude'], JSON.stringify(bashEvent()))).toContain('pith expand');
});

test('unasked, Pith opens no connection and starts no program but git', () => {
  const project = new Project(FILES);
  const [spy, log] = ['spy.cjs', 'log'].map((name) => join(project.scratch, name));
  const script = `const note = (what) => require('fs').appendFileSync(${JSON.stringify(log)}, what + '\\n');
    const watch = (owner, name, describe) => {
      const original = owner[name];
      owner[name] = function (...args) { note(describe(...args)); return original.apply(this, args); };
    };
    const programs = require('child_process');
    watch(programs.ChildProcess.prototype, 'spawn', ({ file }) => require('path').parse(file).name);
    for (const name of ['spawnSync', 'execFileSync', 'execSync']) watch(programs, name, (file) => require('path').parse(file).name);
    watch(require('net').Socket.prototype, 'connect', () => 'a connection');
    watch(require('dgram').Socket.prototype, 'send', () => 'a datagram');`;
  writeFileSync(spy, script);
  for (const args of [['setup', 'cursor'], ['search', 'greet'], ['serve'], ['uninstall']]) {
    expect(project.run(args, { env: { NODE_OPTIONS: `--require ${JSON.stringify(spy)}` } }).status).toBe(0);
  }
  expect(new Set(readFileSync(log, 'utf8').trimEnd().split('\n'))).toEqual(new Set(['git']));
});

onLinux('a giant file costs a server no memory, and servers that wait use no processor', async () => {
  const project = new Project({ ...FILES, 'generated.py': 'x = 1\n' });
  truncateSync(project.path('generated.py'), 2 ** 30);
  const servers = await Promise.all(Array.from({ length: rounds(1, 20) }, () => connect(project)));
  const pids = servers.map(({ client }) => client.transport.pid);
  for (const { call } of servers) expect((await call('search_source', { query: 'greet' })).isError).toBeFalsy();
  const peakKilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pids[0]}/status`, 'utf8'))[1]);
  expect(peakKilobytes).toBeLessThan(2 ** 19);
  for (const pid of pids) {
    const ticks = () => readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ').slice(11, 13);
    const rests = async () => {
      const before = ticks();
      await sleep(700);
      expect(ticks()).toEqual(before);
    };
    await vi.waitFor(rests, { timeout: 90_000 });
  }
});
