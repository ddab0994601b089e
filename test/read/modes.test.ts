import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listTools } from '../../src/mcp/listing.ts';
import { parseToolsets } from '../../src/operations/registry.ts';
import { RecoveryStore } from '../../src/shell/recovery.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { connect } from '../support/mcp.ts';
import { manyFiles, Project } from '../support/project.ts';
import { joinedLines, pages, pythonModule, read, shownLines } from './support.ts';

const RETRY = `
def _pause(attempt):
    return 2 ** attempt

def retry_upload(socket, attempts):
    """Send again with exponential backoff."""
    for attempt in range(attempts):
        socket.wait(_pause(attempt))
`;
const LARGE = pythonModule(40) + RETRY;

test('each mode shows its own part of a module', async () => {
  const project = new Project({ 'a.py': LARGE });
  const view = async (mode: string, args = {}) => (await read(project, 'a.py', { mode, ...args })).text;

  const signatures = await view('signatures');
  expect(signatures).toContain('\n6-17 def step_0(value, limit=0)\n');
  expect(signatures).toMatch(/retry_upload\(socket, attempts\)\n… 1 private/);
  expect(await view('signatures', { include_private: true })).toContain('def _pause(attempt)');
  expect((await project.call('get_file_skeleton', { path: 'a.py' })).text).toBe(signatures);

  expect(await view('map')).toMatch(
    /imports: os, json\nexports: step_0, .*retry_upload\n6-17 step_0\n[\s\S]* _pause\n/,
  );
  expect(await view('reference')).toContain(
    '6\tdef step_0(value, limit=0):\n7\t    """Apply rule 0 to a value."""\n…\n',
  );

  const aggressive = await view('aggressive');
  expect(aggressive).toContain('…\n6\tdef step_0(value, limit=0):\n…\n9\t    value = min(value * 2 + 0, limit)');
  expect(aggressive).not.toMatch(/Apply rule|keep it|import|dumps/);

  const entropy = await view('entropy');
  expect(entropy).toContain('exponential backoff');
  expect(entropy.match(/keep it in range/g)?.length ?? 0).toBeLessThan(2);

  const task = await view('task', { query: 'upload with backoff' });
  expect(task).toContain('\n6-17 step_0\n');
  expect(shownLines(task).map(([, text]) => text)).toEqual(RETRY.split('\n').filter(Boolean));
  expect(await view('task', { query: 'zebra' })).toContain('No word of the query occurs');
});

test('task keeps the other matches whole where the best one is too long to show', async () => {
  const long = `def upload_with_backoff():\n${'    upload(backoff)\n'.repeat(300)}`;
  const project = new Project({ 'a.py': long + LARGE });
  const { text } = await read(project, 'a.py', { mode: 'task', query: 'upload with backoff', max_tokens: 1500 });
  expect(text).toContain('\t        socket.wait(_pause(attempt))');
});

test('auto picks by size and intent', async () => {
  const project = new Project({ 'small.py': RETRY, 'a.py': pythonModule(25) + RETRY });
  const mode = async (path: string, query?: string) => (await read(project, path, { query })).mode;
  expect(await mode('small.py', 'backoff')).toBe('full');
  expect(await mode('a.py')).toBe('map');
  expect(await mode('a.py', 'how does the upload back off')).toBe('task');
  expect(await mode('a.py', 'fix the upload backoff')).toBe('full');
});

test('diff shows what is not committed', async () => {
  const project = new Project({ 'src/a.py': LARGE });
  const diff = async (path = 'src/a.py') => (await read(project, path, { mode: 'diff' })).text;
  expect(await diff()).toContain('all new');
  project.commit();
  expect(await diff()).toMatch(/no changes, v\d+$/);
  project.write({ 'src/a.py': LARGE.replace('rule 1 ', 'law 1 '), 'b.py': 'x = 1' });
  expect(await diff()).toContain(
    '\n-\t    """Apply rule 1 to a value."""\n+20\t    """Apply law 1 to a value."""\n21\t',
  );
  expect(shownLines(await diff())).toHaveLength(5);
  expect(await diff('b.py')).toMatch(/all new.*\n1\tx = 1/);
  expect((await read(new Project({ a: 'a' }, { git: false }), 'a', { mode: 'diff' })).text).toContain('[not_in_git]');
});

