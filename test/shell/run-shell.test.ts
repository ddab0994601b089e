import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { fixture } from './fixtures.ts';
import { isRunning } from './processes.ts';

const LISTS = `[shell]
allow = ["echo", "cat", "wc", "ls", "grep", "seq", "touch", "git", "env", "bash", "find", "./pytest", "./tree"]
deny = ["git push --force|-f", "git clean -fd"]`;

function shellProject(config = LISTS) {
  const project = new Project({
    'src/a.txt': 'one\ntwo\n',
    '.env': 'KEY=1',
    failing: fixture('python/pytest-verbose.fail').output,
    pytest: '#!/bin/sh\ncat failing; exit 1',
    tree: '#!/bin/bash\necho begun; (sleep 600 & echo $! > pids); set -m; sleep 600 & echo $! >> pids; touch begun; wait',
  });
  for (const name of ['pytest', 'tree']) chmodSync(project.path(name), 0o755);
  writeFileSync(join(project.scratch, 'outside.txt'), 'outside');
  symlinkSync(project.scratch, project.path('link'));
  symlinkSync(join(project.scratch, 'absent'), project.path('dangling'));
  project.configure(config);
  const run = (command: string, args = {}, session = {}) =>
    project.call('run_shell', { command, ...args }, { toolsets: new Set(['shell']), ...session });
  return { project, run };
}

