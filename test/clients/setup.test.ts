import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, test } from 'vitest';
import { TOML } from '../../src/clients/formats/toml.ts';
import { posixLine } from '../../src/clients/launch.ts';
import { clientConfigs } from '../../src/clients/snippets.ts';
import { CLIENTS } from '../../src/clients/table.ts';
import { operationsIn } from '../../src/operations/registry.ts';
import { filesIn } from '../../src/storage/listing.ts';
import { builtFile } from '../../src/support/package.ts';
import { PITH, Project } from '../support/project.ts';
import { bashEvent, everything, PASSING, readHome, writeHome } from './support.ts';

const ALL = CLIENTS.map(({ id }) => id);
const WITH_PROJECTS = ALL.filter((id) => id !== 'claude-desktop');
const OTHER_HOOK = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "other-tool check" }] }';
const LIVED_IN = {
  '.claude.json': '{"numStartups":3,"mcpServers":{"db":{"command":"db"}}}',
  '.claude/settings.json': `\ufeff{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"PostToolUse": [\r\n\t\t\t${OTHER_HOOK} // theirs\r\n\t\t]\r\n\t}\r\n}\r\n`,
  '.claude/CLAUDE.md': '# Règles\r\nno end of line',
  '.codex/config.toml':
    '# mine\nmodel = "x"   # why\nnote = """\n[mcp_servers.pith]\n"""\n\n[mcp_servers.db]\ncommand = "db"',
  '.cursor/mcp.json': '{\n    "mcpServers": { }\n}\n',
  '.cursor/hooks.json': '{ "version": 1, "hooks": {} }',
  '.gemini/settings.json': '{\n  "theme": "dark", /* keep */\n}\n',
  '.copilot/mcp-config.json': '',
  '.bashrc': 'alias ll="ls -l"\n',
};

