import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { wakeUpBrief } from '../../src/memory/brief.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { Project } from '../support/project.ts';
import { agent } from './support.ts';

const PAY = 'def charge(card):\n    return card.debit()\n\n\ndef refund(card):\n    return card.credit()\n';
const FILES = { 'pay.py': PAY, 'other.py': 'def refund():\n    pass\n' };

test('a fact shows with its symbol, and is flagged once that code has changed', async () => {
  const project = new Project(FILES);
  const call = agent(project);
  await call('memory_link', { text: 'Must be idempotent.', symbols: ['charge'] });
  const shown = async (query = 'charge') => (await call('search_source', { query })).annotations;

  expect((await call('search_source', { query: 'charge' })).said).toMatch(
    /#1, \d{4}.*pay.py:charge: Must be idempotent/,
  );
  expect(await shown('credit')).toBeUndefined();
  project.write({ 'pay.py': `import os\n${PAY.replace('credit', 'undo')}`.replaceAll('\n', '\r\n') });
  expect(await shown()).toMatchObject([{ id: 1, stale: false }]);
  project.write({ 'pay.py': PAY.replace('debit', 'take') });
  expect(await shown()).toMatchObject([{ id: 1, stale: true }]);
  await call('memory_link', { text: 'Takes a key now.', supersedes: 1 });
  expect(await shown()).toMatchObject([{ id: 2, stale: false }]);
  project.remove('pay.py');
  expect((await call('memory_link')).said).toContain('pay.py:charge [stale: no longer there]');
});

test('a fact shows when its symbol is inspected or read, and not for a namesake', async () => {
  const call = agent(
    new Project({ 'a.py': 'class A:\n    def go(self): pass\n\n\nclass B:\n    def go(self): pass\n' }),
  );
  await call('memory_link', { text: 'Slow.', symbols: ['A.go'] });
  expect((await call('inspect_symbol', { query: 'A.go' })).annotations).toMatchObject([{ symbol: 'A.go' }]);
  expect((await call('read_source', { path: 'a.py' })).annotations).toHaveLength(1);
  expect((await call('inspect_symbol', { query: 'B.go' })).annotations).toBeUndefined();
});

test('facts are grouped, related and superseded, never overwritten', async () => {
  const project = new Project(FILES);
  const call = agent(project);
  await call('memory_link', { text: 'Use Postgres', kind: 'decision', topic: 'storage' });
  await call('memory_link', { text: 'Runs offline', topic: 'goals' });
  await call('memory_link', { text: 'Use SQLite', supersedes: 1, relates_to: [2], relation: 'because' });
  const ids = async (args = {}) => (await call('memory_link', args)).facts.map(({ id }) => id);

  expect((await call('memory_link', { text: 'Use files', supersedes: 1 })).code).toBe('already_superseded');
  expect((await call('memory_link', { text: 'x', relates_to: [99] })).code).toBe('not_found');
  expect((await call('memory_link', { text: 'x', symbols: ['refund'] })).said).toMatch(/ambiguous.*other.py:refund/);
  expect((await call('memory_link', { text: 'x', symbols: ['char'] })).code).toBe('not_found');
  expect((await call('memory_link', { text: 'Runs online', id: 2 })).said).toContain('supersedes=2');
  expect(await ids()).toEqual([2, 3]);
  expect(await ids({ topic: 'storage', history: true })).toEqual([3, 1]);
  expect(await ids({ id: 2 })).toEqual([2, 3]);
  expect((await call('memory_search', { query: 'sqlite postgres' })).facts).toMatchObject([
    { id: 3, kind: 'decision' },
  ]);
  expect((await agent(project, {}, { folder: new Project().root })('memory_link', { id: 2 })).code).toBe('not_found');
});

test('annotations keep to the budget and count what they leave out', async () => {
  const call = agent(new Project(FILES));
  for (let n = 0; n < 30; n++) await call('memory_link', { text: `Fact ${n} of some length.`, symbols: ['charge'] });
  for (const max_tokens of [80, 200, 4000]) {
    const { tokens, hits, annotations, annotations_omitted } = await call('search_source', {
      query: 'charge',
      max_tokens,
    });
    expect(tokens).toBeLessThanOrEqual(max_tokens);
    expect([hits.length, annotations.length + annotations_omitted]).toEqual([1, 30]);
  }
});

