import { describe, expect, test } from 'vitest';
import { extractorFor } from '../../src/languages/extract.ts';
import { decodeText } from '../../src/support/text.ts';
import { SourceText } from '../../src/workspace/source-text.ts';

async function extract(language: string, text: string) {
  return (await extractorFor(language))(new SourceText(text));
}

async function symbolsOf(language: string, text: string) {
  return (await extract(language, text)).outline.symbols.map(({ kind, qualifiedName }) => `${kind} ${qualifiedName}`);
}

describe('JavaScript', () => {
  test.each([
    ['X.prototype.m = function () {}', ['method X.m']],
    ['X.prototype = { a() {}, b: function () {}, c: 1 }', ['method X.a', 'method X.b']],
    ['Object.assign(X.prototype, { a: () => 1 })', ['method X.a']],
    ["Object.defineProperty(X.prototype, 'size', { get() { return 1 } })", ['property X.size']],
    [
      'Object.defineProperties(X.prototype, { a: { get() {} }, b: { value: function () {} } })',
      ['property X.a', 'property X.b'],
    ],
    ['function X() { const local = 1; this.m = function () {} }', ['function X', 'method X.m']],
    [
      'class A { constructor() { this.m = () => {} } n = () => {}; k = 1 }',
      ['class A', 'constructor A.constructor', 'method A.m', 'method A.n', 'field A.k'],
    ],
    ['exports.m = () => {}; module.exports.n = function () {}', ['function m', 'function n']],
    ['module.exports = { a() {}, b: async () => {} }', ['method a', 'function b']],
    ['module.exports = function make() {}', ['function make']],
    ['res.set =\nres.header = function () {}', ['method res.set', 'method res.header']],
    ['var f = exports.g = function () {}', ['function f', 'function g']],
    ['register({ start() {}, stop: () => {} })', ['method start', 'function stop']],
    ['const utils = { f() {} }; const dep = require("dep")', ['variable utils', 'method utils.f']],
    ['export default () => <a onClick={() => { const x = 1 }} />', ['function default']],
  ])('%s', async (code, expected) => expect(await symbolsOf('javascript', code)).toEqual(expected));
});

test.each([
  [
    'python',
    'LIMIT = 3\nclass A:\n  size = 1\n  def m(self):\n    x = 1\n    def inner(): pass',
    ['variable LIMIT', 'class A', 'field A.size', 'method A.m', 'function inner'],
  ],
  [
    'typescript',
    'namespace N { export interface I { m(): void; f: string } }\ntype T = 1;\nenum E { A }\nabstract class B { abstract m(): void }',
    ['module N', 'interface N.I', 'method N.I.m', 'field N.I.f', 'type T', 'enum E', 'class B', 'method B.m'],
  ],
  ['tsx', 'export const App = <T,>(p: T) => <div />;', ['function App']],
  [
    'java',
    'package p; class A { int f; A() {} static class B { void m() {} } enum E { X } }',
    ['class A', 'field A.f', 'constructor A.A', 'class A.B', 'method A.B.m', 'enum A.E', 'constant A.E.X'],
  ],
  [
    'csharp',
    'namespace N { class A { int P { get; set; } int Q => 1; void M() {} } interface I { void M(); } }',
    ['class A', 'property A.P', 'property A.Q', 'method A.M', 'interface I', 'method I.M'],
  ],
  [
    'go',
    'package p\ntype S[T any] struct { f int }\nfunc (s *S[T]) M() { var x int }\ntype I interface { N() }\nconst C = 1',
    ['struct S', 'field S.f', 'method S.M', 'interface I', 'method I.N', 'constant C'],
  ],
  ['html', '<main id="app"><p id="note">hi</p></main>', ['element app', 'element note']],
  [
    'css',
    '.card > a { --gap: 1px; color: red }\n@keyframes spin { to { top: 0 } }',
    ['selector .card > a', 'variable --gap', 'selector spin'],
  ],
])('%s symbols', async (language, code, expected) => expect(await symbolsOf(language, code)).toEqual(expected));

test.each([
  ['python', '@cached\ndef f(a,\n      b):  # why\n    """Adds."""\n    return 1\n', 2, 'def f(a, b)', '"""Adds."""'],
  [
    'typescript',
    'let a; // no\n/** Adds. */\nexport const f = (\n  a: number,\n): number => a;',
    3,
    'export const f = (a: number): number',
    '/** Adds. */',
  ],
  [
    'java',
    'class A {\n  /** Adds. */\n  @Override\n  public int f(int a) { }\n}',
    4,
    'public int f(int a)',
    '/** Adds. */',
  ],
  ['csharp', 'class A {\n  /// One.\n  /// Two.\n  [Pure]\n  int f() => 1;\n}', 5, 'int f()', '/// One.\n  /// Two.'],
  ['go', 'package p\n\n// Loose.\n\n// Adds.\nfunc f(a int) error {}', 6, 'func f(a int) error', '// Adds.'],
])('%s line, signature and doc comment', async (language, code, line, signature, doc) => {
  const symbol = (await extract(language, code)).outline.symbols.find(({ name }) => name === 'f');
  expect([symbol.line, symbol.signature, code.slice(...symbol.doc)]).toEqual([line, signature, doc]);
});

const CLEAN = '# note\nx = "a"\n\ndef target():\n    return 1\n';

test.each([
  ['a BOM', Buffer.from(`\ufeff${CLEAN}`)],
  ['CRLF', Buffer.from(CLEAN.replaceAll('\n', '\r\n'))],
  ['emoji', Buffer.from(CLEAN.replace('note', '🎉👩‍👩‍👧').replace('"a"', '"😀"'))],
  ['a syntax error', Buffer.from(CLEAN.replace('"a"', '= 1 1'))],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['Latin-1', Buffer.from(CLEAN.replace('note', 'café'), 'latin1')],
])('lines are true with %s', async (_, bytes) => {
  const { symbols } = (await extract('python', decodeText(bytes))).outline;
  expect(symbols.at(-1)).toMatchObject({ name: 'target', line: 4, endLine: 5, signature: 'def target()' });
});