describe('setup and uninstall', () => {
  test.each([
    ['an empty', {}],
    ['a lived-in', LIVED_IN],
  ])('in %s home, a second setup changes nothing and uninstall restores every byte', (_, files) => {
    const project = new Project({ 'AGENTS.md': '# Rules\n' });
    writeHome(project, files);
    const before = everything(project);
    const setUp = () =>
      [
        [...ALL, 'bash', 'zsh'],
        [...WITH_PROJECTS, '--project'],
      ].map((args) => project.run(['setup', '--hooks', ...args]));
    for (const { status, stderr, stdout } of setUp()) {
      expect([status, stderr]).toEqual([0, '']);
      expect(stdout).toMatch(/^Create .*\n {2}\+/m);
    }
    const after = everything(project);
    expect(JSON.stringify(after)).not.toMatch(/permissions|"allow|autoApprove|"trust/);
    for (const { stdout } of setUp()) expect(stdout).toMatch(/^Already set up/);
    expect(everything(project)).toEqual(after);
    expect(project.run(['uninstall'], { cwd: project.home }).status).toBe(0);
    expect(everything(project)).toEqual(before);
    expect(project.run(['uninstall']).stdout).toBe('Nothing was set up.\n');
  });

  test('finds the installed clients; --print and --dry-run write nothing', () => {
    const project = new Project();
    const env = { PATH: '' };
    expect(project.run(['setup'], { env }).stderr).toContain('No client was found');
    const secret = `ghp_${'a1B2c3'.repeat(6)}`;
    writeHome(project, {
      '.codex/config.toml': '',
      '.cursor/mcp.json': `{"mcpServers":{"gh":{"env":{"T":"${secret}"}}}}`,
    });
    const before = everything(project);
    const printed = project.run(['setup', '--print'], { env }).stdout;
    expect(new Set(printed.match(/^# [\w ]+(?=:)/gm))).toEqual(new Set(['# Codex', '# Cursor']));
    const shown = project.run(['setup', '--dry-run'], { env }).stdout;
    expect(shown).toContain('+[mcp_servers.pith]');
    expect(shown).not.toContain(secret);
    expect(everything(project)).toEqual(before);
    expect(existsSync(project.pithHome)).toBe(false);
  });

  test.each([
    [['emacs'], 'There is no client "emacs"'],
    [['claude-desktop', '--project'], 'no project scope'],
    [['codex', '--project'], 'no project'],
  ])('setup %j in a home directory is refused', (args, cause) => {
    const project = new Project();
    expect(project.run(['setup', ...args], { cwd: project.home })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  test.each([
    ['claude-code', '.claude/settings.json', '{\n"hooks": {,}\n}', 'line 2 is not valid JSON'],
    ['claude-code', '.claude.json', '{"mcpServers": []}', 'mcpServers is not an object'],
    ['claude-code', '.claude/CLAUDE.md', '<!-- pith:begin -->\nmine\n', 'do not pair up'],
    ['claude-code', '.claude/CLAUDE.md', Buffer.from('\ufeffmine', 'utf16le'), 'not saved as UTF-8'],
    ['codex', '.codex/config.toml', 'a = 1\nb = \n', 'line 2 is not valid TOML'],
    ['codex', '.codex/config.toml', 'mcp_servers = { db = { command = "db" } }\n', 'inline'],
    [
      'codex',
      '.codex/config.toml',
      '[mcp_servers.pith]\ncommand = "ssh"\nargs = ["box", "pith", "serve"]\n',
      'already',
    ],
  ])('%s is left alone when %s cannot be edited, and the others go on', (id, name, content, cause) => {
    const project = new Project();
    writeHome(project, { [name]: content });
    const before = everything(project);
    const { status, stderr } = project.run(['setup', id, 'cursor', '--hooks']);
    expect(status).toBe(1);
    expect(stderr).toContain(cause);
    const others = Object.entries(everything(project)).filter(([path]) => !path.includes('.cursor'));
    expect(Object.fromEntries(others)).toEqual(before);
    expect(readHome(project, '.cursor/mcp.json')).toContain('pith.js');
  });

  test('what others add in and around our parts survives setup and uninstall', () => {
    const project = new Project();
    project.run(['setup', 'codex', '--hooks']);
    const table = '# theirs\n[projects.x]\ntrust_level = "trusted"\n';
    const hooks = JSON.parse(readHome(project, '.codex/hooks.json'));
    hooks.hooks.SessionStart[0].hooks.push({ type: 'command', command: 'other' });
    writeHome(project, {
      '.codex/config.toml': readHome(project, '.codex/config.toml').replace('[mcp_servers.pith.env]', `${table}$&`),
      '.codex/AGENTS.md': readHome(project, '.codex/AGENTS.md').replace('- `read_source`', '- Mine.\n$&'),
      '.codex/hooks.json': JSON.stringify(hooks),
    });
    project.run(['setup', 'codex', '--hooks']);
    project.run(['uninstall', 'codex']);
    expect(readHome(project, '.codex/config.toml').trim()).toBe(table.trim());
    expect(readHome(project, '.codex/AGENTS.md')).toBe('- Mine.\n');
    expect(JSON.parse(readHome(project, '.codex/hooks.json'))).toEqual({
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'other' }] }] },
    });
  });

  test("an entry with old paths is renewed, and keeps the user's flags, keys and comments", () => {
    const project = new Project();
    const args = '[\n  "/old/pith.js",\n  "serve", "--tools", "all"\n]';
    const toml = `[mcp_servers.pith]\ncommand = "/old/#/node" # mine\nargs = ${args}\nenv_vars = ["KEY"]\n`;
    writeHome(project, { '.codex/config.toml': toml });
    project.run(['setup', 'codex']);
    const text = readHome(project, '.codex/config.toml');
    expect(text).toMatch(/node" # mine\n/);
    expect(text).not.toContain('/old/');
    expect(TOML.parse(text).mcp_servers.pith).toMatchObject({
      args: [PITH, 'serve', '--tools', 'all'],
      env_vars: ['KEY'],
    });
  });

  test.each([
    ['/usr/local/bin/pith', [], []],
    ['/opt/node/bin/npx', ['--yes', 'pith-context@latest'], []],
    ['node', ['--max-old-space-size=8192', '/old/bin/pith'], ['--max-old-space-size=8192']],
  ])('an entry written by hand for %s is renewed', (command, before, kept) => {
    const project = new Project();
    const pith = { command, args: [...before, 'serve'] };
    writeHome(project, { '.cursor/mcp.json': JSON.stringify({ mcpServers: { pith } }) });
    expect(project.run(['setup', 'cursor']).stderr).toBe('');
    expect(JSON.parse(readHome(project, '.cursor/mcp.json')).mcpServers.pith.args).toEqual([...kept, PITH, 'serve']);
  });

  test("a team's entry with no paths is neither renewed nor removed", () => {
    const shared = '{ "mcpServers": { "pith": { "command": "pith", "args": ["serve"] } } }';
    const project = new Project({ '.mcp.json': shared });
    for (const args of [['setup', 'claude', '--project'], ['uninstall']]) {
      expect(project.run(args).status).toBe(0);
      expect(readFileSync(project.path('.mcp.json'), 'utf8')).toBe(shared);
    }
  });

  test.each([
    ['.github/mcp.json', '{"mcpServers":{"db":{"command":"db"}}}', 'would hide .github/mcp.json'],
    ['.github/mcp.json', '{"db":{"command":"db"}}', 'would hide .github/mcp.json'],
    ['.mcp.json', '{"db":{"command":"db"}}', 'must first be put under "mcpServers"'],
  ])('Copilot CLI still sees the servers of a %s that holds %s', (name, content, cause) => {
    const project = new Project({ [name]: content });
    const before = everything(project);
    expect(project.run(['setup', 'claude', 'copilot', '--project']).stderr).toContain(cause);
    expect(existsSync(project.path('.mcp.json'))).toBe(name === '.mcp.json');
    const config = JSON.parse(readFileSync(project.path(name), 'utf8'));
    expect(Object.keys(config.mcpServers ?? config)).toEqual(['db', 'pith']);
    project.run(['uninstall']);
    expect(everything(project)).toEqual(before);
  });

  test('one pasted CRLF line does not break the block in a shell file', () => {
    const project = new Project();
    writeHome(project, { '.bashrc': 'a=1\n# pasted\r\nb=2\n' });
    project.run(['setup', 'bash']);
    expect(readHome(project, '.bashrc').match(/\r|pith:end/g)).toEqual(['\r', 'pith:end']);
  });

  test('the lines go to the file that Codex reads, under each of its names', () => {
    const project = new Project({ 'AGENTS.override.md': '# Mine\n' });
    linkSync(project.path('AGENTS.override.md'), project.path('twin.md'));
    project.run(['setup', 'codex', '--project']);
    expect(readFileSync(project.path('twin.md'), 'utf8')).toContain('pith:begin');
    expect(existsSync(project.path('AGENTS.md'))).toBe(false);
  });

  test('a rule file that git has given CRLF endings is still deleted', () => {
    const project = new Project();
    const name = '.cursor/rules/pith.mdc';
    project.run(['setup', 'cursor', '--project']);
    project.write({ [name]: readFileSync(project.path(name), 'utf8').replaceAll('\n', '\r\n') });
    project.run(['uninstall']);
    expect(existsSync(project.path('.cursor'))).toBe(false);
  });

  test("a setup from no repository keeps Claude Desktop's", () => {
    const project = new Project();
    const [, file] = /^Create (.*)/.exec(project.run(['setup', 'claude-desktop'], { cwd: project.home }).stdout);
    const folder = () => JSON.parse(readFileSync(file, 'utf8')).mcpServers.pith.env.CLAUDE_PROJECT_DIR;
    expect(folder()).toBe(project.home);
    for (const cwd of [project.root, project.home]) project.run(['setup', 'claude-desktop'], { cwd });
    expect(folder()).toBe(project.root);
  });

  test('the doctor names each file whose paths are gone, and its fix mends them', async () => {
    const gone = { command: '/gone/node', args: [PITH, 'serve'] };
    const project = new Project({ '.cursor/mcp.json': JSON.stringify({ mcpServers: { pith: gone } }) });
    const setUp = (...args: string[]) => project.run(['setup', ...args], { env: { PATH: '' } });
    setUp('codex', 'bash', '--hooks');
    const moved = join(project.scratch, "it's mövéd", 'pith.js');
    const stale = {
      '.codex/config.toml': moved,
      '.codex/hooks.json': JSON.stringify(posixLine([moved])).slice(1, -1),
      '.codex/AGENTS.md': posixLine([moved]),
      '.bashrc': posixLine([moved]),
    };
    for (const [name, path] of Object.entries(stale))
      writeHome(project, { [name]: readHome(project, name).replaceAll(PITH, path) });
    const { text } = await project.call('diagnose');
    for (const name of Object.keys(stale)) expect(text).toContain(`${name} names ${moved}, which does not exist`);
    expect(text).toContain('.cursor/mcp.json names /gone/node');
    expect(text).toContain('fix: pith setup codex; pith setup bash; pith setup cursor --project');
    setUp('codex', 'bash');
    setUp('cursor', '--project');
    expect((await project.call('diagnose')).text).toMatch(/^ok: .*clients/m);
  });

  test.each([[[]], [[{ type: 'command', command: 'other-tool check' }]]])(
    'the doctor names hooks that miss events or tools, and its fix adds them beside %j',
    async (others) => {
      const project = new Project({ 'a.py': 'def greet(): pass\n' });
      project.run(['setup', 'claude', '--hooks']);
      const hooksNow = () => JSON.parse(readHome(project, '.claude/settings.json')).hooks;
      const { PostToolUseFailure, PostToolBatch, ...hooks } = hooksNow();
      hooks.PreToolUse[0].matcher = 'mcp__pith__read_source';
      hooks.PostToolUse[0].matcher = 'Bash|Read|mcp__pith__read_source';
      hooks.PostToolUse[0].hooks.push(...others);
      writeHome(project, { '.claude/settings.json': JSON.stringify({ hooks }) });
      const { text } = await project.call('diagnose');
      expect(text).toContain('hooks, for PreToolUse, PostToolUse, PostToolUseFailure, PostToolBatch.');
      expect(text).toContain('fix: pith setup claude-code --hooks');
      project.run(['setup', 'claude-code', '--hooks']);
      expect((await project.call('diagnose')).text).toMatch(/^ok: .*clients/m);
      const groups = hooksNow().PostToolUse.filter(({ matcher }) => matcher.includes('pack_context'));
      expect(groups.map((group) => group.hooks.length)).toEqual([1]);
      project.run(['uninstall']);
      expect(JSON.stringify(everything(project))).not.toContain('hook claude-code');
    },
  );

  test('deleted hooks stay deleted, and using Pith leaves git clean', () => {
    const project = new Project({ 'a.py': 'def greet(): pass\n' });
    project.commit();
    project.run(['setup', 'claude', '--hooks']);
    writeHome(project, { '.claude/settings.json': '{}' });
    const before = everything(project);
    for (const args of [['index'], ['index'], ['serve'], ['setup', 'claude']]) project.run(args);
    expect(everything(project)).toEqual(before);
    const handle = /sh:\d+/.exec(project.run(['hook', 'claude'], { input: JSON.stringify(bashEvent()) }).stdout)[0];
    expect(project.run(['expand', handle]).status).toBe(0);
    project.run(['uninstall', '--purge']);
    expect(project.run(['expand', handle]).status).toBe(1);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test.each(['uninstall', 'expand'])('%s --purge leaves no copy of an output, and keeps its saving', (command) => {
    const project = new Project();
    project.run(['hook', 'claude'], { input: JSON.stringify(bashEvent()) });
    const copies = () => filesIn(project.pithHome).filter((file) => readFileSync(file).includes('PASSED'));
    expect(copies()).not.toEqual([]);
    project.run([command, '--purge']);
    expect(copies()).toEqual([]);
    expect(JSON.parse(project.run(['gain', '--json']).stdout).total.saved).toBeGreaterThan(0);
  });

  test('uninstall finds every file that a client has been set up in', () => {
    const project = new Project();
    const before = everything(project);
    for (const name of ['work', 'play'])
      project.run(['setup', 'codex'], { env: { CODEX_HOME: join(project.home, name) } });
    expect(readHome(project, 'work/config.toml')).toContain('pith.js');
    project.run(['uninstall']);
    expect(everything(project)).toEqual(before);
  });

  test('links and modes are kept, a shared file serves its last client, and no link leads out of a project', () => {
    const project = new Project({ 'AGENTS.md': '# Rules\n' });
    chmodSync(project.path('AGENTS.md'), 0o664);
    symlinkSync('AGENTS.md', project.path('CLAUDE.md'));
    symlinkSync(join(project.home, '.profile'), project.path('GEMINI.md'));
    const { stderr } = project.run(['setup', 'claude', 'codex', 'gemini', '--project']);
    expect(stderr).toMatch(/Gemini CLI is left as it is.*leads out of the project/);
    expect(existsSync(join(project.home, '.profile'))).toBe(false);
    expect(lstatSync(project.path('CLAUDE.md')).isSymbolicLink()).toBe(true);
    expect(statSync(project.path('AGENTS.md')).mode & 0o777).toBe(0o664);
    project.run(['uninstall', 'codex']);
    expect(readFileSync(project.path('AGENTS.md'), 'utf8').match(/pith:begin/g)).toHaveLength(1);
    project.run(['uninstall', 'claude']);
    expect(readFileSync(project.path('AGENTS.md'), 'utf8')).toBe('# Rules\n');
  });

  test("Claude Desktop's entry serves the registered repository from anywhere, with no environment", async () => {
    const project = new Project({ 'a.py': 'def greet(): pass\n' });
    const [, file] = /^Create (.*)/.exec(project.run(['setup', 'claude-desktop']).stdout);
    const entry = JSON.parse(readFileSync(file, 'utf8')).mcpServers.pith;
    const cwd = join(project.scratch, 'application');
    mkdirSync(cwd);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ ...entry, cwd, env: { ...entry.env, HOME: project.home, PATH: '' } }),
    );
    project.onEnd(() => client.close());
    const reply = await client.callTool({ name: 'read_source', arguments: { path: 'a.py' } });
    expect(reply.content[0].text).toContain('def greet');
    const registered = () => project.run(['repos'], { cwd: project.home }).stdout;
    expect(registered()).toContain('project');
    expect(project.run(['uninstall']).stdout).toContain('Unregister project');
    expect(registered()).not.toMatch(/^project/m);
  });

  test('a hook command works from a folder with quotes and spaces in its name', () => {
    const project = new Project();
    const dist = join(project.scratch, "it's $a b", 'dist');
    cpSync(builtFile(), dist, { recursive: true, filter: (path) => !path.endsWith('.wasm') });
    symlinkSync(builtFile('../node_modules'), join(dist, '../node_modules'));
    const run = (...args: string[]) =>
      spawnSync(process.execPath, [join(dist, 'pith.js'), ...args], { env: project.env, cwd: project.root });
    run('setup', 'claude', '--hooks');
    const [{ command }] = JSON.parse(readHome(project, '.claude/settings.json')).hooks.PostToolUse[0].hooks;
    const { stdout } = spawnSync('/bin/sh', ['-c', command], {
      env: { HOME: project.home },
      input: JSON.stringify(bashEvent()),
    });
    expect(project.run(['expand', /sh:\d+/.exec(`${stdout}`)[0]]).stdout).toBe(PASSING.output);
    run('uninstall');
    expect(everything(project)).not.toHaveProperty(['home/.claude']);
  });
});

test('the copy-ready config names every core tool with its command, and fits each platform', () => {
  const place = { home: '/home/u', env: {}, platform: 'darwin' } as const;
  const configs = clientConfigs({ hooks: true }, place);
  expect(configs.map(({ id }) => id)).toEqual(ALL);
  const [desktop] = configs.find(({ id }) => id === 'claude-desktop').snippets;
  expect(desktop.file).toBe('/home/u/Library/Application Support/Claude/claude_desktop_config.json');
  const { text } = configs[0].snippets.find(({ purposes }) => purposes.includes('instructions'));
  for (const { name, command } of operationsIn(new Set(['core'])))
    expect(text).toContain(`\`${name}\` (\`pith ${command}`);
});

const isMissing = (program: string) => spawnSync(program, ['--version']).status !== 0;

test.for(['bash', 'zsh'])('setup %s shortens what reaches the terminal, and nothing else', (shell, { skip }) => {
  // The terminal comes from util-linux's `script`.
  skip(!process.env.CI && (isMissing('script') || isMissing(shell)));
  const project = new Project({
    output: PASSING.output,
    'bin/pytest': '#!/bin/sh\nprintf "%s\\n" "$@" > args; cat output\n',
    'bin/mypy': '#!/bin/sh\nexit 3\n',
    session: `pytest -v 'a b' "it's" '$(x)' ''; cp args seen; pytest | cat > piped; pytest > saved; mypy; echo "status $?"; make`,
  });
  for (const name of ['pytest', 'mypy']) chmodSync(project.path(`bin/${name}`), 0o755);
  writeHome(project, { [`.${shell}rc`]: 'make() { echo own function; }\nalias pytest="pytest -q"\n' });
  project.run(['setup', 'shell'], { env: { SHELL: `/bin/${shell}` } });
  const env = { ...project.env, PATH: `${project.path('bin')}:${project.env.PATH}` };
  const { stdout } = spawnSync('script', ['-qec', `${shell} -ic '. ./session'`, '/dev/null'], {
    cwd: project.root,
    env,
  });
  expect(`${stdout}`).toMatch(/pith expand sh:[\s\S]*status 3\s+own function/);
  expect(`${stdout}`).not.toContain('PASSED');
  expect(readFileSync(project.path('seen'), 'utf8')).toBe("-q\n-v\na b\nit's\n$(x)\n\n");
  for (const name of ['piped', 'saved']) expect(readFileSync(project.path(name), 'utf8')).toBe(PASSING.output);
});
