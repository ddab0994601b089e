import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

const SHOP = {
  'src/price.ts': `import { round } from './math';
export interface Priced { price(): number }
export class Item implements Priced {
  price() {
    return round(1);
  }
  name() {}
}
export function total(all: Priced[]) {
  return all.map((each) => each.price());
}
`,
  'src/math.ts': 'export function round(n: number) {\n  return n;\n}\nexport function unused() {}\n',
  'src/main.ts': "import { total } from './price';\nexport function main() {\n  total([]);\n  import('./math');\n}\n",
  'test/price.test.ts': "import { Item } from '../src/price';\nfunction checksPrice() {\n  new Item().price();\n}\n",
};

const callers = async (project: Project, symbol_id: string, args = {}) => {
  const { structured } = await project.call('get_impact_slice', { symbol_id, direction: 'callers', ...args });
  return structured.edges.map(({ from, line }) => `${from.path}:${line}`);
};

test('a shared name makes no edge, and a guess is labelled', async () => {
  const project = new Project({
    'a.py':
      'class Log:\n    def append(self, x): pass\n\ndef f(thing):\n    xs = []\n    xs.append(1)\n    thing.append(2)\n',
    'b.js': 'class Outbox {\n  send() { this.mailer.send(); }\n}\n',
  });
  expect(await callers(project, 'Outbox.send', { min_confidence: 0, filter_ambiguous: false })).toEqual([]);
  const { structured, text } = await project.call('get_impact_slice', { symbol_id: 'append' });
  expect(structured.edges).toEqual([]);
  expect(structured.unresolved).toMatchObject([{ line: 7, reason: 'name' }]);
  expect(text).toContain('name only');
  expect(await callers(project, 'append', { min_confidence: 0, filter_ambiguous: false })).toEqual(['a.py:7']);
});

test('callers are found through re-exports, aliases, objects and static members', async () => {
  const project = new Project({
    'f.js': 'export default function f() {}\n',
    'index.js': "export { default } from './f.js';\nexport { default as renamed } from './f.js';\n",
    'a.js': "import anything from './index.js';\nanything();\n",
    'b.js':
      "import f from './f.js';\nconst g = f;\ng();\nexport const utils = { f };\nexport class Foo { static f = f; }\n",
    'c.js': "import { utils, Foo } from './b.js';\nimport { renamed as r } from '.';\nutils.f();\nFoo.f();\nr();\n",
  });
  expect(await callers(project, 'f.js:f')).toEqual(
    expect.arrayContaining(['a.js:2', 'b.js:3', 'c.js:3', 'c.js:4', 'c.js:5']),
  );
});

test('a missing name gets suggestions, and two definitions get separate results', async () => {
  const code = (name: string) => `package ${name}\nfunc FetchAll() {}\nfunc Run() { FetchAll() }\n`;
  const project = new Project({ 'a/a.go': code('a'), 'b/b.go': code('b') });
  const missing = await project.call('get_impact_slice', { symbol_id: 'Fetch' });
  expect(missing.text).toMatch(/not found[\s\S]*FetchAll/);
  expect(missing.structured.edges).toEqual([]);
  const both = await project.call('get_impact_slice', { symbol_id: 'FetchAll' });
  expect(both.text).toMatch(/Callers of a\/a.go:2 \(1\):\na\/a.go\n[\s\S]*Callers of b\/b.go:2 \(1\):\nb\/b.go\n/);
  const { structured } = await project.call('inspect_symbol', { query: 'FetchAll' });
  expect(structured.symbol).toBeNull();
  for (const query of [structured.candidates[1].ref, 'b/b.go:FetchAll', 'b/b.go:2', 'b.FetchAll'])
    expect((await project.call('inspect_symbol', { query })).structured.symbol.path).toBe('b/b.go');
});

