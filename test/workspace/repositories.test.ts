import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wslAdvice } from '../../src/workspace/wsl.ts';
import { exposedPaths } from '../support/modes.ts';
import { Project } from '../support/project.ts';

test('a worktree answers for itself, says so, and reuses parses', async () => {
  const project = new Project({ 'f.py': 'def on_main(): pass', 'same.py': 'def shared(): pass' });
  project.commit();
  project.git('worktree', 'add', '-q', '.worktrees/x');
  project.write({ '.worktrees/x/f.py': 'def on_branch(): pass' });
  expect(await project.search('on_main', { limit: 1 })).toEqual(['f.py:on_main']);
  expect((await project.call('reindex', { repo_id: 'project@x' })).structured).toMatchObject({ added: 2, parsed: 1 });
  const inside = await project.call('find_symbols', { pattern: 'on_' }, { folder: project.path('.worktrees/x') });
  expect(inside.text).toBe('[untrusted repository content] [worktree project@x]\nf.py:1 function on_branch');
  expect((await project.call('find_symbols', { pattern: 'on_' })).text).toContain(
    '[worktree project]\nf.py:1 function on_main',
  );
});

test('register, update and unregister', () => {
  const project = new Project({ '../one/a.py': 'def first(): pass', '../two/b.py': 'def second(): pass' });
  const symbols = () => project.run(['symbols', '*', '--repo-id', 'lib']);
  expect(project.run(['register', '--repo-id', 'lib', '--root', '../one']).status).toBe(0);
  expect(symbols().stdout).toContain('a.py:1 function first');
  expect(project.run(['register', '--repo-id', 'lib', '--root', '../two']).stderr).toContain('--force');
  expect(project.run(['update', '--repo-id', 'lib', '--root', '../two']).status).toBe(1);
  expect(project.run(['update', '--repo-id', 'lib', '--root', '../two', '--force']).status).toBe(0);
  expect(symbols().stdout).toContain('b.py:1 function second');
  expect(project.run(['search', 'second', '--repo-id', '*']).stdout).toContain('[lib] b.py:1 second');
  expect(project.run(['repos']).stdout).toBe('project (workspace)\nlib (registered)\n');
  project.run(['unregister', '--repo-id', 'lib']);
  expect(symbols().stderr).toContain('Valid ids: project.');
  expect(exposedPaths(project.pithHome)).toEqual([]);
});

test('registered_only turns the implicit workspace off', async () => {
  const project = new Project({ 'a.py': 'def here(): pass' });
  project.configure('registered_only = true');
  expect((await project.call('search_source', { query: 'here' })).text).toContain('registered_only is set');
  project.engine.registry.register('mine', project.root);
  expect(await project.search('here')).toEqual(['a.py:here']);
});

test('a home directory and a file-system root are refused', () => {
  const project = new Project();
  expect(project.run(['search', 'x'], { cwd: project.home }).stderr).toContain('does not index a home directory');
  expect(project.run(['register', '--repo-id', 'all', '--root', '/']).stderr).toContain('a file-system root');
});

test('outside git the folder is the root, even under a home kept in git', () => {
  const project = new Project();
  project.git('init', '-q', project.home);
  mkdirSync(join(project.home, 'notes'));
  writeFileSync(join(project.home, 'notes', 'a.py'), 'def plain(): pass');
  expect(project.run(['symbols', 'plain'], { cwd: join(project.home, 'notes') }).stdout).toContain('\na.py:1');
});

test('the jail refuses what is outside or secret, and names no root', async () => {
  const project = new Project({ '.env': 'KEY=1', '../outside.py': 'def hidden(): pass', 'a.py': 'def shown(): pass' });
  symlinkSync('../outside.py', project.path('out.py'));
  symlinkSync('.env', project.path('alias.txt'));
  const skeleton = async (path: string) => (await project.call('get_file_skeleton', { path })).text;
  expect(await skeleton('../outside.py')).toContain('[outside_root]');
  expect(await skeleton('out.py')).toContain('[outside_root]');
  expect(await skeleton('alias.txt')).toContain('[secret_file]');
  expect(await skeleton(project.path('missing.py'))).toBe('[not_found] missing.py does not exist.');
  expect(await skeleton(project.path('a.py'))).toContain('def shown()');
});

test('a bad config names its file and line, and a good one binds every surface', async () => {
  const project = new Project({ 'a.py': 'def one(): pass\ndef once(): pass' });
  for (const [toml, expected] of [
    ['[server]\n\nmax_result_tokens = = 3', 'config.toml:3: '],
    ['[server]\ntools = [\n "core",\n]\nmax_result_tokens = "many"', 'config.toml:5: server.max_result_tokens: '],
    ['# note\n[server]\nmax_tokens = 5', 'config.toml:3: server.max_tokens: no such setting'],
  ]) {
    project.configure(toml);
    expect(project.run(['search', 'one']).stderr).toContain(expected);
    expect((await project.call('search_source', { query: 'one' })).text).toContain(expected);
  }
  const doctor = project.run(['doctor']);
  expect([doctor.status, doctor.stdout]).toEqual([1, expect.stringMatching(/error config: .*:3: .*\n {2}fix: /)]);
  project.configure('\ufeff[server]\r\n\tmax_symbol_results = 1\r\n');
  expect(project.run(['symbols', 'on']).stdout).toContain('1-1 of 2 symbols');
  expect((await project.call('find_symbols', { pattern: 'on' })).text).toContain('1-1 of 2 symbols');
});

test('paths across the WSL boundary get advice', () => {
  expect(wslAdvice('/mnt/c/code', 'linux', '5.15-microsoft-standard-WSL2')?.fix).toContain('Linux file system');
  expect(wslAdvice('\\\\wsl.localhost\\Ubuntu\\code', 'win32', '10')?.fix).toContain('wsl pith serve');
  expect(wslAdvice('/mnt/c/code', 'linux', '6.1')).toBeUndefined();
});

test('a running server follows a registry that was deleted and made again', async () => {
  const project = new Project({ 'a.py': 'x = 1' });
  const ids = async () =>
    (await project.call('list_repositories')).structured.repositories.map(({ repo_id }) => repo_id);
  project.engine.registry.register('old', project.root);
  expect(await ids()).toEqual(['old']);
  rmSync(project.pithHome, { recursive: true });
  project.run(['register', '--repo-id', 'new', '--root', '.']);
  expect(await ids()).toEqual(['new']);
});

test('a running server does not write into stores that were deleted under it', async () => {
  const project = new Project();
  await project.call('memory_put', { key: 'old', value: 'gone', scope: 'project' });
  project.remove('../pith-home/data');
  await project.call('memory_put', { key: 'new', value: 'kept', scope: 'project' });
  expect(project.run(['call', 'memory_get', '{"key": "new", "scope": "project"}']).stdout).toContain('kept');
});
