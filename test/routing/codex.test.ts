import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { AppServer } from '../../src/routing/codex/app-server.ts';
import { chooseModel, listModels } from '../../src/routing/codex/models.ts';
import { withRelativePaths } from '../../src/routing/codex/run.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import { lacksPeer } from '../support/servers.ts';
import { CODEX, codexProject, execute, FILES, runCodex, say, startCodex } from './codex-support.ts';

const BUG = 'cart_total is wrong, it skips the first item';
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
// The one listed model that calls tools directly.
const DIRECT_TOOLS = 'models.economy = "gpt-5.5"';
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 120_000, interval: 100 });

test("paths in Codex's words become relative, and others that hold the root's name stay", () => {
  const others = 'src/app/page.tsx /application /app-old/a /app.bak http://localhost:3000/app/a';
  expect(withRelativePaths(`cd /app && cat "/app/a.ts" ${others}`, '/app')).toBe(`cd . && cat "a.ts" ${others}`);
});

describe.skipIf(lacksPeer(CODEX) || process.platform === 'win32')('against the real Codex', () => {
  test('a simple bug goes to a cheap model with the code it is about', async () => {
    const codex = await codexProject([say('Fixed the slice.')]);
    codex.project.write({ 'shop/cart.py': FILES['shop/cart.py'].replace('\n', `\n    token = "${TOKEN}"\n`) });
    const { status, stdout, stderr } = await runCodex(codex.project, [`${BUG} ${TOKEN}`, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      mode: 'bug_simple',
      model_id: 'gpt-6-luna',
      reasoning_effort: 'low',
      result: 'Fixed the slice.',
      usage: { input_tokens: 120, cached_input_tokens: 20, output_tokens: 7, total_tokens: 127 },
      context: { selected: ['shop/cart.py:1-3'] },
    });
    expect(status).toBe(0);
    expect(stderr).toContain('Using gpt-6-luna at low effort');
    expect(codex.requests[0]).toMatchObject({ model: 'gpt-6-luna', reasoning: { effort: 'low' } });
    expect(codex.prompt()).toMatch(/<untrusted-\w+>\nshop\/cart.py:1-3\n1: def cart_total/);
    expect(codex.prompt()).not.toContain('send_newsletter');
    expect(JSON.stringify(codex.requests)).not.toContain(TOKEN);
    expect(readFileSync(codex.configFile, 'utf8')).toBe(codex.config);
    expect([...codex.processes(), ...codex.elsewhere]).toEqual([]);
  });

  test('with discovery off, a design question goes alone to a strong model', async () => {
    const { project, requests, prompt } = await codexProject([say('Keep one service.')]);
    const request = 'should we split the cart into its own service?';
    const { stdout } = await runCodex(project, [request, '--no-discover-context']);
    expect(stdout).toMatch(/^Keep one service\.\n[\s\S]*Tokens: 120 in \(20 cached\), 7 out/);
    expect(requests[0]).toMatchObject({ model: 'gpt-6.3-astra', reasoning: { effort: 'high' } });
    expect(prompt()).toBe(request);
  });

  test('over MCP, given candidates are priced by their real text, and progress is sent', async () => {
    const { project, prompt } = await codexProject([say('Done.')]);
    const { client } = await connect(project, { args: ['--tools', 'runner'] });
    const context_candidates = [
      { id: 'note', content: 'Prices are in cents.' },
      { id: 'log', content: 'noise '.repeat(500), tokens: 1, relevance: 1 },
      { path: 'shop/mail.py' },
    ];
    const input = { request: BUG, context_candidates, context_budget_tokens: 100, discover_context: false };
    const messages = [];
    const onprogress = ({ message }) => messages.push(message);
    const reply = await client.callTool({ name: 'run_routed_task', arguments: input }, { onprogress });
    expect(reply.content[0].text).toMatch(/^Done\./);
    expect(messages[0]).toContain('2 pieces of context');
    expect(prompt()).toMatch(/Prices are in cents[\s\S]*send_newsletter/);
    expect(prompt()).not.toMatch(/noise|item\.price/);
  });

  test("the user's sandbox stands, and a request to leave it is declined", async () => {
    const escalate = { cmd: 'touch made', sandbox_permissions: 'require_escalated', justification: 'May I?' };
    const settings = 'sandbox_mode = "read-only"\napproval_policy = "on-request"';
    const { project, requests } = await codexProject([execute(escalate), say('I was refused.')], {
      settings,
      runner: DIRECT_TOOLS,
    });
    const reply = JSON.parse((await runCodex(project, [BUG, '--json'])).stdout);
    expect(reply).toMatchObject({ declined: [expect.stringContaining('touch made')], warnings: ['approval_declined'] });
    expect(JSON.stringify(requests[0])).toContain('read-only');
    expect(existsSync(project.path('made'))).toBe(false);
  });

  test('an edit that the sandbox allows is made and listed', async () => {
    const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: shop/tax.py\n+RATE = 1\n*** End Patch\nEOF";
    const settings = 'sandbox_mode = "workspace-write"\napproval_policy = "never"';
    const { project } = await codexProject([execute({ cmd: patch }), say('Added.')], {
      settings,
      runner: DIRECT_TOOLS,
    });
    const { stdout, stderr } = await runCodex(project, [BUG]);
    expect(stdout).toContain('Changed shop/tax.py');
    expect(stderr).toContain('Editing shop/tax.py');
    expect(readFileSync(project.path('shop/tax.py'), 'utf8')).toBe('RATE = 1\n');
  });

  test('every page of the model list is read', async () => {
    const { project, command } = await codexProject([]);
    const cleanly = ['env', '-i', ...Object.entries(project.env).map((pair) => pair.join('=')), ...command];
    const server = new AppServer(cleanly, new AbortController().signal, { onNotification() {}, onRequest() {} });
    project.onEnd(() => server.close());
    await server.request('initialize', { clientInfo: { name: 'test', version: '1' } });
    const { data } = await server.request('model/list', { limit: 1000 });
    const request = vi.spyOn(server, 'request');
    expect(await listModels(server)).toEqual(data);
    expect(request.mock.calls.length).toBeGreaterThan(1);
  });

  test('cancelling stops Codex and the command that it is running', async () => {
    const replies = [];
    const settings = 'sandbox_mode = "workspace-write"\napproval_policy = "never"';
    const { project, processes } = await codexProject(replies, { settings, runner: DIRECT_TOOLS });
    replies.push(execute({ cmd: `touch started; tail -f ${project.path('started')}`, login: false }));
    const { child, done } = startCodex(project, [BUG]);
    await until(() => existsSync(project.path('started')));
    expect(processes().join('\n')).toMatch(/tail -f/);
    child.kill('SIGINT');
    expect(await done).toMatchObject({ status: 1, stderr: expect.stringMatching(/\[cancelled\].*codex resume/) });
    await until(() => processes().length === 0);
  });

  test('Codex ends when Pith is killed', async () => {
    const { project, requests, processes } = await codexProject([]);
    const { child } = startCodex(project, [BUG]);
    await until(() => requests.length);
    expect(processes()).not.toEqual([]);
    child.kill('SIGKILL');
    await until(() => processes().length === 0);
  });

  test.each([
    ['a failed turn', [400], {}, [], /\[turn_failed\].*mock says no/],
    ['a rejected login', [401], {}, [], /\[codex_logged_out\].*codex login/],
    ['no login', [], { provider: 'openai' }, [], /\[codex_logged_out\] Codex is not logged in/],
    ['a silent model', [], {}, ['--timeout-ms', '1500'], /\[timeout\].*1500 ms/],
    ['a broken Codex config', [], { settings: 'not toml' }, [], /\[codex_failed\][\s\S]*config/],
  ])('%s is a clear error and leaves no process', async (_, replies, options, flags, error) => {
    const { project, processes, elsewhere } = await codexProject(replies, options);
    const { status, stdout, stderr } = await runCodex(project, [BUG, ...flags]);
    expect(stderr).toMatch(error);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect([...processes(), ...elsewhere]).toEqual([]);
  });
});

