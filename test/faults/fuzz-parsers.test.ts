import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODES, parseMode } from '../../src/context/modes.ts';
import { dataOutline } from '../../src/context/outlines/outline.ts';
import { rulesFor } from '../../src/graph/languages/index.ts';
import { Scope } from '../../src/graph/model/scopes.ts';
import { Sites } from '../../src/graph/model/sites.ts';
import { readExpression, readType } from '../../src/graph/syntax/expressions.ts';
import { readPattern } from '../../src/graph/syntax/patterns.ts';
import { NO_ROWS } from '../../src/languages/rows.ts';
import { signBatch, verifyBatch } from '../../src/ledger/batch.ts';
import { needlesOf, textQuery } from '../../src/remote/zoekt-query.ts';
import { parseQuery } from '../../src/search/query.ts';
import { recognise } from '../../src/shell/recognise.ts';
import { shorten } from '../../src/shell/shorten.ts';
import { PithError } from '../../src/support/error.ts';
import { SourceText } from '../../src/workspace/source-text.ts';
import { Project } from '../support/project.ts';
import { mutated, PATIENCE, runs, textOf, withLedger } from './support.ts';

const QUERY = textOf([
  ...[
    'parse',
    'getName',
    'snake_case',
    'the',
    'Äpfel',
    '示例',
    '😀',
    'İ',
    '__proto__',
    'constructor',
    'a.py',
    'b/c.ts:12',
  ],
  ...[' ', ' ', '\n', '.', '::', '"', "'", '`', '```\n', '(', ')', '\\', '<!--', '-->', ' or ', 'repo:', '$', '[', '^'],
  ...['File "x/y.py", line 3, in run', ' at Box.open (z.js:4:5)'],
]);

/** The syntax of a source with no facts from a parser, so that the scanners read all of it themselves. */
function scan(read: typeof readType, language: string, text: string, end = text.length) {
  const file = { rules: rulesFor(language), source: { text }, scopes: [], scopeStarts: [], landmarks: new Map() };
  const sites = new Sites(file, NO_ROWS);
  Object.assign(file, { top: new Scope(file, 'file', 0, Infinity), sites: () => sites });
  return read(file, [0, end]);
}

test('all that is read from a query stands in it, with weights that can be ranked by', () => {
  const property = fc.property(QUERY, (text) => {
    const { shape, terms, mentions, literals, fileClues } = parseQuery(text);
    expect(Object.values(shape).reduce((sum, share) => sum + share)).toBeCloseTo(1);
    for (const { weight, variants } of terms)
      expect([weight > 0 && weight < 50, variants.length > 0]).toEqual([true, true]);
    const quoted = [
      ...mentions.map(({ name }) => name),
      ...literals,
      ...fileClues.flatMap(({ path }) => path.split('/')),
    ];
    expect(quoted.filter((part) => !text.includes(part))).toEqual([]);
    expect(parseQuery(` ${text}\n`).terms).toEqual(terms);
  });
  fc.assert(property, runs(500));
});

test("a text reaches Zoekt as one atom that matches that text, whatever of Zoekt's syntax it holds", () => {
  const property = fc.property(QUERY, fc.boolean(), (text, isRegex) => {
    const [, quoted] = /^case:yes content:"((?:[^"\\]|\\.)*)"$/s.exec(textQuery(text, isRegex));
    if (!isRegex) expect(text).toMatch(new RegExp(`^${quoted.replace(/\\(.)/gs, '$1')}$`));
    expect(needlesOf(text).filter((needle) => !text.toLowerCase().includes(needle))).toEqual([]);
  });
  fc.assert(property, runs(500));
});

test('a read mode is refused by name, or means what it says', () => {
  const written = textOf(
    [...MODES, 'lines:', 'lines:', ':', '-', '-', '@', '0', '1', '27', '9'.repeat(14), ' ', 'x'],
    5,
  );
  const property = fc.property(written, (text) => {
    let request: ReturnType<typeof parseMode>;
    try {
      request = parseMode(text);
    } catch (error) {
      expect(error).toMatchObject({ code: 'invalid_argument', message: expect.stringMatching(/^mode: /) });
      return;
    }
    const { mode, range = [], skip } = request;
    expect(text.trim().startsWith(mode)).toBe(true);
    expect(new Set([0, Infinity, ...range, skip])).toEqual(
      new Set([0, Infinity, ...(text.match(/\d+/g) ?? []).map(Number)]),
    );
    if (mode === 'lines') expect(range[0] >= 1 && range[1] >= range[0]).toBe(true);
  });
  fc.assert(property, runs(2000));
});

const DATA = {
  'a.json': JSON.stringify({ name: 'x'.repeat(70), list: [{ deep: ['y'.repeat(70)] }, 2], none: null }, null, 1),
  'a.ipynb': JSON.stringify(
    { cells: [{ cell_type: 'code', source: ['def f():\n', '  pass'], outputs: [{ ename: 'E' }] }] },
    null,
    1,
  ),
  'package-lock.json': JSON.stringify(
    { packages: { 'node_modules/a': { version: '1.0' } }, list: [{ name: 'b', version: '2' }] },
    null,
    1,
  ),
  'Cargo.lock': '[[package]]\nname = "a"\nversion = "1.0"\n\n[[package]]\nname = "b"\nversion = "2.0"\n',
  'a.yml': 'a:\n  - b: |\n      text\n  - "c": 1\nd:\n- e\n',
  'a.toml': 'top = 1\n[a]\nb = 2\n[[c.d]]\ne = "f"\n',
  'a.rst': 'One\n===\n\ntext\n\nTwo\n---\n\nmore\n',
  'a.csv': 'a,b\n'.repeat(9),
  'a.log': '1 started\n2 error: failed\n3 started\n',
};