test('data files get an outline', async () => {
  const many = <T>(make: (n: number) => T) => Array.from({ length: 300 }, (_, n) => make(n));
  const json = (value: unknown) => JSON.stringify(value, null, 2);
  const cell = (source: string[], outputs: unknown[]) => ({ cell_type: 'code', outputs, source });
  const outlines: [path: string, text: string, expected: string][] = [
    [
      'a.json',
      json({ name: 'demo', users: many((id) => ({ id })) }),
      '2 name: "demo"\n3-904 users: [300 items]\n 4-6 [0] { "id": 0 }',
    ],
    [
      'a.yaml',
      `jobs:\n  build:\n    run: |\n${many((n) => `      key${n}: text\n`).join('')}  test:\n    os: linux\n`,
      '1-305 jobs:\n 2-303 build:\n  3-303 run: |\n 304-305 test:',
    ],
    [
      'a.toml',
      `[one]\n${many((n) => `key${n} = ${n}\n`).join('')}[two]\na = 1\n[three]\n`,
      '1-301 [one]\n302-303 [two]',
    ],
    [
      'Cargo.lock',
      many((n) => `[[package]]\nname = "c${n}"\nversion = "1.${n}"\nchecksum = "f00"\n\n`).join(''),
      '300 packages\n2-47 c0 1.0, c1 1.1,',
    ],
    [
      'yarn.lock',
      many((n) => `"@s/p${n}@^1":\n  version "1.${n}"\n  resolved "somewhere"\n\n`).join(''),
      '@s/p0 1.0, @s/p1 1.1,',
    ],
    [
      'package-lock.json',
      json({ packages: Object.fromEntries(many((n) => [`node_modules/p${n}`, { version: '2.0', dev: true }])) }),
      'p0 2.0, p1 2.0,',
    ],
    [
      'run.log',
      many((n) => (n === 70 ? 'ERROR disk full\n' : `12:00:${n} INFO served /a in ${n}ms\n`)).join(''),
      '1-300 (299 like this) 12:00:0 INFO served /a in 0ms\n71 ERROR disk full',
    ],
    [
      'a.ipynb',
      json({ cells: [cell(['# load\n', 'def load(): pass'], [{ ename: 'KeyError', traceback: many(String) }])] }),
      'cell 1 code: # load (defines load; 1 output; raised KeyError)',
    ],
    ['a.csv', `id,name\n${many((n) => `${n},item\n`).join('')}`, '1 id,name\n2 0,item'],
    ['a.rst', `Guide\n=====\n\n${many(() => 'Words.\n').join('')}\nUse\n---\nMore.\n`, '1-307 Guide\n 305-307 Use'],
    ['a.xml', many((n) => `<row id="${n}"/>\n<end/>\n`).join(''), '1-80 <row id="0"/>\n81-160 '],
  ];
  const project = new Project(Object.fromEntries(outlines));
  for (const [path, , expected] of outlines)
    expect((await read(project, path, { mode: 'map' })).text).toContain(expected);
});

test('a full read is exact, and the same through the command and MCP', async () => {
  const lines = Array.from({ length: 500 }, (_, n) => (n % 2 ? `\tpassword: undefined, ` : `é ${n}`));
  const project = new Project({ 'docs/SKILL.md': `\ufeff${lines.join('\r\n')}\r\n` });
  const { text } = await (await connect(project)).call('read_source', { path: 'docs/SKILL.md', mode: 'full' });
  expect(shownLines(text)).toEqual(lines.map((line, index) => [index + 1, line]));
  expect(project.run(['read', 'SKILL.md', '--mode', 'full'], { cwd: project.path('docs') }).stdout).toBe(`${text}\n`);
});

test('a small file comes whole, and one long line can be paged', async () => {
  const config = Array.from({ length: 10 }, (_, n) => `key${n}: ${n}`).join('\n');
  const long = JSON.stringify(Array.from({ length: 1500 }, (_, n) => `😀 word ${n}`));
  const project = new Project({ 'a.yml': config, 'one.json': long });
  for (const mode of ['auto', 'signatures', 'aggressive']) {
    expect(shownLines((await read(project, 'a.yml', { mode })).text)).toHaveLength(10);
  }
  const replies = await pages(project, 'one.json', { max_tokens: 2000 });
  expect(replies[0].text).toMatch(/…\n\[cut; next: mode=lines:1-1@\d+\]$/);
  expect(joinedLines(replies)).toEqual([[1, long]]);
});

