import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LearnedFile } from '../../src/learning/learned.ts';
import { withConnection } from '../../src/storage/database.ts';
import { connect } from '../support/mcp.ts';
import { exposedPaths } from '../support/modes.ts';
import type { Project } from '../support/project.ts';
import { hook, LearningProject, learned, moveOn, python, thresholds } from './support.ts';

const GO = Array.from({ length: 120 }, (_, n) => `func F${n}(a int) int {\n\treturn a*${n} + 1\n}\n`).join('\n');
const FILES = { 'a.py': python('alpha'), 'b.py': python('beta'), 'c.go': `package c\n${GO}` };

const modeOf = async (project: Project, path: string, args = {}) =>
  (await project.call('read_source', { path, ...args })).structured.mode;
const fileOf = (project: Project) => new LearnedFile(project.engine.paths);

async function bounce(project: Project, path = 'a.py') {
  await project.call('read_source', { path, mode: 'map' });
  await project.call('read_source', { path, mode: 'full' });
}

test('a full read after a map has the next such file sent whole, in that language only and until a reset', async () => {
  const project = new LearningProject(FILES);
  const { call } = await connect(project);
  const heading = async (path: string, args = {}) => (await call('read_source', { path, ...args })).text.split('\n')[1];
  expect(await heading('a.py')).toContain('map of');
  await call('read_source', { path: 'a.py', mode: 'full' });
  expect(await heading('b.py')).not.toContain('map of');
  expect(await heading('c.go')).toContain('map of');
  expect(await heading('b.py', { max_tokens: 1500 })).toContain('map of');
  expect(await heading('b.py', { mode: 'map' })).toContain('map of');
  expect(project.run(['gain', '--learned']).stdout).toMatch(/read python +\+1 +1 +1 +whole up to 4,000 tokens/);

  const entries = () => JSON.parse(project.run(['gain', '--json']).stdout).total.entries;
  const before = entries();
  expect(project.run(['gain', '--reset']).stderr).toContain('--reset goes with --learned');
  expect(project.run(['gain', '--learned', '--reset']).status).toBe(0);
  expect(entries()).toBe(before);
  await call('read_source', { path: 'b.py', mode: 'full' });
  expect(learned(project).thresholds).toEqual([]);
  expect(await heading('b.py')).toContain('map of');
});

test.each([
  ['a long range', { mode: 'lines:1-200' }, 1],
  ['a few lines', { mode: 'lines:5-7' }, 0],
  ['the same map', {}, 0],
  ['another file', { path: 'b.py', mode: 'full' }, 0],
])('after a map, %s (%o) makes %i bounces', async (_, args, bounces) => {
  const project = new LearningProject(FILES);
  await project.call('read_source', { path: 'a.py' });
  await project.call('read_source', { path: 'a.py', ...args });
  await moveOn(project);
  expect(fileOf(project).read().thresholds['read:python']).toMatchObject({ bounces, step: bounces });
});

test('a full read much later is no bounce', async () => {
  const project = new LearningProject(FILES);
  await project.call('read_source', { path: 'a.py' });
  await moveOn(project);
  await project.call('read_source', { path: 'a.py', mode: 'full' });
  expect(thresholds(project)['read:python']).toMatchObject({ bounces: 0, clean: 1 });
});

test('clean runs take a step back, and both directions have a bound', async () => {
  const project = new LearningProject({ ...FILES, 'small.py': python('small', 42), 'tiny.py': python('tiny', 25) });
  const step = () => fileOf(project).read().thresholds['read:python'].step;
  expect(await modeOf(project, 'small.py')).toBe('full');
  for (let round = 0; round < 4; round++) await bounce(project);
  expect(step()).toBe(2);
  for (let read = 0; read < 15; read++) expect(await modeOf(project, 'b.py')).toBe('full');
  expect(step()).toBe(1);
  for (let read = 0; read < 60; read++) await modeOf(project, 'b.py');
  expect(step()).toBe(-1);
  expect([await modeOf(project, 'small.py'), await modeOf(project, 'tiny.py')]).toEqual(['map', 'full']);
});

test('a generous task view shows more, but one of several pages is the same at every step', async () => {
  const steps = (n: number) => `def step_${n}(order):\n    refund(order)\n${'    order.touch(1, 2, 3)\n'.repeat(n)}`;
  const graded = `def refund(order):\n    pass\n${Array.from({ length: 25 }, (_, n) => steps(n)).join('')}`;
  const files = { ...FILES, 'graded.py': graded, 'large.py': python('gamma', 400) };
  const [project, fresh] = [new LearningProject(files), new LearningProject(files)];
  for (let round = 0; round < 2; round++) await bounce(project);
  const read = (args: object) =>
    Promise.all(
      [project, fresh].map(async (one) => (await one.call('read_source', { mode: 'task', ...args })).structured),
    );
  const [generous, plain] = await read({ path: 'graded.py', query: 'refund' });
  expect(generous.text.length).toBeGreaterThan(plain.text.length);
  const [first, second] = await read({ path: 'large.py', query: 'gamma 7 total', max_tokens: 600 });
  expect(first.next_mode).toMatch(/^task@/);
  expect(first.text).toBe(second.text);
});

