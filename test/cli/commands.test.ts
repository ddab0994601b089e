import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

const FILES = { 'a.py': 'def greet(name):\n    return name\n' };

test('a twin command, its --json form and `call` agree with the tool', async () => {
  const project = new Project(FILES);
  const { text, structured } = await project.call('search_source', { query: 'greet name' });
  expect(project.run(['search', 'greet', 'name']).stdout).toBe(`${text}\n`);
  expect(project.run(['search', '-'], { input: 'greet name' }).stdout).toBe(`${text}\n`);
  expect(project.run(['call', 'search_source', '{"query": "greet name"}']).stdout).toBe(`${text}\n`);
  expect(JSON.parse(project.run(['search', 'greet name', '--json']).stdout).hits).toEqual(structured.hits);
});

test.each([
  [['search'], 'query: is required'],
  [['search', 'x', '--limit', 'many'], 'Expected a number'],
  [['call', 'search_source', '{oops'], 'must be a JSON object'],
  [['serve', '--tools', 'coer'], 'no tool set "coer"'],
  [['serch'], 'Did you mean search?'],
])('%j fails with its cause', (args, cause) => {
  const { status, stderr } = new Project().run(args);
  expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test('status reports the commit, and when HEAD has moved', () => {
  const project = new Project(FILES);
  project.commit();
  const status = () => JSON.parse(project.run(['status', '--json']).stdout);
  expect(status()).toMatchObject({
    commit_sha: project.git('rev-parse', 'HEAD').trim(),
    head_changed_since_index: false,
    symbols: 1,
  });
  project.commit();
  expect(status().head_changed_since_index).toBe(true);
});

test('index --watch reports each change', async () => {
  const project = new Project(FILES);
  const lines = createInterface({ input: project.start(['index', '--watch']).stdout })[Symbol.asyncIterator]();
  expect((await lines.next()).value).toContain('1 file indexed');
  project.write({ 'b.py': 'x = 1' });
  expect((await lines.next()).value).toContain('2 files indexed, 0 skipped (1 added');
});

test('indexing and search need no other program, and follow a moved home', () => {
  const project = new Project(FILES);
  for (const HOME of [project.home, `${project.home}-of-another-user`]) {
    const env = { PATH: '', HOME, PITH_HOME: '' };
    expect(project.run(['search', 'greet'], { env }).stdout).toContain('a.py:1-2 greet');
  }
});