test('impact follows interfaces and depth, and names the tests', async () => {
  const project = new Project(SHOP);
  expect(await callers(project, 'round', { depth: 3 })).toEqual(
    expect.arrayContaining(['src/price.ts:5', 'src/price.ts:10', 'src/main.ts:3', 'test/price.test.ts:3']),
  );
  expect(await callers(project, 'round')).toEqual(['src/price.ts:5']);
  const { structured } = await project.call('get_impact_slice', { symbol_id: 'Priced.price' });
  expect(structured.implementations).toMatchObject([{ symbol: 'Item.price' }]);
  expect((await project.call('get_impact_slice', { symbol_id: 'round' })).structured.tests).toMatchObject([
    { path: 'test/price.test.ts' },
  ]);
  expect((await project.call('get_impact_slice', { symbol_id: 'unused' })).text).toContain(
    'no unresolved call has that name',
  );
});

test('since reports changed and removed symbols, and runs no program of the repository', async () => {
  const project = new Project({ ...SHOP, '.gitattributes': '*.ts filter=x\n' });
  project.commit();
  project.git('config', 'filter.x.clean', 'touch ran; cat');
  project.write({
    'src/math.ts': SHOP['src/math.ts'].replace('return n', 'return n + 0'),
    'src/price.ts': SHOP['src/price.ts'].replace(/export function total[\s\S]*/, ''),
    'src/né w.ts': 'export function fresh() {}\n',
  });
  const { structured } = await project.call('get_impact_slice', { since: 'HEAD' });
  expect(structured.changed.map(({ symbol }) => symbol)).toEqual(['round', 'fresh']);
  expect(structured.removed).toEqual([{ path: 'src/price.ts', symbol: 'total' }]);
  expect(structured.unresolved).toMatchObject([{ path: 'src/main.ts', line: 3 }]);
  expect(structured.tests).toMatchObject([{ path: 'test/price.test.ts' }]);
  expect(existsSync(project.path('ran'))).toBe(false);
  expect((await project.call('get_impact_slice', { since: '--output=x' })).text).toContain('no git revision');
});

test("since leaves git's index alone, and lists no file that was only touched", async () => {
  const odd = process.platform === 'win32' ? 'src/né w.ts' : 'src/né "w".ts';
  const project = new Project({ ...SHOP, [odd]: 'export function odd() {}\n', 'a.bin': '\0', 'b.bin': '\0' });
  project.commit();
  for (const path of [...Object.keys(SHOP), 'a.bin']) utimesSync(project.path(path), 1e9, 1e9);
  project.write({ [odd]: 'export function odd(n) {}\n', 'b.bin': '\0\0' });
  const before = readFileSync(project.path('.git/index'));
  const { structured, text } = await project.call('get_impact_slice', { since: 'HEAD' });
  expect(structured.changed).toMatchObject([{ path: odd, symbol: 'odd' }]);
  expect(text.match(/\w+\.bin|src\/math\.ts/g)).toEqual(['b.bin']);
  expect(readFileSync(project.path('.git/index'))).toEqual(before);
});

test('a packet holds the body and its neighbours, over MCP', async () => {
  const { call } = await connect(new Project(SHOP));
  const { text } = await call('inspect_symbol', { query: 'Item.price', view: 'full' });
  for (const part of [
    '5\t    return round(1);',
    'new Item().price();',
    'function round(n: number)',
    './math: round',
    '7 name()',
  ])
    expect(text).toContain(part);
});

test('a long body is read in windows that add up to it', async () => {
  const lines = ['def long():', ...Array.from({ length: 200 }, (_, n) => `    value_${n} = ${n}`)];
  const project = new Project({ 'a.py': `${lines.join('\n')}\n` });
  const read = [];
  for (let offset = 0; offset !== null; ) {
    const reply = await project.call('get_symbol_context', {
      symbol_id: 'long',
      body_offset_line: offset,
      max_tokens: 500,
    });
    expect(reply.tokens).toBeLessThanOrEqual(500);
    read.push(reply.structured.symbol.body);
    offset = reply.structured.symbol.next_body_offset_line;
  }
  expect(read.length).toBeGreaterThan(2);
  expect(read.join('\n')).toBe(lines.join('\n'));
});

