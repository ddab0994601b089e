import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { languageIdOf } from '../../src/languages/detect.ts';
import { PITH, Project } from '../support/project.ts';

const MENU = `"""The menu of a café."""
from tax import gross


def prix_café(size):
    # Crème brûlée is extra.
    return gross(size)


def unused():
    return 0


def order():
    return prix_café(2)
`;
const EDITED = MENU.replace('gross(size)', 'gross(size) + 1').replace('def unused():\n    return 0\n\n\n', '');
const PATH = 'la carte/entrées.py';

type Save = (text: string) => string | Buffer;
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const FORMS: [string, Save][] = [
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['UTF-16 and CRLF', (text) => utf16(text.replaceAll('\n', '\r\n'))],
  ['big-endian UTF-16', (text) => utf16(text).swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
];

async function replies(save: Save) {
  const project = new Project({
    [PATH]: save(MENU),
    'tax.py': save('def gross(net):\n    return net\n'),
    '.gitignore': save('brouillon é/\n'),
    'brouillon é/copy.py': MENU,
  });
  project.commit();
  project.write({ [PATH]: save(EDITED) });
  const calls: [string, object][] = [
    ['search_source', { query: 'creme brulee' }],
    ['search_source', { query: 'brûlée is', mode: 'exact' }],
    ['search_source', { query: 'extra\\.$', mode: 'regex' }],
    ['pack_context', { query: 'price of a café' }],
    ['read_source', { path: PATH }],
    ['read_source', { path: PATH, mode: 'diff' }],
    ['inspect_symbol', { query: 'prix_café', view: 'full' }],
    ['get_impact_slice', { since: 'HEAD' }],
  ];
  const texts = [];
  for (const [tool, args] of calls) texts.push((await project.call(tool, args)).text.replace(/\bv?[\da-f]{12}\b/g, ''));
  return texts;
}

test('a project gets the replies of a clean one, however it was saved', async () => {
  const clean = await replies((text) => text);
  expect(clean[1]).toContain('6: # Crème brûlée is extra.');
  expect(clean.at(-1)).toMatch(/Changed symbols \(1\):\n.*entrées.py\n 5-7 prix_café\nRemoved symbols \(1\)/);
  for (const [form, save] of FORMS) expect(await replies(save), form).toEqual(clean);
});

test('piped text stays readable where it is cut inside a character', () => {
  const project = new Project();
  const input = Buffer.from('\ufeffcrème brûlée é').subarray(0, -1);
  spawnSync(process.execPath, [PITH, 'memory', 'put', 'menu', '-'], { cwd: project.root, env: project.env, input });
  expect(project.run(['memory', 'get', 'menu']).stdout).toContain('crème brûlée \ufffd');
  const [before, after] = project.run(['memory', 'export']).stdout.split('\ufffd');
  const stray = Buffer.concat([Buffer.from(before), Buffer.of(0xff), Buffer.from(after)]);
  const other = new Project();
  spawnSync(process.execPath, [PITH, 'memory', 'import', '-'], { cwd: other.root, env: other.env, input: stray });
  expect(other.run(['memory', 'get', 'menu']).stdout).toContain('crème brûlée \ufffd');
});

test('a script is known by its first line, whatever follows it and however it was saved', () => {
  const saves: Save[] = [(text) => `\ufeff${text}`, utf16, (text) => utf16(text).swap16()];
  for (const save of saves) {
    for (const gap of ['', ' ']) {
      const script = `#!/usr/bin/env python\n#${gap}${'é'.repeat(200)}\n`;
      expect(languageIdOf('tool', Buffer.from(save(script)))).toBe('python');
    }
  }
});

test('a path is left out whatever it starts with, and a glob matches either form of an accent', async () => {
  const paths = ['.github/a.py', 'été/b.py'.normalize('NFD'), 'src/c.py'];
  const project = new Project(Object.fromEntries(paths.map((path) => [path, 'needle = 1\n'])));
  const found = async (query: string, args = {}) =>
    (await project.call('search_source', { query, ...args })).structured.hits.map(({ path }) => path).sort();
  for (const [at, path] of ['!.github', '!été', '!./src'].entries())
    expect(await found('needle', { mode: 'exact', path })).toEqual(paths.toSpliced(at, 1));
  expect(await found('été/*.py')).toEqual([paths[1]]);
});