test('damaged memory is reported, left alone, and does not stop the code tools', async () => {
  const project = new Project(FILES);
  const call = agent(project);
  await call('search_source', { query: 'charge' });
  writeFileSync(join(project.pithHome, 'data', 'memory.db'), 'not a database, but long enough to be taken for one');
  expect(await call('search_source', { query: 'charge' })).toMatchObject({
    total: 1,
    warnings: ['memory_unavailable'],
  });
  expect((await call('memory_put', { key: 'k', value: 1 })).said).toContain('memory.db');
});

test('checkpoints add up, survive a new connection, and end with their task', async () => {
  const project = new Project();
  await agent(project)('memory_checkpoint', {
    goal: 'Ship refunds',
    next: ['write code', 'write tests'],
    done: 'read',
  });
  await agent(project)('memory_checkpoint', { done: ['write code'], decisions: ['no partial refunds'] });
  await agent(project, { agentId: 'docs' })('memory_checkpoint', { goal: 'Write the manual' });
  const later = agent(project, { connectionId: 'later' });

  expect(
    (await later('memory_checkpoint')).said
      .replace(/\(\d.*\)/, '(DAY)')
      .split('\n')
      .slice(1),
  ).toEqual([
    'Task main (DAY): Ship refunds',
    ' planned next: write tests',
    ' decided: no partial refunds',
    ' done: write code; read',
    'Other open tasks: docs',
  ]);
  await later('memory_checkpoint', { action: 'finish' });
  expect((await later('memory_checkpoint')).said).not.toContain('refunds');
  await later('memory_checkpoint', { goal: 'Something new' });
  expect((await later('memory_checkpoint', { action: 'show' })).items).toEqual([
    { field: 'goal', text: 'Something new' },
  ]);
});

test('the wake-up brief keeps to 300 tokens, and the task leads', async () => {
  const project = new Project();
  const brief = () => wakeUpBrief(statePaths(project.pithHome), { root: project.root, family: project.path('.git') });
  expect(await brief()).toBeUndefined();
  const call = agent(project);
  const many = (what: string) =>
    Array.from({ length: 12 }, (_, n) => `${what} ${n} ${'with many more words '.repeat(9)}`);
  for (const [n, text] of many('fact').entries()) await call('memory_link', { text, topic: `topic ${n % 5}` });
  await call('memory_checkpoint', {
    goal: '目标🙂'.repeat(99),
    next: many('step'),
    done: many('done'),
    blockers: many('block'),
  });

  for (const text of [await brief(), (await call('memory_checkpoint')).said]) {
    expect((await tokenCounter())(text)).toBeLessThanOrEqual(300);
    expect(text).toMatch(/Task main.*目标.*\n planned next: step 0.*\n blocked by: block 0[\s\S]*\nMore: /);
  }
});

test('quoted source brings the facts and markers of the symbol that holds it, not of one that it names', async () => {
  const source =
    'class A:\n    def go(self):\n        return 1\n\n\nclass B:\n    def go(self):\n        return self.inner.go()\n';
  const project = new Project({ 'a.py': source });
  const [ann, bob] = [agent(project, { agentId: 'ann' }), agent(project, { agentId: 'bob' })];
  await ann('memory_link', { text: 'Slow.', symbols: ['A.go'] });
  await ann('agent_bus', { marker: 'claimed', target: 'B.go' });
  const about = async (mode: string) =>
    (await bob('read_source', { path: 'a.py', mode })).annotations?.map(({ symbol }) => symbol);
  expect([await about('lines:3-3'), await about('lines:8-8'), await about('lines:4-6')]).toEqual([
    ['A.go'],
    ['B.go'],
    undefined,
  ]);
});

test("two unnamed sessions with different goals do not replace each other's state", async () => {
  const project = new Project();
  const [first, second] = [agent(project, { connectionId: 'a' }), agent(project, { connectionId: 'b' })];
  const state = async (call) => (await call('memory_checkpoint', { action: 'show' })).items.map(({ text }) => text);
  await first('memory_checkpoint', { goal: 'Refunds', blockers: ['no sandbox'] });
  expect((await second('memory_checkpoint', { goal: 'Docs' })).earlier_task).toBe('agent-a');
  await first('memory_checkpoint', { done: ['read'] });
  await second('memory_checkpoint', { done: ['outline'] });
  await second('memory_checkpoint', { goal: 'The manual' });
  expect(await state(first)).toEqual(['Refunds', 'no sandbox', 'read']);
  expect(await state(second)).toEqual(['The manual', 'outline']);
});
