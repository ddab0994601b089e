import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { findOperation } from '../../src/operations/registry.ts';
import { advertisedSchema } from '../../src/operations/schema.ts';
import { classify } from '../../src/routing/classify.ts';
import { Project } from '../support/project.ts';

const call = async (tool: string, args: object, project = new Project()) => (await project.call(tool, args)).structured;

describe('classify_task', () => {
  test('the command gives the mode, its budget and the words that decided it', () => {
    const { stdout } = new Project().run(['classify', 'o login às vezes falha', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      mode: 'bug_complex',
      budget_tokens: 8000,
      reasons: expect.arrayContaining(['comes and goes ("as vezes")']),
    });
  });

  test('repository signals turn a simple bug into a complex one', async () => {
    const request = 'checkout fails';
    const modeWith = async (repository?: object) => (await call('classify_task', { request, repository })).mode;
    expect(await modeWith({ reproducible: true, changed_files: ['a.ts'] })).toBe('bug_simple');
    expect(await modeWith({ reproducible: false })).toBe('bug_complex');
    expect(await modeWith({ services: 4 })).toBe('bug_complex');
    expect(await modeWith({ recent_errors: ['ERROR: deadlock detected'] })).toBe('bug_complex');
  });

  test('case, accents, slips and line endings do not matter', () => {
    expect(classify('\ufeffNÃO FUNCIONA\r\n')).toEqual(classify('nao funciona'));
    expect(classify('it fails intermitently')).toEqual(classify('it fails intermittently'));
  });

  test("a function's name is not read as an order", () => {
    expect(classify('deploy() returns nothing')).toEqual(classify('redesign() returns nothing'));
  });

  test.each(['哪里引用了 moment', 'find everything that imports the logger'])('%s only asks where', (request) => {
    expect(classify(request).mode).toBe('unknown');
  });

  test('the longest request that is allowed gets an answer', () => {
    for (const unit of ['please ', '请', 'a', '<!--', '```', 'not ', ' at x (']) {
      expect(classify(unit.repeat(64_000 / unit.length)).confidence).toBeLessThan(1);
    }
  });

  test('the evaluation passes on its own set and fails on wrong labels', () => {
    const project = new Project({
      'wrong.jsonl': '{"request":"fix it","language":"en","mode":"unknown","tier":"balanced"}\n',
    });
    const evaluate = (...args: string[]) =>
      spawnSync(process.execPath, ['--import', 'tsx', 'bench/routing/eval.ts', ...args], { encoding: 'utf8' });
    expect(evaluate()).toMatchObject({ status: 0, stderr: '' });
    expect(evaluate('--set', project.path('wrong.jsonl'))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('miss:'),
    });
  });
});

describe('recommend_model', () => {
  const models = [
    { id: 'unpriced', tier: 'economy' },
    { id: 'dear', tier: 'economy', input_cost_per_million: 1, output_cost_per_million: 9 },
    { id: 'cheap', tier: 'economy', input_cost_per_million: 2, output_cost_per_million: 2 },
    { id: 'seeing', tier: 'balanced', capabilities: ['vision'] },
    { id: 'strong', tier: 'powerful', capabilities: ['tools'] },
  ];
  const recommend = (args: object) => call('recommend_model', { request: 'fix the typo', models, ...args });

  test('picks the cheapest model of the tier, else a stronger one, else says that it is weaker', async () => {
    expect(await recommend({})).toMatchObject({ model_id: 'cheap', tier: 'economy', reasoning_effort: 'low' });
    expect(await recommend({ required_capabilities: ['vision'] })).toMatchObject({ model_id: 'seeing' });
    const request = 'design the storage architecture';
    expect(await recommend({ request })).toMatchObject({ model_id: 'strong', reasoning_effort: 'high' });
    expect(await recommend({ request, required_capabilities: ['vision'] })).toMatchObject({
      model_id: 'seeing',
      required_tier: 'powerful',
      reason: expect.stringContaining('weaker'),
    });
  });

  test.each([
    [{ models: [] }, 'empty'],
    [{ required_capabilities: ['audio'] }, 'has audio'],
    [{ required_capabilities: ['vision', 'tools'] }, 'all of vision, tools'],
  ])('invents no model for %j', async (args, reason) => {
    expect(await recommend(args)).toMatchObject({
      model_id: null,
      should_switch: false,
      reason: expect.stringContaining(reason),
    });
  });

  test.each([
    [undefined, 'strong', 'automatic', true, false],
    ['enforced', 'strong', 'automatic', true, false],
    ['auto', 'cheap', 'automatic', false, false],
    ['guarded', 'strong', 'confirm', true, true],
    ['manual', 'strong', 'advisory', false, false],
    ['advisory', 'strong', 'advisory', false, false],
  ])('policy %s while on %s', async (policy, selected_model_id, switch_mode, should_switch, requires_confirmation) => {
    expect(await recommend({ policy, selected_model_id })).toMatchObject({
      switch_mode,
      should_switch,
      requires_confirmation,
    });
  });
});

