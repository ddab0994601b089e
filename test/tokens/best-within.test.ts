import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '../../src/support/collections.ts';
import { bestWithin } from '../../src/tokens/fit.ts';

const problems = fc.integer({ min: 1, max: 9 }).chain((count) => {
  const needs = fc.array(fc.nat(count - 1), { maxLength: 2 });
  const choice = fc.record({ cost: fc.nat(30), value: fc.nat(20), needs });
  const choices = fc.array(choice, { minLength: count, maxLength: count });
  return fc.record({ choices, budget: fc.nat(120), maxItems: fc.nat(10) });
});

test('the selection is allowed, and no allowed one is worth more', () => {
  const property = fc.property(problems, ({ choices, budget, maxItems }) => {
    const total = (picked, field) => sum(picked.map((at) => choices[at][field]));
    const isAllowed = (picked) =>
      picked.length <= maxItems &&
      total(picked, 'cost') <= budget &&
      picked.every((at) => choices[at].needs.every((need) => picked.includes(need)));
    const subsets = Array.from({ length: 2 ** choices.length }, (_, bits) =>
      [...choices.keys()].filter((at) => bits & (1 << at)),
    );
    const picked = bestWithin(budget, choices, maxItems);
    expect(isAllowed(picked)).toBe(true);
    expect(total(picked, 'value')).toBe(Math.max(...subsets.filter(isAllowed).map((subset) => total(subset, 'value'))));
  });
  fc.assert(property, { seed: 9, numRuns: 500 });
});

test('thousands of choices still fill the budget', () => {
  const choices = Array.from({ length: 5000 }, (_, at) => ({ cost: 10 + (at % 37), value: 11 + (at % 37) }));
  const cost = sum(bestWithin(20_000, choices).map((at) => choices[at].cost));
  expect(cost).toBeLessThanOrEqual(20_000);
  expect(cost).toBeGreaterThan(19_950);
});
