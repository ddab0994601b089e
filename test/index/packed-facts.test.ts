import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packImports, packOutline, unpackImports, unpackOutline } from '../../src/index/packed-facts.ts';
import { Captures, newMatch } from '../../src/languages/captures.ts';
import { SYMBOL_KINDS } from '../../src/languages/facts.ts';
import { packRows, rowsOf } from '../../src/languages/rows.ts';

const SETTINGS = { seed: 11, numRuns: 200 };

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const offset = fc.nat(50_000_000);
const span = fc.tuple(offset, offset).map((ends) => ends.sort((a, b) => a - b));
const text = fc.oneof(fc.constantFrom('', '0', 'cart'), fc.string({ unit: 'binary' }));
const flag = maybe(fc.constant(true));

test('an outline is the same after it was stored', () => {
  const symbol = fc.record({
    name: text,
    qualifiedName: text,
    kind: fc.constantFrom(...SYMBOL_KINDS),
    parent: fc.integer({ min: -1, max: 9 }),
    line: offset,
    endLine: offset,
    span,
    signature: text,
    doc: maybe(span),
    bodyStart: maybe(offset),
    isPrivate: flag,
    isLocal: flag,
    isGuessed: flag,
  });
  const sections = fc.array(fc.record({ line: offset, endLine: offset }));
  const outline = fc.record({ symbols: fc.array(symbol), sections, hasSyntaxErrors: flag });
  fc.assert(
    fc.property(outline, (facts) => void expect(unpackOutline(packOutline(facts))).toEqual(facts)),
    SETTINGS,
  );
});

test('imports are the same after they were stored', () => {
  const fact = { module: text, line: offset, span, variant: text, name: maybe(text), alias: maybe(text) };
  const imports = fc.array(fc.record({ ...fact, isExport: flag }));
  fc.assert(
    fc.property(imports, (facts) => void expect(unpackImports(packImports(facts))).toEqual(facts)),
    SETTINGS,
  );
});

test('rows are the same after they were stored, also with parts before their start', () => {
  const parts = fc.record({ name: maybe(span), type: maybe(span), value: maybe(span), receiver: maybe(span) });
  const kind = fc.constantFrom(['call', ''], ['call', 'component'], ['bind', 'generic'], ['package', '']);
  const match = fc.tuple(kind, span, parts).map(([kind, span, parts]) => ({ ...newMatch(...kind, span), parts }));
  const holds = (matches) => {
    const captures = new Captures(matches);
    for (const role of ['call', 'use', 'bind', 'package']) {
      const rows = captures
        .of(role)
        .map(({ variant, span: [start, end], parts }) => ({ variant, start, end, ...parts }));
      expect(rowsOf(packRows(captures), role)).toEqual(rows);
    }
  };
  fc.assert(fc.property(fc.array(match), holds), SETTINGS);
});