describe('context', () => {
  const idsOf = (items) => items.map(({ id }) => id);

  test('discovered candidates can be planned as they are, or by id alone', async () => {
    const padding = '    step()\n'.repeat(300);
    const project = new Project({
      'invoice.py':
        'class Invoice:\n    """An invoice with tax."""\n\n    def tax(self):\n        return self.net * 0.2\n',
      'long.py': `def run():\n${padding}    apply(invoice, tax)\n${padding}`,
      'mail.py': 'def send():\n    pass\n',
    });
    const { candidates } = await call('discover_context', { request: 'invoice tax is wrong' }, project);
    const bySymbol = Object.fromEntries(candidates.map((candidate) => [candidate.symbol, candidate]));
    expect(Object.keys(bySymbol).sort()).toEqual(['Invoice', 'Invoice.tax', 'run']);
    expect(bySymbol['Invoice.tax']).toMatchObject({ id: 'invoice.py:4-5', depends_on: ['invoice.py:1-2'] });
    expect(bySymbol.run).toMatchObject({ line: 252, end_line: 351 });

    const plan = await call('plan_context', { candidates, budget_tokens: 100 }, project);
    expect(idsOf(plan.selected).sort()).toEqual(['invoice.py:1-2', 'invoice.py:4-5']);
    expect(plan.omitted).toMatchObject([{ symbol: 'run', reason: 'over_budget' }]);
    const byId = await call('plan_context', { candidates: [{ id: 'invoice.py:4-5' }] }, project);
    expect(byId.selected_tokens).toBe(bySymbol['Invoice.tax'].tokens);
  });

  test('a range with one end open has an id of its own, which names it', async () => {
    const project = new Project({ 'a.py': 'a = 1\nb = 2\nc = 3\n' });
    const ranges = [{ end_line: 1 }, { end_line: 2 }, { line: 3 }].map((range) => ({ path: 'a.py', ...range }));
    const plan = await call('plan_context', { candidates: ranges }, project);
    expect(idsOf(plan.selected)).toEqual(['a.py:1-1', 'a.py:1-2', 'a.py:3-']);
    const candidates = idsOf(plan.selected).map((id) => ({ id }));
    expect((await call('plan_context', { candidates }, project)).selected_tokens).toBe(plan.selected_tokens);
  });

  test('a plan beats the greedy choice, and says why each other candidate is out', async () => {
    const candidates = [
      { id: 'big', tokens: 60, relevance: 0.9 },
      { id: 'left', tokens: 45, relevance: 0.6, depends_on: ['types'] },
      { id: 'right', tokens: 45, relevance: 0.6, depends_on: ['types'] },
      { id: 'types', tokens: 10, relevance: 0 },
      { id: 'orphan', tokens: 1, relevance: 1, depends_on: ['absent'] },
      { id: 'noise', tokens: 0, relevance: 0 },
    ];
    const plan = await call('plan_context', { candidates, budget_tokens: 100 });
    expect(idsOf(plan.selected)).toEqual(['left', 'right', 'types']);
    expect(plan.omitted.map(({ reason }) => reason)).toEqual(['missing_dependency', 'over_budget', 'not_relevant']);
    expect(idsOf((await call('plan_context', { candidates, budget_tokens: 100, max_items: 1 })).selected)).toEqual([
      'big',
    ]);
  });

  test('a required candidate goes first, and one that cannot fit is a warning', async () => {
    const candidates = [
      { id: 'better', tokens: 10, relevance: 1 },
      { id: 'needed', tokens: 10, relevance: 0, required: true },
      { id: 'huge', tokens: 99, required: true },
    ];
    const plan = await call('plan_context', { candidates, budget_tokens: 10 });
    expect(plan).toMatchObject({ selected: [{ id: 'needed' }], warnings: ['required_omitted'] });
  });

  test('candidates that make no sense are refused', async () => {
    const errorOf = async (...candidates) => (await call('plan_context', { candidates })).error.message;
    expect(await errorOf({ id: 'a', tokens: 1 }, { id: 'a', tokens: 2 })).toContain('Two candidates');
    expect(await errorOf({ id: 'a' })).toContain('neither content nor a path');
  });
});

test.each(['classify_task', 'plan_context'])("every parameter of %s has a type in Gemini's schemas", (tool) => {
  const untyped = (schema) => [
    ...(typeof schema.type === 'string' ? [] : [schema]),
    ...[schema.items ?? [], Object.values(schema.properties ?? {})].flat().flatMap(untyped),
  ];
  expect(untyped(advertisedSchema(findOperation(tool), { geminiSafe: true }))).toEqual([]);
});