describe.skipIf(process.platform === 'win32')('run_shell', () => {
  test('it exists only when named, and then allows nothing by default', async () => {
    const { project, run } = shellProject('');
    expect((await project.call('run_shell', { command: 'ls' })).text).toContain('tool_disabled');
    expect((await run('ls')).text).toMatch(/command_denied.*nothing yet/);
  });

  test('over MCP it shortens, and read_source has the original', async () => {
    const { project } = shellProject();
    const { call } = await connect(project, { args: ['--tools', 'core,shell', '--output-mode', 'legacy_dual'] });
    const { text, structuredContent } = await call('run_shell', { command: './pytest -v' });
    expect(text).toMatch(/\[exit 1\][\s\S]*90 != 80/);
    expect(text).not.toContain('PASSED');
    expect(structuredContent.exit_code).toBe(1);
    expect((await call('read_source', { path: structuredContent.handle })).text).toContain('PASSED');
  });

  test.each([
    ['cat src/*.txt | wc -l', '2'],
    ['cd src && cat ../src/a.txt 2>&1', 'one\ntwo'],
    ['echo "lines: $(wc -l < src/a.txt)"', 'lines: 2'],
    ['CI=1 grep -c /api/users src/a.txt 2>/dev/null || echo none', '0\nnone'],
    ["echo 'rm -rf $HOME; `x`'", 'rm -rf $HOME; `x`'],
    ['grep -rc process.env src || echo none', 'src/a.txt:0\nnone'],
    ["grep -n '..' src/a.txt", '1:one\n2:two'],
    ['git grep -n credentials || echo none', 'none'],
    ['cat', ''],
  ])('%s runs', async (command, output) => {
    const { structured } = await shellProject().run(command);
    expect([structured.exit_code, structured.text.trim()]).toEqual([0, output]);
  });

  test.each([
    ['rm src/a.txt', 'not in shell.allow'],
    ['ls | rm src/a.txt', 'not in shell.allow'],
    ['ls\nrm src/a.txt', 'not in shell.allow'],
    ['echo "$(rm src/a.txt)"', 'not in shell.allow'],
    ['echo `echo \\`rm src/a.txt\\``', 'not in shell.allow'],
    ['echo <(rm src/a.txt)', 'not in shell.allow'],
    ['src/ls', 'not in shell.allow'],
    ['git -C . push origin "--for"ce', 'shell.deny'],
    ['git push -uf', 'shell.deny'],
    ['git clean -d -f', 'shell.deny'],
    ['git push --{force,all}', 'shell.deny'],
    ['env rm src/a.txt', 'unchecked'],
    ['bash -c "rm src/a.txt"', 'unchecked'],
    ['echo "rm src/a.txt" | bash', 'unchecked'],
    ['git -c "alias.x=!rm src/a.txt" x', 'unchecked'],
    ['find src -exec rm {} +', 'unchecked'],
    ['$(echo rm) src/a.txt', 'cannot be checked'],
    ['cat $(echo ../outside.txt)', 'cannot be checked'],
    ['cat $HOME/x', 'cannot be checked'],
    ['ls &', 'cannot be checked'],
    ['PATH=. ls', 'Setting PATH'],
    ['echo x > src/a.txt', 'Writing to'],
    ['cat ../outside.txt', 'outside'],
    ['cat < ../outside.txt', 'outside'],
    ['cat link/outside.txt', 'outside'],
    ['cat l*/outside.txt', 'outside'],
    ['grep -f../outside.txt src/a.txt', 'outside'],
    ['git --git-dir=../x status', 'outside'],
    ['ls ~', 'outside'],
    ['touch dangling', 'outside'],
    ['cd .. && ls', 'outside'],
    ['cd src; ls', 'cd is allowed only'],
    ['cat .en?', 'withheld'],
    ['git show HEAD:.env', 'withheld'],
    ['grep -n KEY .env', 'withheld'],
    ['grep .env -ne KEY', 'withheld'],
    ['grep .env --reg=KEY', 'withheld'],
    ['grep -nf .env src/a.txt', 'withheld'],
    ['grep --exclude-from .env -r KEY', 'withheld'],
    ['git grep KEY -- .env', 'withheld'],
    ['echo "', 'not valid bash'],
  ])('%s is refused before anything runs', async (command, reason) => {
    const { project, run } = shellProject();
    const reply = await run(`touch ran && ${command}`);
    expect([reply.isError, reply.text]).toEqual([true, expect.stringContaining(reason)]);
    expect(existsSync(project.path('ran'))).toBe(false);
  });

  test.each(['the time limit', 'cancelling'])('%s ends the whole process tree', async (cause) => {
    const { project, run } = shellProject();
    const cancel = new AbortController();
    const pending = run('./tree', { timeout_sec: cause === 'cancelling' ? 600 : 2 }, { signal: cancel.signal });
    await vi.waitFor(() => expect(existsSync(project.path('begun'))).toBe(true), 60_000);
    if (cause === 'cancelling') cancel.abort();
    expect((await pending).structured).toMatchObject({
      text: 'begun',
      exit_code: 137,
      timed_out: cause !== 'cancelling',
    });
    const pids = readFileSync(project.path('pids'), 'utf8').trim().split('\n').map(Number);
    await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false]), 60_000);
  });

  test('the command does not outlive a killed server', async () => {
    const { project } = shellProject();
    project.write({ tree: '#!/bin/sh\nsleep 600 & echo $! > pids; touch begun; wait' });
    const server = project.start(['call', 'run_shell', '{"command": "./tree"}']);
    await vi.waitFor(() => expect(existsSync(project.path('begun'))).toBe(true), 60_000);
    server.kill('SIGKILL');
    await vi.waitFor(() => expect(isRunning(Number(readFileSync(project.path('pids'), 'utf8')))).toBe(false), 60_000);
  });

  test('a long output fits the budget, keeps both ends and can be recovered', async () => {
    const { project, run } = shellProject(`[server]\nmax_result_tokens = 300\n${LISTS}`);
    const { text, tokens, structured } = await run('seq 20000');
    expect(tokens).toBeLessThanOrEqual(300);
    expect(text).toMatch(/\n1\n2\n[\s\S]*over the budget[\s\S]*\n20000$/);
    expect(project.run(['expand', structured.handle]).stdout.split('\n')).toHaveLength(20_001);
  });

  test('a secret in the output is masked', async () => {
    const { project, run } = shellProject();
    project.write({ log: `token ghp_${'a1B2c3'.repeat(6)}` });
    expect((await run('cat log')).text).toMatch(/token ghp_\[masked\*+\]$/);
  });
});

test("a file that names the repository's folder is quoted exactly", async () => {
  const { project, run } = shellProject();
  const text = `WORKDIR ${project.root}\nsrc${project.root}/page.tsx ${project.root}-old/a`;
  project.write({ 'paths.txt': text });
  expect((await run('cat paths.txt')).structured.text).toBe(text);
});
