import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenCounter } from '../../src/tokens/count.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

const refund = (n: number) =>
  `def refund_payment_${n}(order):\n${Array.from({ length: 10 + n * 9 }, (_, at) => `    order.step_${n}_${at}(${n * at})\n`).join('')}`;
const FILES = {
  ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`shop/part${n}.py`, refund(n)])),
  'shop/till.py': `from bank.wire import send\n\ndef refund_payment(order):\n    "Refund a payment."\n    send(order.total)\n`,
  'bank/wire.py': 'def send(amount):\n    return queue.put(amount)\n',
};
const QUERY = 'refund a payment';

const rowsOf = ({ items }) =>
  items.flatMap(({ path, source = '' }) => [...source.matchAll(/^\d+\t.*/gm)].map(([row]) => `${path}\t${row}`));

async function allPages(project: Project, args = {}) {
  const pages = [await project.call('pack_context', { query: QUERY, ...args })];
  for (let next = pages[0].structured.next_query; next; next = pages.at(-1).structured.next_query) {
    expect(pages.at(-1).text).toMatch(new RegExp(`next: query=${next}$`));
    pages.push(await project.call('pack_context', { query: next }));
  }
  return pages;
}

test('the pages of a pack show every matching function whole, no line twice, each within the chosen budget', async () => {
  const project = new Project(FILES);
  const countTokens = await tokenCounter();
  const wanted = Object.entries(FILES)
    .filter(([path]) => path.includes('part'))
    .flatMap(([path, text]) =>
      text
        .trimEnd()
        .split('\n')
        .map((line, at) => `${path}\t${at + 1}\t${line}`),
    );
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 250, max: 4000 }), async (max_tokens) => {
      const pages = await allPages(project, { max_tokens });
      const rows = pages.flatMap(({ structured }) => rowsOf(structured));
      expect(pages.length).toBeGreaterThan(1);
      expect(rows).toEqual(expect.arrayContaining(wanted));
      expect(new Set(rows).size).toBe(rows.length);
      for (const { text } of pages) expect(countTokens(text)).toBeLessThanOrEqual(max_tokens);
    }),
    { seed: 12, numRuns: 4 },
  );
});

test('later pages are larger by default, and bring in a callee that holds no word of the query', async () => {
  const [first, ...later] = await allPages(new Project(FILES));
  expect([first, ...later].slice(0, 2).map(({ structured }) => structured.budget.max_tokens)).toEqual([2000, 6000]);
  const callee = 'bank/wire.py\t2\t    return queue.put(amount)';
  expect(rowsOf(first.structured)).not.toContain(callee);
  expect(later.flatMap(({ structured }) => rowsOf(structured))).toContain(callee);
});

test('later pages stay inside the path of the first', async () => {
  const pages = await allPages(new Project(FILES), { path: 'shop' });
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ structured }) => rowsOf(structured)).filter((row) => !row.startsWith('shop/'))).toEqual([]);
});

test('a file that was edited between pages is shown as it is now', async () => {
  const project = new Project(FILES);
  const first = await project.call('pack_context', { query: QUERY });
  expect(first.text).toContain('send(order.total)');
  project.write({ 'shop/till.py': FILES['shop/till.py'].replace('total', 'net') });
  const second = await project.call('pack_context', { query: first.structured.next_query });
  expect(second.text).toContain('5\t    send(order.net)');
});

test('another process turns the page, and what is kept holds no secret from the query', async () => {
  const project = new Project(FILES);
  const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
  const first = await project.call('pack_context', { query: `${QUERY} with ${token}` });
  const { call } = await connect(project);
  expect((await call('pack_context', { query: first.structured.next_query })).text).toMatch(/^\d+\t/m);
  const folder = join(project.engine.paths.state, 'packs');
  const kept = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join();
  expect(kept).toContain(QUERY);
  expect(kept).not.toContain(token);
});

test('a pack that shows everything has no next page, and an unknown page is refused', async () => {
  const project = new Project({ 'till.py': FILES['shop/till.py'] });
  expect((await project.call('pack_context', { query: QUERY })).text).not.toContain('next:');
  const { text } = await project.call('pack_context', { query: 'more:123456789012' });
  expect(text).toMatch(/^\[not_found\].*repeat its query/);
});

test('a file is not skipped because its copy at another path was shown', async () => {
  const pages = await allPages(new Project({ 'a/pay.py': refund(3), 'b/pay.py': refund(3) }), { max_tokens: 700 });
  const rows = pages.flatMap(({ structured }) => rowsOf(structured));
  for (const path of ['a/pay.py', 'b/pay.py']) expect(rows.filter((row) => row.startsWith(path))).toHaveLength(38);
});

test('the line of a class that was shown around its method is not shown again', async () => {
  const fields = Array.from({ length: 30 }, (_, n) => `    field_${n} = Column(${n}, 'name_${n}', size=${n * 99})\n`);
  const till = `class Till:\n    "Open until a payment."\n${fields.join('')}    def refund_payment(self):\n        "Refund a payment."\n`;
  const pages = await allPages(new Project({ 'till.py': till }), { max_tokens: 250 });
  const rows = pages.flatMap(({ structured }) => rowsOf(structured));
  expect(rows.filter((row) => row.endsWith('class Till:'))).toHaveLength(1);
});

test('a page that has room for no source leads to no further page', async () => {
  const wide = `    order.note(${Array.from({ length: 90 }, (_, n) => n * 7).join(', ')})\n`;
  const project = new Project({ 'a.py': `def refund_payment(order):\n${wide.repeat(8)}` });
  const { text } = await project.call('pack_context', { query: QUERY, max_tokens: 250 });
  expect(text).not.toContain('next:');
});

test('a page is not turned in another repository', async () => {
  const [project, other] = [new Project(FILES), new Project(FILES)];
  const query = (await project.call('pack_context', { query: QUERY })).structured.next_query;
  const { text } = await project.call('pack_context', { query }, { folder: other.root });
  expect(text).toMatch(/^\[not_found\].*another repository/);
});
