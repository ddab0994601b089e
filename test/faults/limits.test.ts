import { mkdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { OPERATIONS } from '../../src/operations/registry.ts';
import { PITH, Project } from '../support/project.ts';
import { IS_FULL, NO_RATE_LIMIT } from './support.ts';

const EVERY_TOOLSET = new Set(OPERATIONS.map(({ toolset }) => toolset));

test('each bound on a parameter is refused by its name and its figure', async () => {
  const project = new Project();
  project.configure(`[server]\nmax_request_bytes = 9000000\n${NO_RATE_LIMIT}`);
  let tried = 0;
  for (const { name, input } of OPERATIONS.filter((operation) => operation.name !== 'call_tool')) {
    const { properties } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
    for (const [parameter, { maxLength, maxItems, maximum }] of Object.entries(properties)) {
      const bound = maxLength ?? maxItems ?? maximum;
      if (bound === undefined || bound === Number.MAX_SAFE_INTEGER) continue;
      const value = maxLength ? 'x'.repeat(bound + 1) : maxItems ? Array(bound + 1).fill('x') : bound + 1;
      const { text, tokens } = await project.call(name, { [parameter]: value }, { toolsets: EVERY_TOOLSET });
      expect(text, name).toMatch(new RegExp(`^\\[invalid_argument\\] (.*; )?${parameter}: [^;]*${bound}`));
      expect(tokens).toBeLessThan(700);
      tried++;
    }
  }
  expect(tried).toBeGreaterThan(60);
});

test('a file past the size for reading or for indexing is refused unread', async () => {
  const project = new Project({
    'huge.txt': '',
    'at-limit.txt': 'word\n'.repeat(20),
    'past.txt': `${'word\n'.repeat(20)}x`,
  });
  truncateSync(project.path('huge.txt'), 128 * 2 ** 20 + 1);
  expect((await project.call('read_source', { path: 'huge.txt' })).text).toMatch(/too_large.*the limit is 134217728/);
  project.configure('[index]\nmax_file_bytes = 100');
  expect(await project.indexedPaths()).toEqual(['at-limit.txt']);
  project.configure(`[index]\nmax_file_bytes = ${16 * 2 ** 20 + 1}`);
  expect((await project.call('get_index_status')).text).toMatch(/config.toml:2: index.max_file_bytes: .*16777216/);
});

test('a file with too many symbols is skipped and listed, and can still be read', async () => {
  const project = new Project({ 'many.md': '# a\n'.repeat(65_536) });
  expect((await project.call('get_index_status')).structured.skipped).toEqual([
    { path: 'many.md', reason: 'too many symbols' },
  ]);
  expect((await project.call('read_source', { path: 'many.md:65536' })).text).toContain('65536\t# a');
});

test('a word that is too short or too long for the index is found by an exact search', async () => {
  const words = ['q', 'k'.repeat(64), 'z'.repeat(65)];
  const project = new Project({ 'a.txt': `some ${words.join(' ')} words` });
  expect(await project.search(words[1])).toEqual(['a.txt']);
  for (const word of words) expect(await project.search(word, { mode: 'exact' })).toEqual(['a.txt']);
});

test('of a very long output, run_shell keeps both ends and says what it lost', async () => {
  const project = new Project();
  project.configure('[shell]\nallow = ["seq"]');
  const { structured } = await project.call('run_shell', { command: 'seq 1300000' }, { toolsets: EVERY_TOOLSET });
  expect(
    project.run(['-c', `'${process.execPath}' '${PITH}' expand ${structured.handle} | sed -n '1p;/kept/p;$p'`]).stdout,
  ).toMatch(/^1\n\[\d+ bytes were not kept\]\n1300000\n$/);
});

test('a command with too many words to expand is refused', async () => {
  const project = new Project();
  project.configure('[shell]\nallow = ["echo"]');
  const { text } = await project.call(
    'run_shell',
    { command: `echo ${'* '.repeat(7000)}` },
    { toolsets: EVERY_TOOLSET },
  );
  expect(text).toMatch(/command_denied.* 200 words/);
});

test('a value of any depth or shape is stored or refused by its size', async () => {
  const project = new Project();
  const put = async (value: unknown) => (await project.call('memory_put', { key: 'k', value })).text;
  expect(await put(JSON.parse('['.repeat(200_000) + ']'.repeat(200_000)))).toMatch(
    /^\[(request_)?too_large\].* nested/,
  );
  expect(await put({ ['name '.repeat(100_000)]: Array(100_000).fill('a') })).toContain('stored');
  const passwords = Array.from({ length: 25_000 }, (_, n) => [`password=abc${100_000 + n}`, 1]);
  expect(await put(Object.fromEntries(passwords))).toContain('stored');
});

test.runIf(IS_FULL)('past the most folders that are watched, a write still shows in the next call', async () => {
  const project = new Project({ 'a.py': '' });
  for (let n = 0; n <= 30_000; n++) mkdirSync(project.path(`d${n % 100}/${n}`), { recursive: true });
  expect((await project.call('diagnose', { response_mode: 'full' })).text).toContain('rescanning at each call');
  project.write({ 'd99/29999/b.py': 'def late(): pass' });
  expect(await project.search('late')).toEqual(['d99/29999/b.py:late']);
});

test.each([
  ['folder', ['savings', 'verify-batch', 'folder']],
  ['folder', ['memory', 'import', 'folder']],
  ['config.toml', ['gain']],
  ['data/token', ['token']],
])('a folder in place of a file (%s) is called one by %j', (name, args) => {
  const project = new Project();
  mkdirSync(join(name === 'folder' ? project.root : project.pithHome, name), { recursive: true });
  const { status, stderr } = project.run(args);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^\[(?!internal).* is a folder, not a file/)]);
});

test('the diff of a deleted file shows what was removed, unless that is secret', async () => {
  const project = new Project({ 'old/a.py': 'x = 1\ny = 2\n', '.env': 'KEY=1' });
  project.commit();
  for (const path of ['old', '.env']) project.remove(path);
  const diff = async (path: string) => (await project.call('read_source', { path, mode: 'diff' })).text;
  expect(await diff('old/a.py')).toMatch(/old\/a.py, deleted.*\n-\tx = 1\n-\ty = 2$/);
  for (const path of ['.env', project.path('.env')]) expect(await diff(path)).toMatch(/^\[(secret_file|not_found)\]/);
  for (const path of ['old', 'never.py']) expect(await diff(path)).toContain('[not_found]');
});