test('every view is true to the file, within its budget and the full read, and can be paged to its end', async () => {
  const project = new Project();
  const fragment = fc.oneof(
    fc.integer({ min: 1, max: 4 }).map((count) => pythonModule(count)),
    fc.constantFrom(RETRY, '', '# note', 'class A:\n    x = 1\n    def f(self): pass', '{"a": [1, 2]}', 'a:\n  - b: c'),
    fc.string({ unit: 'grapheme', maxLength: 30 }),
    fc
      .array(fc.constantFrom('word ', '😀', '"', '\t'), { minLength: 200, maxLength: 400 })
      .map((bits) => bits.join('')),
  );
  const modes = ['auto', 'full', 'lines:1-9', 'signatures', 'map', 'reference', 'task', 'aggressive', 'entropy'];
  const cases = fc.record({
    text: fc.array(fragment, { maxLength: 8 }).map((parts) => parts.join('\n')),
    path: fc.constantFrom('a.py', 'a.py', 'a.json', 'a.yml', 'a.log', 'a.md'),
    mode: fc.constantFrom(...modes),
    max_tokens: fc.integer({ min: 240, max: 900 }),
    format: fc.constantFrom('text', 'structured'),
  });
  const property = fc.asyncProperty(cases, async ({ text, path, mode, max_tokens, format }) => {
    project.write({ [path]: text });
    const lines = text.split('\n');
    const full = await read(project, path, { mode: 'full' });
    expect((await read(project, path, { mode, query: 'backoff' })).tokens).toBeLessThanOrEqual(full.tokens);
    const replies = await pages(project, path, { mode, max_tokens, query: 'backoff' }, { format });
    for (const { tokens } of replies) expect(tokens).toBeLessThanOrEqual(max_tokens);
    const shown = joinedLines(replies);
    for (const [line, content] of shown) expect(content).toBe(lines[line - 1]);
    if (mode === 'full') expect(shown).toEqual(shownLines(full.text));
    if (mode === 'aggressive') expect(shown).toEqual(shownLines((await read(project, path, { mode })).text));
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test('reading needs no index, and takes files that the index leaves out', async () => {
  const project = new Project({ ...manyFiles(30), '.gitignore': 'built/', 'built/a.py': LARGE, 'big.py': LARGE });
  project.configure('[index]\nmax_file_bytes = 2000');
  const before = await read(project, 'pkg1/mod1.py', { mode: 'map' });
  expect(before.index_run_id).toBeNull();
  expect(await project.indexedPaths()).not.toContain('big.py');
  expect((await read(project, 'pkg1/mod1.py', { mode: 'map' })).text).toBe(before.text);
  for (const path of ['built/a.py', 'big.py']) {
    expect((await read(project, path, { mode: 'task', query: 'backoff' })).text).toContain('\tdef retry_upload');
  }
});

test('a recovery handle reads like a file', async () => {
  const project = new Project();
  const handle = new RecoveryStore(project.engine.paths.state).save('one\ntwo\nthree\n') ?? '';
  expect(shownLines((await read(project, handle, { mode: 'lines:2' })).text)).toEqual([[2, 'two']]);
});

test('bad requests name their cause', async () => {
  const project = new Project({ 'a.py': 'x = 1\ny = 2\n', 'a.bin': new Uint8Array([1, 0, 2]), empty: '' });
  const text = async (path: string, args = {}) => (await read(project, path, args)).text;
  expect(await text('a.py', { mode: 'outline' })).toContain('is not one of auto|full|lines:N-M');
  expect(await text('a.py', { mode: 'lines:2-1' })).toContain('M is not less than N');
  expect(await text('a.py', { mode: 'lines:3-4' })).toContain('a.py has 2 lines, so there is no line 3');
  expect(await text('a.py', { mode: 'task' })).toContain('query: is required');
  expect(await text('a.py', { max_tokens: 3 })).toContain('[budget_too_small]');
  expect(await text('a.bin')).toContain('[binary_file]');
  expect(await text('empty')).toContain('empty, 0 lines');
  project.write({ Makefile: 'x = 1\ny = 2\n' });
  for (const place of ['a.py:2', 'a.py:2:5', 'Makefile:2'])
    expect(shownLines(await text(place))).toEqual([[2, 'y = 2']]);
});

test('the listing takes at most 150 tokens', async () => {
  const tool = listTools(parseToolsets(['core']), { geminiSafe: false }).find(({ name }) => name === 'read_source');
  expect((await tokenCounter())(JSON.stringify(tool))).toBeLessThanOrEqual(150);
});

test('an outline of a test file lists the tests that are written as calls', async () => {
  const body = (indent: string) => `${indent}expect(total([1, 2, 3])).toBe(6)\n`.repeat(8);
  const project = new Project({
    'cart.test.ts':
      `describe('cart', () => {\n  it("doesn't round", () => {\n${body('    ')}  })\n` +
      `  test.each([\n    [1, 2],\n  ])('adds %d', (a) => {\n${body('    ')}  })\n` +
      `  it(\n    'waits',\n    () => {},\n  )\n  it.todo('ships')\n})\nfunction total() {}\n`,
    'cart_spec.lua': `describe("cart", function()\n  it("adds", function()\n${body('    ')}  end)\nend)\n`,
    'cart_spec.rb': `RSpec.describe Cart do\n  it 'adds' do\n${body('    ')}  end\nend\n`,
  });
  const view = async (path: string, mode: string) => (await read(project, path, { mode })).text;
  expect(await view('cart.test.ts', 'map')).toContain(
    '1-29 describe "cart"\n 2-11 it "doesn\'t round"\n 12-23 test "adds %d"\n 24-27 it "waits"\n 28 it "ships"\n30 total',
  );
  expect(await view('cart_spec.lua', 'signatures')).toContain('1-12 describe "cart"\n 2-11 it "adds"');
  expect(await view('cart_spec.rb', 'map')).toContain('1-12 RSpec.describe Cart do\n 2-11 it "adds"');
});

test('path:name says when the name is at fault, and not the path', async () => {
  const project = new Project({ 'a.py': 'class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n' });
  expect((await read(project, 'a.py:run')).text).toMatch(/names 2 symbols.*a\.py:2 A\.run, a\.py:4 B\.run/);
  expect((await read(project, 'a.py:walk')).text).toContain('a.py has no symbol "walk"');
  expect((await read(project, 'b.py:run')).text).toContain('does not exist');
});
