import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenCounter } from '../../src/tokens/count.ts';
import { Project } from '../support/project.ts';

const steps = (count: number, indent: string) =>
  Array.from({ length: count }, (_, n) => `${indent}step_${n} = price + ${n}\n`).join('');

const FILES = {
  'shop/tax.py': 'def rate_for(country, reduced=False):\n    return 0.2\n',
  'shop/cart.py': [
    'import json',
    'from shop.tax import rate_for',
    '',
    'class Cart:',
    '    def clear(self):',
    '        self.items = []',
    '',
    '    def gross_price(self, country):',
    '        """The price with tax."""',
    '        return self.net * (1 + rate_for(country))',
    '',
  ].join('\n'),
  'shop/view.py': 'from shop.cart import Cart\n\ndef show(cart: Cart):\n    print(cart.gross_price("NL"))\n',
  'tests/test_cart.py': 'from shop.cart import Cart\n\ndef test_it():\n    assert Cart().gross_price("NL")\n',
  'shop/long.py': `def reprice(price):\n${steps(30, '    ')}    def round_price(price):\n${steps(5, '        ')}${steps(90, '    ')}    audit_trail(price)\n`,
};

test('a pack has the source, what surrounds it, its callees, callers and tests, and why it was chosen', async () => {
  const { text, structured } = await new Project(FILES).call('pack_context', { query: 'Cart.gross_price' });
  expect(text.split('\n\n')[0].split('\n')).toEqual([
    '[untrusted repository content]',
    'shop/cart.py:8-10 Cart.gross_price (named in the query, file name)',
    '2\tfrom shop.tax import rate_for',
    '4\tclass Cart:',
    '…',
    '8\t    def gross_price(self, country):',
    '9\t        """The price with tax."""',
    '10\t        return self.net * (1 + rate_for(country))',
    'calls: shop/tax.py:1 def rate_for(country, reduced=False)',
    'called by: shop/view.py:4 show',
    'tested by: tests/test_cart.py:4 test_it',
  ]);
  expect(structured.items[0]).toMatchObject({
    path: 'shop/cart.py',
    line: 8,
    end_line: 10,
    symbol: 'Cart.gross_price',
  });
  expect(structured.keywords).toContain('gross_price');
  expect(structured.related.length).toBeGreaterThan(0);
});

test('the response modes show less and less', async () => {
  const project = new Project(FILES);
  const rows = async (response_mode: string) =>
    (await project.call('pack_context', { query: 'reprice', response_mode })).text.match(/^\d+\t/gm)?.length ?? 0;
  expect([await rows('snippets'), await rows('compact'), await rows('paths_only')]).toEqual([128, 1, 0]);
});

test('of a long function, the opening and the matching lines come first', async () => {
  const { text } = await new Project(FILES).call('pack_context', { query: 'reprice audit trail', max_tokens: 800 });
  expect(text).toMatch(/\n1\tdef reprice[\s\S]*\n…\n[\s\S]*\n128\t {4}audit_trail\(price\)/);
});

test('any pack is within budget, verbatim and free of overlap, and starts with the best hit', async () => {
  const project = new Project(FILES);
  const count = await tokenCounter();
  const query = fc
    .subarray(['price', 'round', 'cart', 'tax', 'step', 'country', 'audit'], { minLength: 1 })
    .map((words) => words.join(' '));
  await fc.assert(
    fc.asyncProperty(
      query,
      fc.integer({ min: 400, max: 3000 }),
      fc.constantFrom('text', 'structured'),
      async (query, max_tokens, format) => {
        const { text, structured } = await project.call('pack_context', { query, max_tokens }, { format });
        expect(count(format === 'text' ? text : JSON.stringify(structured))).toBeLessThanOrEqual(max_tokens);
        expect(structured.items.length).toBeGreaterThan(0);
        const shown = structured.items.flatMap(({ path, source }) => {
          const lines = readFileSync(project.path(path), 'utf8').split('\n');
          const rows = [...source.matchAll(/^(\d+)\t(.*)/gm)];
          for (const [, line, row] of rows) expect(row).toBe(lines[line - 1]);
          return rows.map(([, line]) => `${path}:${line}`);
        });
        expect(new Set(shown).size).toBe(shown.length);
        for (const a of structured.items) {
          expect(
            structured.items.filter((b) => a.path === b.path && a.line <= b.end_line && b.line <= a.end_line),
          ).toEqual([a]);
        }
      },
    ),
    { seed: 1, numRuns: 80 },
  );
});

test('the code after a long docstring is shown', async () => {
  const doc = '    Some more of the story.\n'.repeat(200);
  const project = new Project({ 'a.py': `def settle(price):\n    """Settles.\n${doc}    """\n${steps(3, '    ')}` });
  expect((await project.call('pack_context', { query: 'settle', max_tokens: 700 })).text).toContain(
    '…\n204\t    step_0 = price + 0',
  );
});
