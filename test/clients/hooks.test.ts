import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { deferEvent, deferredFolder } from '../../src/ledger/deferred.ts';
import { hook, hosted, MAIN } from '../support/host.ts';
import { Project } from '../support/project.ts';
import { bashEvent, PASSING, remember } from './support.ts';

const SOURCE = Array.from({ length: 40 }, (_, n) => `export const value${n} = ${n};\n`).join('');

const read = (project: Project, context: object = MAIN, input: object = { path: 'a.ts' }) =>
  hosted(project, 'read_source', input, { context });

afterEach(() => vi.useRealTimers());

describe('re-reads', () => {
  test('collapse for the context that got the file, and follow its edits', async () => {
    const project = new Project({ 'a.ts': SOURCE });
    expect(await read(project)).toContain('value39');
    expect([await read(project), await read(project)]).toEqual(['unchanged', 'unchanged']);
    project.write({ 'a.ts': SOURCE.replace('= 7;', '= 8;') });
    expect(await read(project)).toMatch(/changes only[\s\S]*value7 = 8/);
    expect(await read(project)).toBe('unchanged');
    expect(await read(project, MAIN, { path: 'a.ts', mode: 'lines:3-4' })).toContain('value2');
    expect(await read(project, MAIN, { path: 'a.ts', known: 'none' })).toContain('value39');
  });

  test.each([
    ['a subagent', { ...MAIN, agent_id: 'helper' }],
    ['another conversation', { ...MAIN, session_id: '../two' }],
    ['a later prompt, which may follow a rewind', { ...MAIN, prompt_id: 'second' }],
    ['an unnamed caller', {}],
  ])('send content to %s', async (_, other) => {
    const project = new Project({ 'a.ts': SOURCE });
    for (const context of [MAIN, {}]) await read(project, context);
    expect(await read(project, other)).toContain('value39');
  });

  test.each(['PreCompact', 'PostCompact', 'SessionStart'])('send content to every agent after %s', async (name) => {
    const project = new Project({ 'a.ts': SOURCE });
    const contexts = [MAIN, { ...MAIN, agent_id: 'helper' }];
    for (const context of contexts) await read(project, context);
    await hook(project, { ...MAIN, hook_event_name: name, cwd: project.root });
    for (const context of contexts) expect(await read(project, context)).toContain('value39');
  });

  test('send content after a pause, even when another file is read first', async () => {
    const project = new Project({ 'a.ts': SOURCE, 'b.ts': '' });
    await read(project);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 6 * 60_000 });
    await read(project, MAIN, { path: 'b.ts' });
    expect(await read(project)).toContain('value39');
  });

  test('take no version that the agent supplies for proof', async () => {
    const project = new Project({ 'a.ts': SOURCE });
    const known = (await project.call('read_source', { path: 'a.ts' })).structured.version;
    expect(await read(project, MAIN, { path: 'a.ts', known })).toBe('unchanged');
    expect(await read(project)).toContain('value39');
  });

  test("leave the host's own Read alone, and count it against an earlier cut", async () => {
    const content = Array.from(
      { length: 300 },
      (_, n) => `function f${n}() {\n  return ${n} + 1 + 2 + 3 + 4;\n}\n`,
    ).join('');
    const project = new Project({ 'a.ts': content });
    const saved = () => JSON.parse(project.run(['gain', '--json']).stdout).total.saved;
    await read(project, MAIN, { path: 'a.ts', mode: 'signatures' });
    const before = saved();
    const event = { ...MAIN, tool_name: 'Read', tool_input: { file_path: project.path('a.ts') } };
    for (const hook_event_name of ['PreToolUse', 'PostToolUse'])
      expect(await hook(project, { ...event, hook_event_name, tool_response: { file: { content } } })).toBeUndefined();
    expect(saved()).toBeLessThan(before - 1000);
    expect(readFileSync(project.path('a.ts'), 'utf8')).toBe(content);
  });
});

