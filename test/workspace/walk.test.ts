import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isSecretFile } from '../../src/workspace/secret-files.ts';
import { Project } from '../support/project.ts';

async function skipped(project: Project) {
  const { structured } = await project.call('get_index_status', { response_mode: 'full' });
  return Object.fromEntries(structured.skipped.map(({ path, reason }) => [path, reason]));
}

test('unusual paths are indexed, and so are tracked files that match an ignore rule', async () => {
  const paths = ['.mise/c.toml', 'src/components/deploy/b.ts', 'src/中文/a.cs', 'with space/é.py'];
  const project = new Project({ '.gitignore': 'deploy/\n', 'src/components/deploy/untracked.ts': 'x' });
  project.write(Object.fromEntries(paths.map((path) => [path, 'hello'])));
  expect(await project.indexedPaths()).not.toContain('src/components/deploy/b.ts');
  project.git('add', '-f', ...paths);
  expect(await project.indexedPaths()).toEqual(['.gitignore', ...paths]);
});

test('every skipped file is listed with its reason', async () => {
  const project = new Project({
    '.env': 'TOKEN=hunter2',
    '.env.example': 'TOKEN=',
    '.pithignore': '\ufeffprivate/\r\n',
    'private/a.py': 'x = 1',
    'logo.png': new Uint8Array([137, 80, 0, 0, 1]),
    'bundle.js': `var a=1;${'a=a+1;'.repeat(2000)}`,
    'big.txt': 'x'.repeat(3_000_000),
    'node_modules/a/index.js': 'x',
    'env/pyvenv.cfg': '',
  });
  symlinkSync(project.home, project.path('link'));
  execFileSync('mkfifo', [project.path('pipe')]);
  expect(await skipped(project)).toEqual({
    '.env': 'secret',
    'private/': '.pithignore',
    'logo.png': 'binary',
    'bundle.js': 'minified',
    'big.txt': 'oversized',
    'node_modules/': 'dependency folder',
    'env/': 'dependency folder',
    link: 'symbolic link',
    pipe: 'not a regular file',
  });
  expect(await project.indexedPaths()).toEqual(['.env.example', '.pithignore']);
  project.configure('[index]\nmax_file_bytes = 4000000');
  expect(await project.indexedPaths()).toContain('big.txt');
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is listed, unless it is ignored', async () => {
  const project = new Project({ '.gitignore': '*.log' });
  for (const name of ['café.py', 'café.log']) writeFileSync(Buffer.from(project.path(name), 'latin1'), 'a = 1');
  expect(await skipped(project)).toEqual({ 'caf\ufffd.py': 'name is not UTF-8' });
  execFileSync('sh', ['-c', 'rm caf*'], { cwd: project.root });
  expect(await skipped(project)).toEqual({});
});

test('parent rules apply in a subfolder, and only an unignored child repository is added', async () => {
  const project = new Project({
    '.gitignore': 'clone/\n*.gen.py\n',
    'src/a.py': 'def marker(): pass',
    'src/b.gen.py': 'def marker(): pass',
  });
  project.commit();
  for (const child of ['clone', 'child']) {
    project.write({ [`${child}/c.py`]: 'def marker(): pass' });
    project.git('init', '-q', child);
  }
  project.git('worktree', 'add', '-q', '.worktrees/x');
  expect((await project.search('marker', {}, { folder: project.path('src') })).sort()).toEqual([
    'child/c.py:marker',
    'src/a.py:marker',
  ]);
  project.engine.registry.register('sub', project.path('src'));
  expect(await project.search('marker', { repo_id: 'sub' })).toEqual(['a.py:marker']);
});

test('the walk agrees with git on nested rules, negations and the exclude file', async () => {
  const project = new Project({
    '.gitignore': '*.log\n!keep.log\n/top.txt\nbuild/\n**/tmp/*\n!**/tmp/.keep\n',
    'a/.gitignore': '!wanted.log\nlocal.txt\n!build/\n',
    '.git/info/exclude': 'mine.txt\n',
  });
  for (const folder of ['', 'a/', 'a/b/', 'build/', 'a/build/', 'a/tmp/']) {
    for (const name of ['x.log', 'keep.log', 'wanted.log', 'top.txt', 'local.txt', 'mine.txt', '.keep', 'X.LOG']) {
      project.write({ [folder + name]: 'text' });
    }
  }
  const listed = project.git('ls-files', '-co', '--exclude-standard').trim().split('\n');
  expect(await project.indexedPaths()).toEqual(listed.sort());
});

test('changed ignore rules and moved folders show in the next call', async () => {
  const project = new Project({ 'a/x.py': '', 'b/y.py': '' });
  await project.indexedPaths();
  project.write({ 'a/.gitignore': '*.py' });
  renameSync(project.path('b'), project.path('c'));
  expect(await project.indexedPaths()).toEqual(['a/.gitignore', 'c/y.py']);
  project.remove('a/.gitignore');
  project.write({ 'c/z.py': '', '.git/info/exclude': 'y.py' });
  expect(await project.indexedPaths()).toEqual(['a/x.py', 'c/z.py']);
});

test.runIf(process.platform === 'linux')('one watch a folder, and none in ignored trees', async () => {
  const project = new Project({ '.gitignore': 'out/', 'src/a.py': '' });
  for (let n = 0; n < 300; n++) {
    project.write({ [`src/f${n}.txt`]: '' });
    for (const tree of ['node_modules', 'out']) mkdirSync(project.path(`${tree}/p${n}`), { recursive: true });
  }
  await project.indexedPaths();
  const watches = readdirSync('/proc/self/fdinfo').flatMap((descriptor) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8').match(/^inotify /gm) ?? [];
    } catch {
      return [];
    }
  });
  expect(watches).toHaveLength(2);
});

describe('secret files', () => {
  test.each([
    '.env',
    'a/.env.local',
    'prod.env',
    'id_rsa',
    'tls/server.key',
    'a.PEM',
    '.aws/config',
    'credentials.json',
    '.npmrc',
    '.env~',
    '#.env#',
    '.env copy',
    'id_rsa.bak',
    'server.key.old',
    'credentials (1).json',
    'terraform.tfstate.backup',
  ])('%s is one', (path) => expect(isSecretFile(path)).toBe(true));
  test.each([
    '.env.example',
    '.env.sample',
    'credentials.py',
    'secrets/store.go',
    'id_rsa.pub',
    'env.ts',
    'keys.ts',
    'secrets.example.json',
  ])('%s is not', (path) => expect(isSecretFile(path)).toBe(false));
});
