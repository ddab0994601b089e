import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { RecoveryStore } from '../../src/shell/recovery.ts';
import { exposedPaths } from '../support/modes.ts';
import { PITH, Project } from '../support/project.ts';
import { fixture } from './fixtures.ts';
import { isRunning } from './processes.ts';

const FAILING = fixture('python/pytest-verbose.fail').output;
const PASSING = fixture('python/pytest-verbose.pass').output;
const UNTIL_SIGNALLED = 'sleep 600 & echo $! > pid; wait';

/** A project where `./pytest` is this script. */
function withPytest(script: string) {
  const project = new Project({ pytest: `#!/bin/sh\n${script}\n`, failing: FAILING, passing: PASSING });
  chmodSync(project.path('pytest'), 0o755);
  return project;
}

function started(project: Project, command: string) {
  const child = project.start(['-c', command]);
  const seen = { stdout: '' };
  child.stdout.on('data', (data) => {
    seen.stdout += data;
  });
  return { child, seen, closed: once(child, 'close') };
}

const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
const pidIn = (project: Project) =>
  soon(() => {
    const pid = Number(readFileSync(project.path('pid'), 'utf8'));
    expect(pid).toBeGreaterThan(0);
    return pid;
  });
const handleIn = (text: string) => /sh:\d+/.exec(text)?.[0] ?? '';

describe.skipIf(process.platform === 'win32')('pith -c', () => {
  test('shortens a known command, and the original comes back exactly', async () => {
    const project = withPytest('cat failing; exit 1');
    const { stdout, status } = project.run(['-c', './pytest -v']);
    expect(status).toBe(1);
    expect(stdout).toContain('AssertionError: 90 != 80');
    expect(stdout).not.toContain('PASSED');
    expect(project.run(['expand', handleIn(stdout)]).stdout).toBe(FAILING);
    expect((await project.call('read_source', { path: handleIn(stdout) })).text).toContain('test_adds PASSED');
    expect(exposedPaths(project.pithHome)).toEqual([]);
    const { total } = JSON.parse(project.run(['gain', '--json']).stdout);
    expect([total.baseline > 0, total.recovered > total.baseline, total.saved < 0]).toEqual([true, true, true]);

    project.run(['expand', '--purge']);
    expect(project.run(['expand', handleIn(stdout)])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('No output is kept'),
    });
    expect(project.run(['expand', '../../config.toml']).stderr).toContain('is not a handle');
  });

  test.each([
    'exit 2',
    'grep -n absent passing',
    'grep -n "a[" passing',
    'kill -TERM $$',
    'kill -KILL $$',
    './pytest',
    'no-such-program',
    'grep -n PASSED passing | wc -l',
    'grep -n PASSED passing > out; cat out',
    'echo "$(ls -l passing)"; echo b >&2',
    'cd . && cat failing',
  ])('%s ends and prints as it does bare', (command) => {
    const project = withPytest('echo dying >&2; kill -USR1 $$');
    const bare = spawnSync('bash', ['--norc', '-c', command], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    });
    const { status, signal, stdout, stderr } = project.run(['-c', command]);
    const withoutFolder = (text: string) => text.replace(/^\S*bash/, 'bash');
    expect([status, signal, stdout, withoutFolder(stderr)]).toEqual([
      bare.status,
      bare.signal,
      bare.stdout,
      bare.stderr,
    ]);
  });

  test('the command gets the same arguments, folder, environment and input, and can open its streams by name', () => {
    const project = withPytest('printf "[%s]" "$@" "$PWD" "$MARK" "$(cat)" > /dev/stdout; echo warned > /dev/stderr');
    const result = project.run(['-c', './pytest -k "a b" ""'], { env: { MARK: 'é' }, input: 'typed' });
    expect(result).toMatchObject({ stdout: `[-k][a b][][${project.root}][é][typed]`, stderr: 'warned\n', status: 0 });
  });

  test('bytes that are not UTF-8 pass through', () => {
    const project = withPytest("cat passing; printf 'error: \\343\\n'");
    const { stdout } = spawnSync(process.execPath, [PITH, '-c', './pytest'], { cwd: project.root, env: project.env });
    expect(stdout).toEqual(Buffer.concat([Buffer.from(`${PASSING}error: `), Buffer.from([0xe3, 0x0a])]));
  });

  test('if the original cannot be stored, nothing is cut', () => {
    const project = withPytest('cat passing');
    mkdirSync(project.pithHome);
    writeFileSync(join(project.pithHome, 'state'), 'a file where the folder should be');
    expect(project.run(['-c', './pytest'])).toMatchObject({ stdout: PASSING, status: 0 });
  });

  test.each([
    ['an unknown server', `echo up; ${UNTIL_SIGNALLED}`, 'up\n'],
    ['a known command that turns out to serve', './pytest', 'Server ready\n'],
  ])('%s shows its line while it runs, and cancelling leaves nothing', async (_, command, line) => {
    const project = withPytest(`echo Server ready; ${UNTIL_SIGNALLED}`);
    const { child, seen, closed } = started(project, command);
    const pid = await pidIn(project);
    await soon(() => expect(seen.stdout).toBe(line));
    child.kill('SIGTERM');
    expect(await closed).toEqual([null, 'SIGTERM']);
    await soon(() => expect(isRunning(pid)).toBe(false));
  });

  test('a question shows before it is answered', async () => {
    const { child, seen, closed } = started(
      withPytest('printf "Proceed? (y) "; read answer; echo $answer'),
      './pytest',
    );
    await soon(() => expect(seen.stdout).toBe('Proceed? (y) '));
    child.stdin.end('y\n');
    await closed;
    expect(seen.stdout).toBe('Proceed? (y) y\n');
  });

  test('a slow run is still shortened, and prints what it has when interrupted', async () => {
    const project = withPytest(
      `head -12 passing; echo 'a.py::test_ready[ready] PASSED'; sleep 1.2; head -20 passing | tail -8; ${UNTIL_SIGNALLED}`,
    );
    const { child, seen, closed } = started(project, './pytest');
    await pidIn(project);
    child.kill('SIGTERM');
    await closed;
    expect(seen.stdout.split('\n')).toEqual([PASSING.split('\n')[19], expect.stringContaining('exit 143'), '']);
  });

  test('it ends with its child, though a grandchild keeps the pipe', async () => {
    const project = withPytest('sleep 600 & echo $! > pid; cat passing');
    const { stdout, status } = project.run(['-c', './pytest']);
    const pid = await pidIn(project);
    project.onEnd(() => process.kill(pid));
    expect([status, isRunning(pid)]).toEqual([0, true]);
    expect(stdout).toContain('18 passed');
  });

  test('output larger than the store is cut only while every handle still leads somewhere', async () => {
    const project = withPytest('yes "tests/a.py::test_adds PASSED [ 50%]" | head -c 14000000');
    project.configure('[shell]\nmax_store_bytes = 12000000');
    const child = spawn(process.execPath, [PITH, '-c', './pytest'], { cwd: project.root, env: project.env });
    const stdout = Buffer.concat(await child.stdout.toArray()).toString();
    const store = new RecoveryStore(join(project.pithHome, 'state'));
    // A batch has no verdict, so it is shown as its last line and its handle.
    const restored = stdout.replace(/^.*\n\[.*(sh:\d+)\]\n/gm, (_, handle) => store.read(handle));
    expect(stdout.length).toBeLessThan(6_000_000);
    expect(restored.length).toBe(14_000_000);
  });

  test("a user's filter applies at once, and a broken config is reported without blocking", () => {
    const project = new Project({ deploy: '#!/bin/sh\nseq -f "step %g of the deployment" 50; echo live\n' });
    chmodSync(project.path('deploy'), 0o755);
    expect(project.run(['-c', './deploy now']).stdout).toContain('step 1 ');
    expect(project.run(['doctor', '--response-mode', 'full']).stdout).toContain('deploy ×1');
    project.configure("[[shell.filters]]\ncommand = './deploy now'\ndrop = ['^step']\nkeep = ['^step 7 ']");
    for (const _ of ['checked', 'cached']) {
      expect(project.run(['-c', './deploy now']).stdout).toMatch(/^step 7 of the deployment\nlive\n\[49 lines cut/);
    }
    project.configure("[[shell.filters]]\ncommand = 'deploy'\ndrop = ['(']");
    const { stdout, stderr, status } = project.run(['-c', './deploy now']);
    expect([status, stdout.split('\n').length]).toEqual([0, 52]);
    expect(stderr).toMatch(/config\.toml:3: shell\.filters\.0\.drop\.0: Invalid regular expression/);
  });

  test('an unquoted command is refused, not half run', () => {
    expect(new Project().run(['-c', 'echo', 'hi'])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('quotes'),
    });
  });
});