describe('shell output', () => {
  test.each(['pytest -v', 'uv run pytest -v', '.venv/bin/pytest -v'])(
    'of %s is shortened in its shape',
    async (command) => {
      expect(await hook(new Project(), bashEvent(command))).toEqual({
        hookEventName: 'PostToolUse',
        updatedToolOutput: {
          stdout: expect.stringMatching(/passed.*\n\[\d+ lines cut: pith expand sh:/),
          stderr: '',
          interrupted: false,
          isImage: false,
        },
      });
    },
  );

  test('that the host has cut is shortened from the whole', async () => {
    const project = new Project({ saved: PASSING.output });
    const cut = { stdout: PASSING.output.slice(0, 500), persistedOutputPath: project.path('saved') };
    const { updatedToolOutput } = await hook(project, bashEvent('pytest -v', cut));
    expect(updatedToolOutput.stdout).toContain('passed');
    expect(updatedToolOutput).not.toHaveProperty('persistedOutputPath');
  });

  test.each([
    ['a pipe', bashEvent('pytest -v | cat')],
    ['data', bashEvent('cat log')],
    ['an interrupted run', bashEvent('pytest -v', { interrupted: true })],
    ['a background run', bashEvent('pytest -v', { backgroundTaskId: 'b1' })],
    ['a command that is yet to run', { ...bashEvent('git push --force'), hook_event_name: 'PreToolUse' }],
  ])('of %s gets no answer', async (_, event) => {
    expect(await hook(new Project(), event)).toBeUndefined();
  });

  test('of an unknown program passes, and is counted for the doctor', async () => {
    const project = new Project();
    expect(await hook(project, bashEvent('./just-built --go'))).toBeUndefined();
    expect((await project.call('diagnose', { response_mode: 'full' })).text).toContain('just-built ×1');
  });
});

describe('the command', () => {
  test.each([
    ['claude-code', { hook_event_name: 'SessionStart', source: 'compact' }, 'hookSpecificOutput.additionalContext'],
    ['codex', { hook_event_name: 'SessionStart' }, 'hookSpecificOutput.additionalContext'],
    ['gemini-cli', { hook_event_name: 'SessionStart' }, 'hookSpecificOutput.additionalContext'],
    ['cursor', { hook_event_name: 'sessionStart' }, 'additional_context'],
  ])('gives %s the wake-up brief', async (host, event, field) => {
    const project = new Project();
    const folder = host === 'cursor' ? { workspace_roots: [project.root] } : { cwd: project.root };
    const run = () =>
      project.run(['hook', host], { cwd: project.home, input: `\ufeff${JSON.stringify({ ...event, ...folder })}` });
    expect(run()).toMatchObject({ stdout: '', stderr: '' });
    await remember(project);
    expect(JSON.parse(run().stdout)).toHaveProperty(field, expect.stringContaining('we use sqlite'));
    expect(project.run(['gain']).stdout).toContain('wake-up brief');
  });

  test.each([
    ['no input', 'claude', ''],
    ['broken JSON', 'claude', '{"hook_event'],
    ['another shape', 'claude', JSON.stringify({ ...bashEvent(), tool_input: null })],
    ['an unknown host', 'constructor', JSON.stringify(bashEvent())],
  ])('changes nothing on %s', (_, host, input) => {
    const stderr = expect.stringContaining('[hook_failed]');
    expect(new Project().run(['hook', host], { input })).toMatchObject({ status: 0, stdout: '', stderr });
  });

  test('cuts nothing when the original cannot be kept or the config is broken', () => {
    const project = new Project();
    const run = (env = {}) => project.run(['hook', 'claude'], { env, input: JSON.stringify(bashEvent()) });
    expect(run().stdout).toContain('pith expand');
    writeFileSync(project.path('file'), '');
    expect(run({ PITH_HOME: project.path('file') })).toMatchObject({ status: 0, stdout: '' });
    project.configure('[shell\n');
    expect(run()).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('config.toml') });
  });

  test('opens no database, so none that a server holds can stall it', () => {
    const project = new Project();
    const env = { NODE_OPTIONS: '--no-addons' };
    expect(project.run(['hook', 'claude'], { env, input: JSON.stringify(bashEvent()) }).stdout).toContain(
      'pith expand',
    );
    expect(existsSync(statePaths(project.pithHome).data)).toBe(false);
  });
});

test('what a hook leaves under --home is counted there', async () => {
  const project = new Project();
  const paths = statePaths(project.pithHome);
  for (let n = 1; n < 200; n++) deferEvent(paths, { kind: 'shell', name: 'make', sentText: 'done' });
  const input = JSON.stringify(bashEvent());
  project.run(['hook', 'claude-code', '--home', project.pithHome], { env: { PITH_HOME: '' }, input });
  await expect.poll(() => readdirSync(deferredFolder(paths)), { timeout: 60_000 }).toEqual([]);
  expect(readdirSync(project.home)).toEqual([]);
});
