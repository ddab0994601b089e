import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LearnedFile, nothingLearned } from '../../src/learning/learned.ts';
import { countFollowUp, placed } from '../../src/learning/placement.ts';
import type { Project } from '../support/project.ts';
import { LearningProject, learned, moveOn, python } from './support.ts';

const refund = (n: number, lines: number) =>
  `def refund_payment_${n}(order):\n${Array.from({ length: lines }, (_, at) => `    order.step_${at}(${n}, "refund", ${at})\n`).join('')}`;
const shop = (files: number, lines: number) =>
  new LearningProject({
    ...Object.fromEntries(Array.from({ length: files }, (_, n) => [`shop/part${n}.py`, refund(n, lines)])),
    'other.py': python('other'),
  });

const QUERY = 'refund a payment';
const pack = async (project: Project, args = {}) => {
  const { text, structured } = await project.call('pack_context', { query: QUERY, ...args });
  const order = [...text.matchAll(/^(\S+\.py):\d+-\d+ /gm)].map(([, path]) => path);
  return { ...structured, text, order, ranked: structured.items.map(({ path }) => path) };
};
const stateOf = (project: Project) => new LearnedFile(project.engine.paths).read();

test('a read of what a pack left out has the next pack hold more, unless the caller sets the budget', async () => {
  const project = shop(12, 20);
  const first = await pack(project);
  const [{ path }] = first.related;
  await project.call('read_source', { path, mode: 'lines:1-21' });
  const second = await pack(project);
  expect([first.budget.max_tokens, second.budget.max_tokens]).toEqual([
    first.budget.max_tokens,
    first.budget.max_tokens * 1.5,
  ]);
  expect(second.ranked).toContain(path);
  expect(second.budget.used_tokens).toBeLessThanOrEqual(second.budget.max_tokens);
  expect((await pack(project, { max_tokens: 900 })).budget.max_tokens).toBe(900);
  expect((await pack(project, { profile: 'locate' })).budget.max_tokens).toBe(1024);
  project.configure('[server]\nmax_result_tokens = 2100');
  expect((await pack(project)).budget.max_tokens).toBe(2100);
});

test.each([
  ['an inspection of a hit that was left out', ({ related }) => ['inspect_symbol', { query: related[0].symbol }], 1],
  ['the same query with a larger budget', () => ['pack_context', { query: QUERY, max_tokens: 6000 }], 1],
  ['a read of what it showed whole', ({ ranked }) => ['read_source', { path: ranked[0] }], 0],
  ['a read of something else', () => ['read_source', { path: 'other.py' }], 0],
])('after a pack, %s', async (_, nextAfter, bounces) => {
  const project = shop(12, 20);
  const [tool, args] = nextAfter(await pack(project));
  await project.call(tool, args);
  await moveOn(project);
  expect(stateOf(project).thresholds['pack:python']).toMatchObject({ bounces, clean: 1 - bounces });
});

test('the text has the two best items at its ends, and the structured form has them best first', async () => {
  const project = shop(6, 3);
  project.configure('[learning]\nplacement = false');
  const plain = await pack(project);
  expect(plain.order).toEqual(plain.ranked);
  project.configure('[learning]\nenabled = false');
  const { order, ranked } = await pack(project);
  expect(ranked).toEqual(plain.ranked);
  expect(order).toEqual([0, 2, 3, 4, 5, 1].map((rank) => ranked[rank]));
});

test.each([
  ['a position', ({ order }) => order[1], 'second'],
  ['a rank', ({ ranked }) => ranked[1], 'last'],
])('the order learned from an agent that always follows up %s', async (_, choose, runner_up) => {
  const project = shop(6, 3);
  for (let task = 0; task < 40; task++) {
    await project.call('read_source', { path: choose(await pack(project, { query: `${QUERY}${' '.repeat(task)}` })) });
  }
  const { placement } = learned(project);
  expect(placement.runner_up).toBe(runner_up);
  expect(placement.second + placement.last).toBe(40);
});

test('the same state and query give the same pack', async () => {
  const project = shop(6, 3);
  const { text } = await pack(project);
  expect(project.run(['pack', QUERY]).stdout.trimEnd()).toBe(text);
});

test('placing loses no item and keeps the best first', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat()), fc.constantFrom('second', 'last'), (ranked, runnerUp) => {
      const order = placed(ranked, runnerUp);
      expect(order[0]).toBe(ranked[0]);
      expect(order.toSorted()).toEqual(ranked.toSorted());
    }),
    { seed: 1 },
  );
});

test('a settled order moves back only once its whole lead is gone', () => {
  const { placement } = nothingLearned();
  const after = (position, count: number) => {
    for (let turn = 0; turn < count; turn++) countFollowUp(placement, position);
    return placement.runner_up;
  };
  expect([after('second', 29), after('second', 1), after('last', 29), after('last', 1)]).toEqual([
    'last',
    'second',
    'second',
    'last',
  ]);
  after('last', 5000);
  expect(after('second', 400)).toBe('second');
});
