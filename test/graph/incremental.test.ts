import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphOf } from '../../src/graph/graph.ts';
import { Project } from '../support/project.ts';
import { allLinks } from './support.ts';

// Each file's versions. `undefined` removes it.
const VERSIONS = {
  'a.ts': ["import { greet } from './b';\ngreet().wave();\n", "import { greet } from '@/c';\ngreet().wave();\n"],
  'b.ts': [undefined, '', "export * from './c';\n", '// hello\nexport function greet() { return greet(); }\n'],
  'b/index.ts': [undefined, 'export function greet() {}\n'],
  'c.ts': [
    undefined,
    "import { Hand } from './d';\nexport function greet() { return new Hand(); }\n",
    "export * from './b';\n",
  ],
  'd.ts': ['export class Hand { wave() {} }\n', 'class Arm { wave() {} }\nexport class Hand extends Arm {}\n'],
  'tsconfig.json': [undefined, '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'],
  'main.c': ['#include "all.h"\nint main() { return pick(); }\n'],
  'all.h': ['#include "one.h"\n', '#include "two.h"\n', undefined],
  'one.h': ['static int pick() { return 1; }\n', '#include "two.h"\n'],
  'two.h': ['static int pick() { return 2; }\n', undefined],
  'p/A.java': ['package p;\nclass A { void f() { B.g(1); } }\n'],
  'p/B.java': [
    undefined,
    'package p;\nclass B { static void g(int n) {} }\n',
    'package q;\nclass B { static void g(int n) {} }\n',
  ],
};

test('after any edits, the edges equal those of a fresh index', async () => {
  const edits = Object.entries(VERSIONS).flatMap(([path, texts]) => texts.map((text) => ({ path, text })));
  const project = new Project();
  const targets = new Set();
  for (const [step, { path, text }] of [
    ...edits,
    ...fc.sample(fc.constantFrom(...edits), { seed: 7, numRuns: 40 }),
  ].entries()) {
    if (text === undefined) project.remove(path);
    else project.write({ [path]: text });
    const links = await allLinks(project);
    // A second engine shares the parses, but nothing that was resolved. Now and then it shares nothing at all.
    const fresh = project.newEngine({
      longLived: false,
      pithHome: step % 20 ? project.pithHome : join(project.scratch, `fresh${step}`),
    });
    expect(links).toEqual(await allLinks(project, fresh));
    fresh.close();
    for (const { result } of links) targets.add(result);
  }
  expect([...targets]).toEqual(expect.arrayContaining(['greet', 'B.g', 'Arm.wave', 'external']));
});

test('an edit reads only its own file again, and those that drew on it follow', async () => {
  const project = new Project({
    'a.py': 'from b import greet\ngreet()\n',
    'b.py': 'def greet(): pass\n',
    'c.py': 'from d import other\nother()\n',
    'd.py': 'def other(): pass\n',
  });
  await allLinks(project);
  const { built } = graphOf(await project.snapshot()).workspace;
  project.write({ 'b.py': '# moved\ndef greet(): pass\n' });
  expect((await allLinks(project))[0].target.line).toBe(2);
  expect(graphOf(await project.snapshot()).workspace.built - built).toBe(1);
});

test('cycles and very long chains end, and CRLF with a byte order mark changes nothing', async () => {
  const chain = Array.from({ length: 400 }, (_, n) => `v${n + 1} = v${n}`).join('\n');
  const text = `class A(B):\n    def m(self): return self.m()\nclass B(A): pass\nv0 = A()\n${chain}\nv3.m()\nv400.m()\n`;
  const results = async (source: string) =>
    (await allLinks(new Project({ 'a.py': source }))).map(({ line, result }) => [line, result]);
  const plain = await results(text);
  expect(plain.slice(-2)).toEqual([
    [405, 'A.m'],
    [406, 'unresolved'],
  ]);
  expect(await results(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(plain);
});
