import { expect, test, vi } from 'vitest';
import { Project } from '../support/project.ts';

// A repository that is large in fact takes too long to index.
vi.mock('../../src/graph/scale.ts', async (original) => ({ ...(await original()), isLarge: () => true }));

const PADDING = `${`// ${'padding '.repeat(12)}\n`.repeat(2000)}`;

function shop() {
  const far = Array.from({ length: 20 }, (_, at) => [
    `far/Use${at}.java`,
    `package far;\nimport shop.*;\nclass Use${at} { int run() { return shop.Shops.open().total() + "".sum(); } }\n${PADDING}`,
  ]);
  return new Project({
    'shop/Cart.java': `package shop;
public class Cart {
  public int total() { return run(); }
  public int sum() { return 2; }
  public int rarelyCalled() { return 1; }
  private int run() { return 0; }
}`,
    'shop/Shops.java': 'package shop;\npublic class Shops { public static Cart open() { return new Cart(); } }',
    'web/Page.java': `package web;
import shop.Cart;
class Page { int show(Cart cart) { return cart.total() + cart.rarelyCalled() + unknown().run(); } }\n${PADDING}`,
    ...Object.fromEntries(far),
  });
}

test('callers of a common name come from the likeliest files, and the reply says so', async () => {
  const project = shop();
  const callers = async (symbol_id: string, exhaustive = false) =>
    (await project.call('get_impact_slice', { symbol_id, direction: 'callers', exhaustive })).text;
  const sample = await callers('Cart.total');
  expect(sample).toContain('[not_exhaustive] Partial lists and counts: callers (18 more files unread).');
  expect(sample).toContain('Callers (3)');
  expect(sample).toContain('Page.show');

  const whole = await callers('Cart.total', true);
  expect(whole).toContain('Callers (21)');
  expect(whole).not.toContain('not_exhaustive');
  expect(await callers('Cart.total')).toBe(sample);
  expect(await callers('Cart.rarelyCalled')).not.toContain('not_exhaustive');
  expect(await callers('Cart.run')).not.toContain('Page.show');
});

test('finding no caller among the files read is not given as there being none', async () => {
  const project = shop();
  for (const [tool, args] of [
    ['get_impact_slice', { symbol_id: 'Cart.sum' }],
    ['get_symbol_context', { symbol_id: 'Cart.sum' }],
    ['inspect_symbol', { query: 'Cart.sum', view: 'full' }],
  ]) {
    const { text } = await project.call(tool, args);
    expect(text).toContain('the unread ones may call it');
    expect(text).not.toContain('No callers');
  }
});

test('overrides and importers are whole where the index tells which files can hold them', async () => {
  const project = shop();
  project.write({
    'shop/Job.java': 'package shop;\npublic class Job { public int run() { return 0; } }',
    'a/Daily.java': 'package a;\npublic class Daily extends shop.Job {}',
    'b/Nightly.java': 'package b;\npublic class Nightly extends a.Daily { public int run() { return 1; } }',
    'c/Once.java': 'package c;\nclass Once { Object job = new b.Nightly() { public int run() { return 2; } }; }',
  });
  const { structured } = await project.call('get_impact_slice', { symbol_id: 'Job.run' });
  expect(structured.implementations.map(({ path }) => path)).toEqual(['b/Nightly.java', 'c/Once.java']);
  expect(structured.warnings).toEqual([]);
  const { text } = await project.call('get_module_dependents', { path: 'shop/Cart.java' });
  expect(text).toContain('Imported by (21)');
  expect(text).not.toContain('not_exhaustive');
});

test('a text search stops counting, says so, and still pages to every match', async () => {
  const project = shop();
  const search = async (args: object) =>
    (await project.call('search_source', { mode: 'exact', query: 'otal(', limit: 5, ...args })).structured;
  const first = await search({});
  expect(first.warnings).toEqual(['not_exhaustive']);
  expect(await search({ exhaustive: true })).toMatchObject({ total: 22, warnings: [] });
  const paths = [];
  for (let offset = 0; offset !== null; ) {
    const page = await search({ offset });
    paths.push(...page.hits.map(({ path }) => path));
    offset = page.next_offset;
  }
  expect(new Set(paths).size).toBe(22);

  expect(await search({ mode: 'regex', query: '(?i)RELYcal|nknow' })).toMatchObject({ total: 2 });
  project.write({ 'far/Use3.java': 'class Use3 { int barelyCalled; }' });
  expect(await search({ query: 'relyCal' })).toMatchObject({ total: 3 });
});