test('dependents, the map, the status and the export agree with the code', async () => {
  const project = new Project(SHOP);
  const { structured } = await project.call('get_module_dependents', { path: 'src/math.ts' });
  expect(structured.imported_by).toMatchObject([
    { path: 'src/main.ts', dynamic: true },
    { path: 'src/price.ts', dynamic: false },
  ]);
  const { text } = await project.call('get_repo_map');
  expect(text).toMatch(/main\(\) \[entry\]/);
  expect(text).toMatch(/class Item \[is Priced\]/);
  expect(text).not.toContain('checksPrice');
  expect((await project.call('get_repo_map', { query: 'unused' })).structured.symbols[0].symbol).toBe('unused');
  expect((await project.call('get_index_status')).structured.edge_resolution.resolved_rate).toBe(1);
  const sites = project
    .run(['graph'])
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(sites).toContainEqual(
    expect.objectContaining({
      path: 'src/price.ts',
      line: 5,
      name: 'round',
      target: { path: 'src/math.ts', line: 1, symbol: 'round' },
    }),
  );
  expect(project.run(['graph', '--format', 'dot']).stdout).toContain('"src/main.ts:main" -> "src/price.ts:total";');
});

test('an import of another registered repository links across to it', async () => {
  const library = new Project({
    'package.json': '{"name": "kit", "main": "main.js"}',
    'main.js': 'export function shout() {}\n',
  });
  const app = new Project({ 'app.js': "import { shout } from 'kit';\nfunction run() { shout(); }\n" });
  app.run(['register', '--repo-id', 'kit', '--root', library.root]);
  const outgoing = await app.call('get_impact_slice', { symbol_id: 'run' });
  expect(outgoing.structured.edges).toMatchObject([{ to: { repo_id: 'kit', path: 'main.js', symbol: 'shout' } }]);
  const incoming = await app.call('get_impact_slice', { symbol_id: 'shout', repo_id: 'kit' });
  expect(incoming.structured.edges).toMatchObject([{ from: { path: 'app.js', symbol: 'run' }, line: 2 }]);
});

test('the map leads with the main class of a file, and keeps trivia for a path or a query', async () => {
  const numbered = (text: (index: number) => string) => Array.from({ length: 12 }, (_, index) => text(index)).join('');
  const project = new Project({
    'app.py': `T = TypeVar("T")
def _hidden(): pass
def helper(): pass
def serve(): pass
class App:
    def run(self): helper(); _hidden()
`,
    'tags.py': `class Tag: pass\n${numbered((index) => `class Tag${index}(Tag): pass\n`)}`,
    'views.py': `from app import App\n${numbered((index) => `def view${index}(): App().run()\n`)}`,
    'types.d.ts': 'export interface Declared { run(): void }\n',
  });
  const { text } = await project.call('get_repo_map');
  expect(text).toMatch(/app\.py\n 5 class App.*\n 4 serve/);
  expect(text).not.toMatch(/variable T|_hidden|helper|Declared/);
  expect(text.match(/\[is Tag\]/g)).toHaveLength(3);
  expect((await project.call('get_repo_map', { path: 'tags.py' })).text.match(/\[is Tag\]/g)).toHaveLength(12);
  expect((await project.call('get_repo_map', { query: 'helper' })).text).toContain('helper()');
});

test('import_module of a literal name is a dynamic import', async () => {
  const project = new Project({
    'plugin.py': 'def start(): pass\n',
    'load.py': 'import importlib\nimportlib.import_module("plugin").start()\n',
    'computed.py':
      'from importlib import import_module\nimport_module(f"plugin{n}")\nimport_module(".plugin", other)\n',
  });
  const { structured } = await project.call('get_module_dependents', { path: 'plugin.py' });
  expect(structured.imported_by).toMatchObject([{ path: 'load.py', dynamic: true }]);
});
