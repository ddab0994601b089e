import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

const places = (rows: { path: string; line: number }[]) => rows.map(({ path, line }) => `${path}:${line}`);

test('impact shows the uses of a name that are no calls, and no namesakes', async () => {
  const project = new Project({
    'src/hash.ts':
      'export function hashKey(key) {}\n// hashKey is stable\nexport const pick = (own) => own || hashKey;\n',
    'src/index.ts': "export { hashKey } from './hash';\n",
    'src/same.ts': "import { hashKey } from './hash';\nexport const same = (a, b) => hashKey(a) === hashKey(b);\n",
    'src/other.ts': 'const hashKey = 1;\nexport const next = hashKey + 1;\n',
  });
  const { structured } = await project.call('get_impact_slice', { symbol_id: 'hash.ts:hashKey' });
  expect(structured.edges.map(({ line }) => line)).toEqual([2]);
  expect(places(structured.mentions)).toEqual(['src/hash.ts:3', 'src/index.ts:1']);
});

test('every read of a property is shown, and what it was assigned to is not', async () => {
  const project = new Project({
    'url.py': 'class URL:\n    @property\n    def raw_path(self):\n        return b""\n',
    'send.py':
      'from url import URL\n\ndef send(url: URL):\n    path = url.raw_path\n    print(path)\n    url.raw_path.strip()\n',
  });
  const { structured } = await project.call('get_impact_slice', { symbol_id: 'raw_path', direction: 'callers' });
  expect(structured.edges.map(({ line }) => line)).toEqual([4]);
  expect(places(structured.mentions)).toEqual(['send.py:6']);
});

const FLOW = {
  'auth.py':
    'def encode(): pass\ndef later(): pass\n\nclass Auth:\n    def __init__(self):\n        encode()\n    def flow(self):\n        later()\n',
  'client.py': 'from auth import Auth\n\ndef send():\n    return Auth()\n',
  'tests/test_client.py': 'from client import send\n\nclass TestSend:\n    def test_once(self):\n        send()\n',
};

test('a trace through a class follows its constructor alone', async () => {
  const args = { symbol_id: 'send', direction: 'callees', depth: 3 };
  const { structured } = await new Project(FLOW).call('get_impact_slice', args);
  expect(structured.edges.map(({ to }) => to.symbol)).toEqual(['Auth', 'encode']);
});

test('a file, a test runner’s id and a folder of tests are understood', async () => {
  const project = new Project(FLOW);
  const { structured } = await project.call('get_impact_slice', { symbol_id: 'auth.py' });
  expect(new Set(structured.edges.map(({ from }) => from.path))).toEqual(new Set(['client.py']));
  expect(structured.tests).toMatchObject([{ path: 'tests/test_client.py' }]);
  const inspected = await project.call('inspect_symbol', { query: 'tests/test_client.py::TestSend::test_once[a-1]' });
  expect(inspected.structured.symbol.symbol).toBe('TestSend.test_once');
  expect((await project.call('inspect_symbol', { query: 'client.py' })).text).toMatch(/is a file[\s\S]*function send/);
  expect((await project.call('get_repo_map', { path: 'tests' })).text).toContain('class TestSend');
});

test('impact says when it looked for tests and found none', async () => {
  const project = new Project({
    'a.py': 'def covered():\n    return 1\n',
    'b.py': 'def bare():\n    return 2\n',
    'tests/test_a.py': 'from a import covered\n\ndef test_it():\n    assert covered()\n',
  });
  project.commit();
  const saysSo = async (args: object) => (await project.call('get_impact_slice', args)).text.includes('No tests found');
  expect(await saysSo({ since: 'HEAD' })).toBe(false);
  project.write({ 'b.py': 'def bare():\n    return 3\n' });
  for (const args of [{ symbol_id: 'bare' }, { symbol_id: 'b.py' }, { since: 'HEAD' }])
    expect(await saysSo(args)).toBe(true);
  for (const args of [{ symbol_id: 'covered' }, { symbol_id: 'a.py' }, { symbol_id: 'bare', direction: 'callees' }])
    expect(await saysSo(args)).toBe(false);
});

test('removed symbols are found where the config or a #! line gives the language', async () => {
  const [kept, gone] = ['#!/usr/bin/env python\ndef kept():\n    pass\n', 'def gone():\n    pass\n'];
  const project = new Project({ 'rules.star': kept.slice(22) + gone, tool: kept + gone });
  project.configure('[index.languages]\nstar = "python"\n');
  project.commit();
  project.write({ 'rules.star': kept.slice(22), tool: kept });
  expect((await project.call('get_impact_slice', { since: 'HEAD' })).structured.removed).toEqual([
    { path: 'rules.star', symbol: 'gone' },
    { path: 'tool', symbol: 'gone' },
  ]);
});

