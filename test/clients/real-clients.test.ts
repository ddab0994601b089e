import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { codexProject, say } from '../routing/codex-support.ts';
import { fixture } from '../shell/fixtures.ts';
import { Project } from '../support/project.ts';
import { mockServer } from '../support/servers.ts';
import { scriptedModel } from './scripted-model.ts';
import { remember, writeHome } from './support.ts';

// Opt-in, because the clients are a large download. docs/clients.md has the command.
const FOLDER = process.env.PITH_REAL_CLIENTS ?? '';
const PROGRAMS = {
  claude: [join(FOLDER, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`)],
  codex: [process.execPath, join(FOLDER, 'node_modules/.bin/codex')],
  copilot: [process.execPath, join(FOLDER, 'node_modules/.bin/copilot')],
  gemini: [process.execPath, join(FOLDER, 'node_modules/.bin/gemini')],
};
const SOURCE = Array.from({ length: 40 }, (_, n) => `export const value${n} = ${n};\n`).join('');
/** From the wake-up brief, the instruction lines and a tool's description. */
const OPENING_WORDS = ['we use sqlite', 'pith search QUERY', 'Read a file: small ones whole'];
const READ = { name: 'mcp__pith__read_source', input: { path: 'values.ts' } };

/** With nothing in its environment but a scratch home and the system's programs. */
async function client(project: Project, name: keyof typeof PROGRAMS, args: string[], env = {}) {
  const [program, ...first] = PROGRAMS[name];
  const options = { cwd: project.root, env: { HOME: project.home, PATH: '/usr/bin:/bin', ...env }, timeout: 150_000 };
  const running = promisify(execFile)(program, [...first, ...args], options);
  running.child.stdin.end();
  const { stdout, stderr } = await running;
  return stdout + stderr;
}

describe.skipIf(!FOLDER)('the real clients', () => {
  beforeAll(() => {
    const addresses = Object.values(networkInterfaces()).flat();
    expect(
      addresses.filter(({ internal }) => !internal),
      'Run this with loopback only',
    ).toEqual([]);
  });

  describe.each(['user', 'project'])('at %s scope', (scope) => {
    const setUp = (project: Project, name: string) =>
      expect(project.run(['setup', name, '--hooks', '--scope', scope]).status).toBe(0);

    test('Claude Code connects to the server', async () => {
      const project = new Project();
      const projects = { [project.root]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['pith'] } };
      writeHome(project, { '.claude.json': JSON.stringify({ projects }) });
      // In a project the two share one entry.
      for (const name of ['copilot-cli', 'claude-code']) setUp(project, name);
      expect(await client(project, 'claude', ['mcp', 'list'])).toMatch(/^pith: .*Connected/m);
    });

    test('Codex lists the server', async () => {
      const project = new Project();
      writeHome(project, { '.codex/config.toml': `[projects."${project.root}"]\ntrust_level = "trusted"\n` });
      setUp(project, 'codex');
      expect(await client(project, 'codex', ['mcp', 'list'])).toMatch(/^pith .*pith\.js serve .*enabled/m);
    });

    test('Copilot CLI lists the server', async () => {
      const project = new Project();
      writeHome(project, { '.copilot/config.json': JSON.stringify({ trustedFolders: [project.root] }) });
      for (const name of ['claude-code', 'copilot-cli']) setUp(project, name);
      expect(await client(project, 'copilot', ['mcp', 'list'])).toContain('pith (local)');
    });

    test('Gemini CLI connects to the server', async () => {
      const project = new Project();
      writeHome(project, { '.gemini/trustedFolders.json': JSON.stringify({ [project.root]: 'TRUST_FOLDER' }) });
      setUp(project, 'gemini-cli');
      expect(await client(project, 'gemini', ['mcp', 'list'])).toMatch(/pith: .*Connected/);
    });
  });

  test('Codex gives its model the tools, the lines and the brief, and serves the folder that it runs in', async () => {
    const input = 'text(JSON.stringify(await tools.mcp__pith__read_source({ path: "shop/cart.py" })))';
    const script = { type: 'custom_tool_call', call_id: 'call', name: 'exec', input };
    const { project, requests } = await codexProject([script, say('done')]);
    project.run(['setup', 'codex', '--hooks']);
    await remember(project);
    // The flag stands in for the user's review of the one hook that this test has just written.
    await client(project, 'codex', ['exec', '--dangerously-bypass-hook-trust', 'hello']);
    for (const words of OPENING_WORDS) expect(JSON.stringify(requests[0])).toContain(words);
    expect(JSON.stringify(requests[1].input.at(-1))).toContain('def cart_total');
  });

  test('Gemini CLI gives its model the tools, the lines and the brief', async () => {
    const project = new Project();
    const requests = [];
    const { url } = await mockServer(async (request, response) => {
      requests.push(await text(request));
      const candidate = { content: { role: 'model', parts: [{ text: 'done' }] }, finishReason: 'STOP' };
      response.setHeader('content-type', 'text/event-stream');
      response.end(`data: ${JSON.stringify({ candidates: [candidate] })}\n\n`);
    });
    writeHome(project, { '.gemini/trustedFolders.json': JSON.stringify({ [project.root]: 'TRUST_FOLDER' }) });
    writeHome(project, { '.gemini/settings.json': '{ "security": { "auth": { "selectedType": "gemini-api-key" } } }' });
    project.run(['setup', 'gemini-cli', '--hooks']);
    await remember(project);
    const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'not-a-key' };
    // With nobody to ask, Gemini CLI leaves out the tools that the user has not allowed.
    await client(project, 'gemini', ['--allowed-mcp-server-names', 'pith', '-m', 'gemini-2.5-pro', '-p', 'hello'], env);
    for (const words of OPENING_WORDS) expect(requests.join()).toContain(words);
  });

  test('Claude Code reports an edit whose old text is not in the file', async () => {
    const project = new Project({
      'values.ts': SOURCE.replaceAll(/const (\w+) = (\d+);/g, 'function $1() {\n  return [$2, 1, 2, 3];\n}'),
    });
    writeHome(project, { '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Edit', READ.name] } }) });
    project.configure('[learning]\nthresholds = true');
    project.run(['setup', 'claude-code', '--hooks']);
    const edit = { file_path: project.path('values.ts'), old_string: 'return 7;', new_string: 'return 8;' };
    const model = await scriptedModel({
      main: [
        { ...READ, input: { ...READ.input, mode: 'signatures' } },
        { name: 'Edit', input: edit },
      ],
    });
    await client(project, 'claude', ['-p', 'script:main'], {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'not-a-key',
    });
    const { thresholds } = JSON.parse(project.run(['gain', '--learned', '--json']).stdout);
    expect(thresholds).toMatchObject([{ kind: 'read', name: 'typescript', bounces: 1 }]);
  });

  test('Claude Code, led by a scripted model, runs the hooks and keeps its permissions', async () => {
    const passing = fixture('python/pytest-verbose.pass').output;
    const long = `${'tests/test_a.py::test_one PASSED [ 50%]\n'.repeat(3000)}===== 3000 passed in 1.00s =====\n`;
    const project = new Project({ 'values.ts': SOURCE, 'AGENTS.md': 'House rule 7.\n', passing, long });
    project.write({ 'bin/pytest': '#!/bin/sh\ncat "$1"\n' });
    for (const name of ['north', 'south']) {
      const steps = Array.from({ length: 20 }, (_, n) => `    ${name} = ${name}_step_${n}(${name})\n`);
      project.write({ [`${name}.py`]: `def ${name}_total(${name}):\n${steps.join('')}` });
    }
    chmodSync(project.path('bin/pytest'), 0o755);
    const allow = ['Bash(bin/pytest:*)', 'Bash(git status)', 'Edit', 'mcp__pith__read_source'];
    allow.push('mcp__pith__inspect_symbol');
    const permissions = { allow, deny: ['Bash(git push --force:*)'], defaultMode: 'default' };
    writeHome(project, { '.claude/settings.json': JSON.stringify({ permissions }) });
    project.run(['setup', 'claude-code', '--hooks']);
    project.run(['setup', 'claude-code', '--project']);
    await remember(project);
    const bash = (command: string) => ({ name: 'Bash', input: { command } });
    const file_path = project.path('values.ts');
    const model = await scriptedModel({
      main: [
        READ,
        READ,
        { name: 'Read', input: { file_path } },
        { name: 'Edit', input: { file_path, old_string: 'value7 = 7', new_string: 'value7 = 700' } },
        READ,
        bash('bin/pytest passing'),
        bash('bin/pytest long'),
        bash('git push --force'),
        bash('git status'),
        bash('make install'),
        { name: 'Agent', input: { description: 'read', prompt: 'script:helper', run_in_background: false } },
      ],
      helper: [READ],
      later: [READ],
      held: [
        { name: 'mcp__pith__read_source', input: { path: 'north.py' } },
        { name: 'mcp__pith__inspect_symbol', input: { query: 'north_total' } },
        { name: 'Read', input: { file_path: project.path('south.py') } },
        { name: 'mcp__pith__inspect_symbol', input: { query: 'south_total' } },
        { name: 'mcp__pith__pack_context', input: { query: 'south_total' } },
      ],
    });
    const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'not-a-key', ENABLE_TOOL_SEARCH: 'true' };
    await client(project, 'claude', ['-p', 'script:main'], env);

    const opening = model.requests.find(({ tools }) => tools?.length);
    expect(opening.tools.find(({ name }) => name === READ.name)).not.toHaveProperty('defer_loading', true);
    for (const words of [...OPENING_WORDS, 'House rule 7']) expect(JSON.stringify(opening)).toContain(words);
    const [first, again, , , edited, tests, longTests, denied, allowed, asked] = model.results.main;
    expect(first).toContain('value39');
    expect(again).toMatch(/^unchanged/);
    expect(readFileSync(file_path, 'utf8')).toBe(SOURCE.replace('value7 = 7', 'value7 = 700'));
    expect(edited).toMatch(/changes only[\s\S]*value7 = 700/);
    expect(tests).toMatch(/passed[\s\S]*pith expand sh:/);
    expect(longTests).toMatch(/^.{0,20}3000 passed.*\n.*pith expand sh:/);
    expect(denied).toMatch(/denied/);
    expect(allowed).toContain('main');
    expect(asked).toMatch(/approval|permission/);
    expect(model.results.helper[0]).toContain('value39');

    await client(project, 'claude', ['-p', '--continue', '/compact'], env);
    await client(project, 'claude', ['-p', '--continue', 'script:later'], env);
    expect(model.results.later[0]).toContain('value39');

    await client(project, 'claude', ['-p', 'script:held'], env);
    const [read, inspected, , afterRead, unasked] = model.results.held;
    expect(read).toContain('north_step_19');
    expect(inspected).toMatch(/\[1-21 as in read_source reply \d+\]/);
    expect(afterRead).toContain('[1-21 as in your last Read of that file]');
    expect(unasked).toMatch(/approval|permission/);
    // The receipts cost the model nothing.
    expect(JSON.stringify(model.requests)).not.toContain('"held"');
  });
});
