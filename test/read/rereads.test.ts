import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { pages, pythonModule, read, shownLines } from './support.ts';

const TEXT = pythonModule(20);

test('only a version is proof that a context holds the text', async () => {
  const project = new Project({ 'a.py': TEXT, 'b.py': TEXT });
  const first = await read(project, 'a.py', { mode: 'full' });
  expect(first.text).toContain(first.version);
  expect((await read(project, 'a.py', { mode: 'full' })).text).toBe(first.text);
  expect((await read(project, 'a.py', { mode: 'full', known: 'v000000000000' })).text).toBe(first.text);
  expect((await read(project, 'b.py', { mode: 'full', known: first.version })).mode).toBe('full');
  for (const mode of ['full', 'auto']) {
    const again = await read(project, 'a.py', { mode, known: first.version });
    expect([again.text, again.version, again.tokens <= 13]).toEqual(['unchanged', first.version, true]);
  }
});

test('holding an outline, a range or one page is not holding the file', async () => {
  const project = new Project({ 'a.py': TEXT });
  for (const part of [
    { mode: 'map' },
    { mode: 'lines:1-9' },
    { mode: 'full', max_tokens: 200 },
    { mode: 'task', query: 'rule 3' },
  ]) {
    project.write({ 'a.py': TEXT });
    const { version: known } = await read(project, 'a.py', part);
    expect((await read(project, 'a.py', { ...part, known })).text).toBe('unchanged');
    expect((await read(project, 'a.py', { mode: 'full', known })).mode).toBe('full');
    project.write({ 'a.py': `${TEXT}x = 1\n` });
    expect((await read(project, 'a.py', { mode: 'full', known })).mode).toBe('full');
  }
});

test('a changed file costs its diff, also in another process', async () => {
  const project = new Project({ 'a.py': TEXT });
  const { version } = await read(project, 'a.py', { mode: 'full' });
  project.write({ 'a.py': TEXT.replace('rule 1 ', 'law 1 ') });
  const { stdout } = project.run(['read', 'a.py', '--known', version]);
  expect(stdout).toContain('-\t    """Apply rule 1 to a value."""\n+20\t    """Apply law 1 to a value."""');
  expect(shownLines(stdout)).toHaveLength(5);
  const known = /v\d{12}/.exec(stdout)?.[0];
  expect((await read(project, 'a.py', { mode: 'full', known })).text).toBe('unchanged');

  project.write({ 'a.py': pythonModule(20).replaceAll('value', 'item') });
  expect((await read(project, 'a.py', { mode: 'full', known })).mode).toBe('full');
});

test('a damaged store of versions only means that content is sent', async () => {
  const project = new Project({ 'a.py': TEXT });
  const known = /v\d{12}/.exec(project.run(['read', 'a.py', '--mode', 'full']).stdout)?.[0];
  writeFileSync(join(project.pithHome, 'cache', 'versions.db'), 'x'.repeat(5000));
  project.write({ 'a.py': `${TEXT}x = 1\n` });
  expect((await read(project, 'a.py', { mode: 'full', known })).mode).toBe('full');
});

test('neither the request nor the disk is overridden', async () => {
  const text = Array.from({ length: 1500 }, (_, n) => `v${n + 1}`).join('\n');
  const project = new Project({ 'f.txt': text });
  const { version: known } = await read(project, 'f.txt', { mode: 'full' });
  const range = () => read(project, 'f.txt', { mode: 'lines:1480-1489', known });
  expect(shownLines((await range()).text)).toEqual(Array.from({ length: 10 }, (_, n) => [1480 + n, `v${1480 + n}`]));
  const { atime, mtime } = statSync(project.path('f.txt'));
  project.write({ 'f.txt': text.replace('v1485', 'w1485') });
  utimesSync(project.path('f.txt'), atime, mtime);
  expect((await range()).text).toContain('1485\tw1485');
  expect((await read(project, 'f.txt', { known })).text).toContain('+1485\tw1485');
});

test('the pages of a re-read hold every change, in any budget', async () => {
  const project = new Project({ 'a.py': TEXT });
  const { version: known } = await read(project, 'a.py', { mode: 'full' });
  project.write({ 'a.py': TEXT.replaceAll(/rule (\d) /g, 'law $1 ') });
  project.commit();
  for (let max_tokens = 900; max_tokens <= 1400; max_tokens += 100) {
    const replies = await pages(project, 'a.py', { mode: 'full', known, max_tokens }, { format: 'structured' });
    const shown = replies.flatMap(({ text }) => shownLines(text));
    expect(shown.filter(([, text]) => text.includes('Apply law'))).toHaveLength(10);
  }
});
