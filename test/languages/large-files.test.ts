import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

// Each of these took minutes while some step was quadratic or worse, so the runner's time limit is the check of speed.

const numbered = (count: number, write: (number: number) => string) =>
  Array.from({ length: count }, (_, number) => write(number)).join('');

async function factsOf(path: string, text: string) {
  const snapshot = await new Project({ [path]: text }).snapshot();
  const file = snapshot.fileAt(path);
  return { ...snapshot.outline(file), imports: snapshot.imports(file) };
}

test.each([
  ['import', " from './icons'", './icons'],
  ['export', " from './icons'", './icons'],
  ['export', '', ''],
])('%s of thousands of names%s', async (keyword, from, module) => {
  const list = numbered(5000, (number) => `  icon${number} as Icon${number},\n`);
  const { imports } = await factsOf('a.ts', `${keyword} {\n${list}}${from};\nexport { plain };\n`);
  expect(imports).toHaveLength(5000);
  expect(imports.at(-1)).toMatchObject({ variant: 'name', module, name: 'icon4999', alias: 'Icon4999' });
});

test.each([
  ['blank lines in signatures', 'a.ts', `function f(a,${'\n'.repeat(1100)}b) {}\n`.repeat(500), 'function f(a, b)'],
  ['a long word in a pattern', 'a.ts', `const { ${'a'.repeat(600_000)} } = b;\nfunction f() {}`, 'function f()'],
  [
    'a table that is commented out',
    'a.py',
    `def e():\n  pass\n${'  # 1, 2, 3\n'.repeat(50_000)}def f(): pass`,
    'def f()',
  ],
  ['code that is commented out', 'a.php', `<?php\n${'// e(1, 2);\r\n'.repeat(50_000)}function f() {}`, 'function f()'],
  ['spaces in an import', 'a.rs', `use a::{b${' '.repeat(600_000)}::c};\nfn f() {}`, 'fn f()'],
  ['a long name of a type', 'a.rs', `impl ${'a'.repeat(600_000)} { fn f() {} }`, 'fn f()'],
  ['many directives', 'a.c', `${'#if A\n#else\n#endif\n'.repeat(100_000)}int f() {}`, 'int f()'],
  ['spaces in a header', 'a.h', `int f();\nnamespace ${' '.repeat(600_000)};`, 'int f()'],
  ['a line of backticks', 'a.md', `${'`'.repeat(900_000)} a \`\n\n# Title`, '# Title'],
])('reads a file with %s', async (_, path, text, signature) => {
  const { symbols } = await factsOf(path, text);
  expect(symbols.map((symbol) => symbol.signature)).toContain(signature);
});

test('brackets and comments that never close are skipped and named', async () => {
  const project = new Project({ 'brackets.ts': '('.repeat(500_000), 'comments.ts': '/* a\nf();\n'.repeat(50_000) });
  expect((await project.call('get_index_status')).structured.skipped).toEqual([
    { path: 'brackets.ts', reason: 'nested too deeply' },
    { path: 'comments.ts', reason: 'too costly to parse' },
  ]);
});
