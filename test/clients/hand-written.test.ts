import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { everything, readHome, writeHome } from './support.ts';

test.each([
  ['env = { KEY = "a, {b}" } # mine', { KEY: 'a, {b}' }],
  ['env = {}', {}],
  ['env = { KEY = "a", "PITH_HOME" = \'/old\' }', { KEY: 'a' }],
  ['env.KEY = "a"', { KEY: 'a' }],
])('Codex’s entry with %s gets PITH_HOME and keeps the rest', (line, others) => {
  const project = new Project();
  writeHome(project, { '.codex/config.toml': `[mcp_servers.pith]\ncommand = "pith"\nargs = ["serve"]\n${line}\n` });
  expect(project.run(['setup', 'codex', '--yes'])).toMatchObject({ status: 0 });
  const text = readHome(project, '.codex/config.toml');
  expect(parse(text)).toMatchObject({ mcp_servers: { pith: { env: { ...others, PITH_HOME: project.pithHome } } } });
  expect(text.includes('# mine')).toBe(line.includes('# mine'));
});

test('a hook of Pith’s that the user wrote is not doubled, and stays theirs', () => {
  const project = new Project();
  const own = (command: string, matcher?: string) => [{ matcher, hooks: [{ type: 'command', command }] }];
  const hooks = {
    SessionStart: own('pith hook claude-code'),
    PreCompact: own('node "/my tools/pith.js" hook claude-code'),
    PostToolUse: own('npx -y pith-context hook claude-code', 'Bash'),
  };
  writeHome(project, { '.claude/settings.json': JSON.stringify({ hooks }, null, 2) });
  const before = everything(project);
  project.run(['setup', 'claude-code', '--hooks', '--yes']);
  const after = JSON.parse(readHome(project, '.claude/settings.json')).hooks;
  expect(after).toMatchObject({
    ...JSON.parse(JSON.stringify(hooks)),
    PostToolUse: [...hooks.PostToolUse, { matcher: expect.stringMatching(/^Read\|(?!.*Bash)/) }],
  });
  expect(after.PostCompact).toHaveLength(1);
  project.run(['uninstall', '--yes']);
  expect(everything(project)).toEqual(before);
});

test('the instruction lines go to the file that Gemini CLI is set to read', () => {
  const project = new Project({ 'AGENTS.md': 'Mine.\n' });
  const settings = (fileName: unknown) => JSON.stringify({ context: { fileName } });
  writeHome(project, { '.gemini/settings.json': settings(['CONTEXT.md', 'AGENTS.md']) });
  const before = everything(project);
  project.run(['setup', 'gemini', '--yes']);
  project.run(['setup', 'gemini', '--project', '--yes']);
  expect(readHome(project, '.gemini/CONTEXT.md')).toContain('pith:begin');
  expect(readFileSync(project.path('AGENTS.md'), 'utf8')).toContain('pith:begin');
  expect(existsSync(project.path('GEMINI.md'))).toBe(false);
  project.run(['uninstall', '--yes']);
  expect(everything(project)).toEqual(before);

  project.write({ '.gemini/settings.json': settings('build.sh') });
  project.run(['setup', 'gemini', '--project', '--yes']);
  expect([existsSync(project.path('build.sh')), existsSync(project.path('GEMINI.md'))]).toEqual([false, true]);
});