describe('the recovery store', () => {
  const storeIn = (project: Project, limits = {}) => new RecoveryStore(project.pithHome, limits);
  const fileOf = (project: Project, handle: string) => join(project.pithHome, 'shell-output', handle.slice(3));
  const age = (file: string, hours: number) => utimesSync(file, new Date(), new Date(Date.now() - hours * 3_600_000));

  test('the oldest outputs make room, and expired ones are not returned', () => {
    const project = new Project();
    const store = storeIn(project, { max_store_bytes: 2500, keep_hours: 10 });
    const [first, second] = ['a', 'b'].map((letter) => store.save(letter.repeat(1000)));
    age(fileOf(project, first), 1);
    const third = store.save('c'.repeat(1000));
    expect(readdirSync(join(project.pithHome, 'shell-output'))).not.toContain(first.slice(3));
    expect(store.read(second)).toBe('b'.repeat(1000));
    age(fileOf(project, third), 11);
    expect(() => store.read(third)).toThrow('10 hours');
    expect(store.save('c'.repeat(1000))).toBe(third);
    expect(store.read(third)).toBe('c'.repeat(1000));
    expect(store.save('d'.repeat(3000))).toBeUndefined();
  });

  test('a handle is never given to a second text', () => {
    const store = storeIn(new Project());
    const handle = store.save('first');
    expect(store.save('second', handle)).toBeUndefined();
    expect(store.read(handle)).toBe('first');
  });
});