describe('through the hooks', () => {
  const edit = (project: Project, path = 'a.py') => ({
    tool_name: 'Edit',
    tool_input: { file_path: project.path(path), old_string: 'x', new_string: 'y' },
  });
  const batch = (call: object, tool_response: string) => ({
    hook_event_name: 'PostToolBatch',
    tool_calls: [{ ...call, tool_response }],
  });
  const NOT_FOUND = '<tool_use_error>String to replace not found in file.\nString: x</tool_use_error>';

  test.each([
    ['old text that is not there', (project) => batch(edit(project), NOT_FOUND), 'full'],
    ['a failed edit', (project) => ({ ...edit(project), hook_event_name: 'PostToolUseFailure' }), 'full'],
    ['an edit that worked', (project) => batch(edit(project), 'The file has been updated.'), 'map'],
    ['a failure in another file', (project) => batch(edit(project, 'c.go'), NOT_FOUND), 'map'],
    ['a failure in no file', (project) => batch(edit(project, 'gone.py'), NOT_FOUND), 'map'],
  ])('%s', async (_, eventIn, next) => {
    const project = new LearningProject(FILES);
    await project.call('read_source', { path: 'a.py' });
    expect(hook(project, eventIn(project))).toBeUndefined();
    expect(await modeOf(project, 'b.py')).toBe(next);
  });

  test("the host's own read of the whole file is a bounce", async () => {
    const project = new LearningProject(FILES);
    const tool_input = { path: 'a.py' };
    const { text } = await project.call('read_source', tool_input);
    const after = { hook_event_name: 'PostToolUse' };
    hook(project, { ...after, tool_name: 'mcp__pith__read_source', tool_input, tool_response: text });
    const tool_response = { file: { content: FILES['a.py'] } };
    hook(project, { ...after, tool_name: 'Read', tool_input: { file_path: project.path('a.py') }, tool_response });
    expect(await modeOf(project, 'b.py')).toBe('full');
  });

  test('setup subscribes to failed edits', () => {
    const project = new LearningProject();
    project.run(['setup', 'claude-code', '--hooks']);
    const { hooks } = JSON.parse(readFileSync(`${project.home}/.claude/settings.json`, 'utf8'));
    expect(hooks).toMatchObject({ PostToolUseFailure: [{ matcher: 'Edit' }], PostToolBatch: [{}] });
  });
});

describe('the state', () => {
  test.each(['enabled', 'thresholds'])('is neither applied nor changed with %s = false', async (setting) => {
    const project = new LearningProject(FILES);
    await bounce(project);
    const before = fileOf(project).read();
    project.configure(`[learning]\n${setting} = false`);
    expect(await modeOf(project, 'b.py')).toBe('map');
    await bounce(project, 'c.go');
    await moveOn(project);
    expect(fileOf(project).read()).toEqual(before);
    expect(project.run(['gain', '--learned']).stdout).toContain('kept, and not applied');
  });

  test('is owner-only, and names no file', async () => {
    const project = new LearningProject(FILES);
    await bounce(project);
    expect(exposedPaths(dirname(fileOf(project).path))).toEqual([]);
    expect(readFileSync(fileOf(project).path, 'utf8')).not.toMatch(/a\.py|alpha/);
  });

  test.each(['', '{"v":1,"thresh', 'null', '{"v":1,"thresholds":{"read:python":null},"placement":{}}'])(
    'starts afresh from the damaged file %j',
    async (text) => {
      const project = new LearningProject(FILES);
      await bounce(project);
      writeFileSync(fileOf(project).path, text);
      expect(await modeOf(project, 'b.py')).toBe('map');
      await bounce(project, 'c.go');
      expect(Object.keys(fileOf(project).read().thresholds)).toEqual(['read:go']);
    },
  );

  test('of a newer Pith is left alone, and fails no call', async () => {
    const project = new LearningProject(FILES);
    await bounce(project);
    const { path } = fileOf(project);
    writeFileSync(path, '{"v":2}');
    await bounce(project, 'b.py');
    expect(readFileSync(path, 'utf8')).toBe('{"v":2}');
    expect(JSON.parse(project.run(['gain', '--json']).stdout).total.entries).toBe(4);
    expect(project.run(['gain', '--learned']).stderr).toContain('newer Pith');
    project.run(['gain', '--learned', '--reset']);
    expect(existsSync(path)).toBe(false);
  });

  test('starts beside a ledger from before there was any', async () => {
    const project = new LearningProject(FILES);
    project.run(['read', 'c.go', '--mode', 'full']);
    withConnection(`${project.pithHome}/data/ledger/totals.db`, (old) =>
      old.exec('DROP TABLE trials; PRAGMA user_version = 1'),
    );
    await bounce(project);
    expect(await modeOf(project, 'b.py')).toBe('full');
    expect(JSON.parse(project.run(['gain', '--json']).stdout).total.entries).toBe(4);
  });

  test('loses no count to processes that write at once', async () => {
    const names = ['one', 'two', 'three', 'four'];
    const project = new LearningProject(Object.fromEntries(names.map((name) => [`${name}.py`, python(name)])));
    for (const name of names) await project.call('read_source', { path: `${name}.py` });
    await Promise.all(names.map((name) => once(project.start(['read', `${name}.py`, '--mode', 'full']), 'exit')));
    expect(thresholds(project)['read:python']).toMatchObject({ bounces: 4, step: 1 });
  });
});