test('a moved file leaves the calls through its old imports dangling, and no namesakes', async () => {
  const moved = 'export function join() {}\nexport class Menu {\n  action() {}\n}\n';
  const project = new Project({
    'src/path.ts': moved,
    'src/app/main.ts': "import { join } from '../path.js';\njoin();\n",
    'src/other.ts': "import { join } from 'path';\njoin();\nexport const run = (cli) => cli.action();\n",
    'shop/tax.py': 'def rate():\n    return 1\n',
    'shop/cart.py': 'from .tax import rate\n\nrate()\n',
    'report.py': 'from shop.tax import rate\n\nrate()\n',
  });
  project.commit();
  project.remove('src/path.ts');
  project.remove('shop/tax.py');
  project.write({ 'src/paths.ts': moved });
  const { structured } = await project.call('get_impact_slice', { since: 'HEAD', depth: 0 });
  expect(places(structured.unresolved).sort()).toEqual(['report.py:3', 'shop/cart.py:3', 'src/app/main.ts:2']);
});

test('an absolute path means what the path from the root does', async () => {
  const project = new Project(FLOW);
  for (const [tool, parameter, place] of [
    ['inspect_symbol', 'query', 'auth.py:6'],
    ['get_symbol_context', 'symbol_id', 'auth.py:Auth.flow'],
    ['get_impact_slice', 'symbol_id', 'auth.py'],
    ['get_module_dependents', 'path', 'auth.py'],
    ['get_module_dependents', 'path', '.'],
    ['find_symbols', 'pattern', 'auth.py:6'],
    ['search_source', 'query', 'auth.py:6'],
    ['read_source', 'path', 'auth.py:Auth.flow'],
  ]) {
    const relative = await project.call(tool, { [parameter]: place });
    expect(relative.text).toContain('auth.py');
    expect((await project.call(tool, { [parameter]: project.path(place) })).text).toBe(relative.text);
  }
});

test.each(['menu.lua:3:5', 'Menu:open', 'menu.lua:Menu:open'])('%s names a method', async (query) => {
  const project = new Project({ 'menu.lua': 'local Menu = {}\nfunction Menu:open()\n  return 1\nend\n' });
  expect((await project.call('inspect_symbol', { query })).structured.symbol.symbol).toBe('Menu.open');
  expect((await project.call('find_symbols', { pattern: query })).structured.total).toBe(1);
});

test('a line in no symbol gets its test or its neighbours', async () => {
  const project = new Project({
    'cart.test.ts': "describe('cart', () => {\n  it('adds', () => {\n    expect(1).toBe(2);\n  });\n});\n",
    'main.py': 'import os\nprint(os.name)\n',
  });
  const inspect = (query: string) => project.call('inspect_symbol', { query, view: 'full' });
  const inTest = await inspect('cart.test.ts:3:15');
  expect(inTest.text).toMatch(/It is in 2-4 it "adds"\.\n2\t.*\n3\t.*toBe.*\n4\t.*$/);
  expect(inTest.structured).toMatchObject({ status: 'not_found', symbol: null, body_line: 2 });
  expect((await inspect('main.py:2')).structured.body).toBe('import os\nprint(os.name)');
  expect((await inspect('main.py:9')).text).toContain('has 2 lines, so there is no line 9');
});

test('impact passes over headings, and says which definition has no callers', async () => {
  const project = new Project({ ...FLOW, 'api.md': '# send\n\nSends.\n' });
  const impact = async () => (await project.call('get_impact_slice', { symbol_id: 'send' })).text;
  expect(await impact()).not.toMatch(/api\.md|No callers/);
  project.write({ 'mail.py': 'def send(): pass\n' });
  expect(await impact()).toContain('mail.py:1: No callers of send');
});

test('deps does not call a file unused whose language it cannot read', async () => {
  const project = new Project({ 'theme.scss': '$gap: 1px;\n', 'app.scss': '@use "./theme";\n' });
  const { text } = await project.call('get_module_dependents', { path: 'theme.scss' });
  expect(text).toContain('No grammar for .scss files');
  expect(text).not.toContain('No file imports it');
});

test('deps of a library counts the imports of its parts', async () => {
  const project = new Project({
    'a.ts': "import rough from 'roughjs/bin/rough';\n",
    'b.ts': "import extra from 'roughjs-extra';\n",
    'c.py': 'from numpy.linalg import norm\n',
  });
  const importers = async (module: string) =>
    places((await project.call('get_module_dependents', { module })).structured.imported_by);
  expect(await importers('roughjs')).toEqual(['a.ts:1']);
  expect(await importers('numpy')).toEqual(['c.py:1']);
});