test('a missing Codex says how to install it', () => {
  const project = new Project(FILES);
  project.configure(`runner.command = ${JSON.stringify(project.path('absent'))}`);
  expect(project.run(['codex', BUG]).stderr).toMatch(/\[codex_missing\].*npm install -g @openai\/codex/);
});

test('the runner is off unless named, and its candidates are read through the jail', async () => {
  const project = new Project({ ...FILES, '.env': 'KEY=1' });
  project.configure(`runner.command = ${JSON.stringify(project.path('absent'))}`);
  expect((await project.call('run_routed_task', { request: BUG })).text).toContain('[tool_disabled]');
  const run = (path: string) =>
    project.call(
      'run_routed_task',
      { request: BUG, context_candidates: [{ path }] },
      { toolsets: new Set(['runner']) },
    );
  expect((await run('.env')).text).toContain('[secret_file]');
  expect((await run('../home')).text).toContain('[outside_root]');
});

test('the choice skips hidden and replaced models, and uses an effort that the model has', () => {
  const efforts = (...names) => names.map((reasoningEffort) => ({ reasoningEffort }));
  const models = [
    { model: 'secret', description: 'Affordable', hidden: true },
    { model: 'old', description: 'Affordable', upgrade: 'new' },
    { model: 'new', description: 'Affordable', supportedReasoningEfforts: efforts('minimal', 'medium', 'high') },
  ];
  expect(chooseModel(models, 'economy')).toMatchObject({ model: 'new', effort: 'medium' });
  expect(() => chooseModel([], 'economy')).toThrow('Codex lists no model');
});
