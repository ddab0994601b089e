import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { languageIdOf } from '../../src/languages/detect.ts';
import { extractorFor } from '../../src/languages/extract.ts';
import { LANGUAGES } from '../../src/languages/table.ts';
import { SourceText } from '../../src/workspace/source-text.ts';
import { Project } from '../support/project.ts';

async function outlineOf(language: string, text: string) {
  const { symbols } = (await extractorFor(language))(new SourceText(text)).outline;
  return symbols.map(({ line, endLine, kind, qualifiedName }) => `${line}-${endLine} ${kind} ${qualifiedName}`);
}

describe('detection', () => {
  test.each([
    ['bin/deploy', '#!/bin/sh\n', 'bash'],
    ['bin/deploy', '\ufeff#!/usr/bin/env python3.12\r\n', 'python'],
    ['bin/deploy', '#!/usr/bin/env -S NODE_ENV=test node --watch\n', 'javascript'],
    ['tool-1.2', '#! /usr/local/bin/ruby -w\n', 'ruby'],
    ['bin/deploy', '#!/usr/bin/perl\n', 'other'],
    ['LICENSE', 'class action\n', 'text'],
    ['Gemfile', '', 'ruby'],
    ['README.MD', '', 'markdown'],
    ['a.h', '// like std::vector\n#ifdef __cplusplus\nextern "C" {\n#endif\nint class_of(void);', 'c'],
    ['a.h', 'namespace shop {\n}', 'cpp'],
    ['a.h', '#include <vector>\n', 'cpp'],
  ])('%s holding %j is %s', (path, text, language) => expect(languageIdOf(path, Buffer.from(text))).toBe(language));

  test('the config maps extensions and names, and a change applies to files already indexed', async () => {
    const project = new Project({ 'a.inc': '<?php function f() {}', 'b.blade.php': '', 'c.php': '', Tiltfile: '' });
    const languages = async () => (await project.snapshot()).files.map(({ language }) => language);
    expect(await languages()).toEqual(['text', 'other', 'php', 'php']);
    project.configure('[index.languages]\n".inc" = "php"\n"blade.php" = "html"\nTiltfile = "python"');
    expect(await languages()).toEqual(['python', 'php', 'html', 'php']);
    project.configure('[index.languages]\ninc = "PHP 8"');
    expect(project.run(['index']).stderr).toContain('index.languages maps "inc" to "PHP 8". Use one of: python');
  });
});

test('Markdown is outlined by heading', async () => {
  const text =
    '---\ntitle: x\n---\n# One #\n\n````sh\n```\n# no\n````\n\nTwo\n---\ntext\n<!--\n# no\n-->\n### C#\n\n# Four\n- no\n---\n';
  const expected = ['4-17 heading One', '11-17 heading Two', '17-17 heading C#', '19-21 heading Four'];
  expect(await outlineOf('markdown', text)).toEqual(expected);
  expect(await outlineOf('markdown', text.replaceAll('\n', '\r\n'))).toEqual(expected);
});

describe('a language with no grammar', () => {
  test.each([
    ['package Shop::Cart;\n# sub no\nsub price {\n  1;\n}\nprint 1;', ['1-1 module Shop::Cart', '3-5 function price']],
    ['price <- function(x) {\n  x\n}', ['1-3 function price']],
    ['(defn price-of [x]\n  x)', ['1-2 function price-of']],
    ['class Cart {\n  int price(x) {\n    if (x) {\n    }\n  }\n}', ['1-6 class Cart', '2-5 method Cart.price']],
    ['subroutine price(x)\n  x = 1\nend subroutine', ['1-3 function price']],
    ['type of the thing is not known', []],
  ])('%j', async (code, expected) => expect(await outlineOf('other', code)).toEqual(expected));

  test('has its symbols labelled', async () => {
    const project = new Project({ 'cart.pl': `sub price {\n${'  add(1);\n'.repeat(60)}}\n` });
    expect((await project.call('find_symbols', { pattern: 'price' })).text).toContain('function price (by pattern)');
    expect((await project.call('get_file_skeleton', { path: 'cart.pl' })).text).toContain('by pattern');
  });
});

test.each([
  [
    'c',
    '#ifdef A\nint f(int a) {\n#else\nint f(long a) {\n#endif\n}\nint g() {}',
    ['2-6 function f', '7-7 function g'],
  ],
  ['c', '#if A\nint f() {}\n#else\nint f() {}\n#endif', ['2-2 function f', '4-4 function f']],
  ['c', '#if 0\nint old() {\n#else\nint f() {}\n#endif', ['4-4 function f']],
  ['c', 'struct s {\n  COMMON_FIELDS\n};\nMY_API int f(void);', ['1-3 struct s', '4-4 function f']],
  ['c', 'enum e {\n  E_ONE, /* x */\n  E_TWO\n};', ['1-4 enum e', '2-2 constant e.E_ONE', '3-3 constant e.E_TWO']],
  ['c', 'typedef struct a {\n} a_t;\ntypedef struct b {} b;', ['1-2 type a_t', '1-2 struct a', '3-3 struct b']],
  [
    'cpp',
    'BEGIN_NAMESPACE\nclass MY_API A {\n  MY_INLINE A(int a) : a_(a) {}\n};\nEND_NAMESPACE',
    ['2-4 class A', '3-3 constructor A.A'],
  ],
  ['cpp', 'bool A::operator<(A b) {}\nA::~A() {}', ['1-1 method A.operator<', '2-2 method A.~A']],
  ['rust', 'impl A {\n  cfg_net! {\n    fn m() {}\n  }\n}', ['1-5 extension impl A', '3-3 method A.m']],
  ['swift', 'struct A {\n#if os(iOS)\nfunc m() { f(#file) }\n#endif\n}', ['1-5 struct A', '3-3 method A.m']],
  ['kotlin', 'class A(b: I) : I by b {\n  fun m() = x { a eq b }\n}', ['1-3 class A', '2-2 method A.m']],
  ['elixir', 'def f(0), do: 0\ndef f(n), do: n\ndef g, do: 1', ['1-2 function f', '3-3 function g']],
  ['cpp', 'template <> struct A<B<C>::d,\n E<F>> {};', ['1-2 struct A']],
  ['javascript', 'function f() {\n  return function g() {};\n}', ['1-3 function f', '2-2 function g']],
  ['java', 'class A { int a, b; }', ['1-1 class A', '1-1 field A.a', '1-1 field A.b']],
])('%s %j', async (language, code, expected) => expect(await outlineOf(language, code)).toEqual(expected));

test('a mask keeps every offset and line', () => {
  const pieces = [
    ...'#if A,#else,#endif,#define B \\,\\i a,MY_API,int f(,),{,},;,/*,*/,//,",<script>,</script>,é😀'.split(','),
    ...['cfg_net! { fn', 'a eq b', 'assert!(', '#file', ' ', '\n', '\r\n'],
  ];
  const masks = new Set(LANGUAGES.flatMap(({ mask }) => mask ?? []));
  const breaks = (text: string) => [...text.matchAll(/\n/g)].map(({ index }) => index);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (parts) => {
      const text = `${parts.join('')}\n`;
      for (const mask of masks) expect([mask(text).length, breaks(mask(text))]).toEqual([text.length, breaks(text)]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