test('the outline of garbled data points inside the file, and invents nothing', PATIENCE, () => {
  const files = fc.constantFrom(...Object.keys(DATA)).chain((path) => fc.tuple(fc.constant(path), mutated(DATA[path])));
  const property = fc.property(files, ([path, text]) => {
    const source = new SourceText(text);
    for (const row of dataOutline(path, source, [])) {
      const [first, last = first] = row.label.match(/\d+/g)?.map(Number) ?? [];
      if (first !== undefined) expect(first >= 1 && first <= last && last <= source.lineCount).toBe(true);
      expect(row.text).not.toMatch(/undefined|NaN|\[object/);
    }
  });
  fc.assert(property, runs(1500));
});

const CODE = textOf([
  ...[
    'a',
    'List',
    'new ',
    'await ',
    ' as ',
    ' if ',
    ' else ',
    'map[',
    'typeof ',
    '1.5f',
    '"s"',
    "'",
    '"',
    '`',
    '\\',
    '/',
  ],
  ...[
    '(',
    ')',
    '[',
    ']',
    '{',
    '}',
    '<',
    '>',
    ',',
    '.',
    '?.',
    '?',
    ':',
    '::',
    '->',
    '|',
    '&',
    '*',
    '!',
    '=',
    '...',
    ' ',
    '/*',
  ],
]);

test('the scanners give only names that stand where they say, inside their span', () => {
  const language = fc.constantFrom('python', 'typescript', 'java', 'csharp', 'go', 'rust', 'ruby', 'php');
  const property = fc.property(fc.constantFrom(readExpression, readType), language, CODE, (read, id, text) => {
    const visit = (node) => {
      if (node?.kind === 'name') expect(text.slice(node.at, node.at + node.name.length)).toBe(node.name);
      if (node?.kind === 'member') expect(text).toContain(node.name);
      if (typeof node !== 'object' || !node) return;
      for (const [key, child] of Object.entries(node)) if (key !== 'scope' && key !== 'file') visit(child);
    };
    visit(scan(read, id, `${text} beyond.reach`, text.length));
    for (const { name } of readPattern(text)) expect(text).toContain(name);
  });
  fc.assert(property, runs(2000));
});

test(
  'a garbled ledger still takes entries and adds up, and a garbled batch is refused or says the same',
  PATIENCE,
  () => {
    const project = new Project();
    const event = {
      kind: 'proxy',
      name: 'n',
      repo: 'r',
      model: 'm',
      sent: 3,
      usage: { input: 9 },
      tokenizer: 'o200k_base',
      time: 0,
    } as const;
    withLedger(project, (ledger) => {
      for (let n = 0; n < 3; n++) ledger.append(event);
      const batch = join(project.scratch, 'batch');
      const manifest = signBatch(ledger, batch);
      const [lines, signed] = [ledger.file, batch].map((file) => readFileSync(file, 'utf8'));
      const meaning = (text: string) => text.split(/\r?\n/).filter(Boolean).slice(1);
      const ofBatch = fc.property(mutated(signed), (text) => {
        writeFileSync(batch, text);
        let verified: ReturnType<typeof verifyBatch>;
        try {
          verified = verifyBatch(ledger, batch);
        } catch (error) {
          expect(error).toBeInstanceOf(PithError);
          return;
        }
        expect([{ ...verified.manifest, signature: '' }, meaning(text)]).toEqual([
          { ...manifest, signature: '' },
          meaning(signed),
        ]);
      });
      fc.assert(ofBatch, runs(200));
      const ofLedger = fc.property(mutated(lines), (text) => {
        fc.pre(!/"v":(?!1,)/.test(text));
        rmSync(ledger.file);
        ledger.totals();
        writeFileSync(ledger.file, text);
        const [before] = ledger.totals();
        ledger.append(event);
        expect(ledger.totals()[0]).toMatchObject({
          entries: before.entries + 1,
          sent: before.sent + 3,
          input: before.input + 9,
        });
        expect(readFileSync(ledger.file, 'utf8').startsWith(text)).toBe(true);
      });
      fc.assert(ofLedger, runs(200));
    });
  },
);

// Work that grew with the square of these lengths would outlast the test's time limit.
test.each([
  ['a command line', 'a\n', 100_000, (text) => recognise(text).length, 0],
  ['a regular expression for Zoekt', '[', 1e6, (text) => textQuery(text, true).includes(text), true],
  ['an argument', '\\"', 1e6, (text) => scan(readExpression, 'typescript', `f(${text})`).kind, 'invoke'],
  ['a type', '(', 1e6, (text) => scan(readType, 'java', text).kind, expect.any(String)],
  ['a pattern', '[a,', 300_000, (text) => readPattern(text).length < 1000, true],
  ['an output', ' ', 1e6, (text) => shorten({ command: 'pytest', output: `${text}!\n`, exitCode: 1 }), undefined],
  ['a location', '(/a/', 500_000, (text) => shorten({ command: 'pytest', output: text, cwd: '/a' }), undefined],
  [
    'a traceback',
    '    def f():\n',
    200_000,
    (text) => shorten({ command: 'pytest', output: text })?.text.length < 99,
    true,
  ],
  ['a lock file', 'a', 1e6, (text) => dataOutline('a.lock', new SourceText(text), []).length, 0],
])('%s of %j repeated is read in one pass', (_, piece, count, read, expected) => {
  expect(read(piece.repeat(count))).toEqual(expected);
});
