import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../support/json.ts';
import type { Client, ClientFiles, Place } from './client.ts';
import type { KeyPath } from './formats/format.ts';
import { JSONC } from './formats/json.ts';
import { TOML } from './formats/toml.ts';
import { QUOTING_TOOLS } from './hooks/event.ts';
import { UserFile } from './user-file.ts';

const GEMINI_SCHEMAS = ['--schema-profile', 'gemini_safe'];

const claudeHome = ({ env, home }: Place): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');
const claudeFile = ({ env, home }: Place): string => join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
const codexHome = ({ env, home }: Place): string => env.CODEX_HOME || join(home, '.codex');
const copilotHome = ({ env, home }: Place): string => env.COPILOT_HOME || join(home, '.copilot');
const geminiHome = ({ env, home }: Place): string => join(env.GEMINI_CLI_HOME || home, '.gemini');
/** Copilot CLI reads only the first of these. */
const copilotServers = (root: string): string => firstPresent(root, ['.mcp.json', '.github/mcp.json']);

export const CLIENTS: readonly Client[] = [
  {
    id: 'claude-code',
    title: 'Claude Code',
    aliases: ['claude'],
    program: 'claude',
    traces: (place) => [claudeHome(place), claudeFile(place)],
    user: (place) => ({
      ...under(claudeHome(place), { server: '', instructions: 'CLAUDE.md', hooks: 'settings.json' }),
      server: claudeFile(place),
    }),
    project: (root) => ({
      server: '.mcp.json',
      // Making a CLAUDE.md would stop Claude Code from reading the project's AGENTS.md.
      instructions: firstPresent(root, ['.claude/rules/pith.md', 'CLAUDE.md']),
      // The hooks hold this machine's paths, and would fail at every command on a teammate's.
      hooks: '.claude/settings.local.json',
    }),
    obstacle: (root) =>
      copilotServers(root) === '.mcp.json'
        ? undefined
        : 'A new .mcp.json would hide .github/mcp.json from Copilot CLI. ' +
          'Use --scope user, or first move that file to .mcp.json, which both read',
    bareServers: 'refuse',
    entry: { type: 'stdio', alwaysLoad: true },
    hooks: {
      events: {
        SessionStart: undefined,
        PreToolUse: QUOTING_TOOLS.join('|'),
        PostToolUse: ['Bash', 'Read', ...QUOTING_TOOLS].join('|'),
        PostToolUseFailure: 'Edit',
        PostToolBatch: undefined,
        PreCompact: undefined,
        PostCompact: undefined,
      },
    },
    advice: { project: 'Approve the server when Claude Code asks.' },
  },
  {
    id: 'claude-desktop',
    title: 'Claude Desktop',
    traces: (place) => [applicationData(place, 'Claude')],
    user: (place) => under(applicationData(place, 'Claude'), { server: 'claude_desktop_config.json' }),
    hasNoWorkspace: true,
  },
  {
    id: 'codex',
    title: 'Codex',
    program: 'codex',
    traces: (place) => [codexHome(place)],
    user: (place) =>
      under(codexHome(place), {
        server: 'config.toml',
        instructions: codexRules(codexHome(place)),
        hooks: 'hooks.json',
      }),
    project: (root) => ({ server: '.codex/config.toml', instructions: codexRules(root), hooks: '.codex/hooks.json' }),
    format: TOML,
    serversKey: 'mcp_servers',
    entry: { omit_tools_from: ['deferred'] },
    hooks: { events: { SessionStart: undefined } },
    advice: {
      project: 'Codex reads this once you trust the project.',
      hooks: 'Codex runs a hook once you have trusted it under /hooks.',
    },
  },
  {
    id: 'cursor',
    title: 'Cursor',
    program: 'cursor',
    traces: ({ home }) => [join(home, '.cursor')],
    user: ({ home }) => under(join(home, '.cursor'), { server: 'mcp.json', hooks: 'hooks.json' }),
    project: () => ({
      server: '.cursor/mcp.json',
      instructions: '.cursor/rules/pith.mdc',
      hooks: '.cursor/hooks.json',
    }),
    entry: { type: 'stdio' },
    preamble: '---\nalwaysApply: true\n---\n',
    hooks: { events: { sessionStart: undefined }, isFlat: true },
    advice: { user: "Cursor keeps a user's rules in no file. For the instruction lines, use --scope project." },
  },
  {
    id: 'vscode',
    title: 'VS Code Copilot',
    aliases: ['vscode-copilot', 'code'],
    program: 'code',
    traces: (place) => [vsCodeProfile(place)],
    user: (place) => under(vsCodeProfile(place), { server: 'mcp.json', instructions: 'prompts/pith.instructions.md' }),
    project: () => ({ server: '.vscode/mcp.json', instructions: '.github/instructions/pith.instructions.md' }),
    serversKey: 'servers',
    entry: { type: 'stdio' },
    preamble: "---\napplyTo: '**'\n---\n",
  },
  {
    id: 'copilot-cli',
    title: 'Copilot CLI',
    aliases: ['copilot'],
    traces: (place) => [copilotHome(place)],
    user: (place) => under(copilotHome(place), { server: 'mcp-config.json', instructions: 'copilot-instructions.md' }),
    project: (root) => ({ server: copilotServers(root), instructions: '.github/copilot-instructions.md' }),
    bareServers: 'join',
    // `tools` says which are listed. It approves none.
    entry: { type: 'stdio', tools: ['*'], deferTools: 'never' },
    advice: { project: 'Copilot CLI reads this once you trust the folder.' },
  },
  {
    id: 'gemini-cli',
    title: 'Gemini CLI',
    aliases: ['gemini'],
    program: 'gemini',
    traces: (place) => [join(geminiHome(place), 'settings.json')],
    user: (place) =>
      under(geminiHome(place), {
        server: 'settings.json',
        instructions: geminiRules(geminiHome(place), [geminiHome(place)]),
        hooks: 'settings.json',
      }),
    project: (root, place) => ({
      server: '.gemini/settings.json',
      instructions: geminiRules(root, [join(root, '.gemini'), geminiHome(place)]),
      hooks: '.gemini/settings.json',
    }),
    serveFlags: GEMINI_SCHEMAS,
    hooks: { events: { SessionStart: undefined } },
    advice: { project: 'Gemini CLI reads this once you trust the folder.' },
  },
  {
    id: 'antigravity',
    title: 'Antigravity',
    program: 'antigravity',
    traces: ({ home }) => ['antigravity', 'config/mcp_config.json'].map((name) => join(home, '.gemini', name)),
    user: ({ home }) => under(join(home, '.gemini'), { server: 'config/mcp_config.json', instructions: 'GEMINI.md' }),
    project: () => ({ server: '.agents/mcp_config.json', instructions: 'GEMINI.md' }),
    serveFlags: GEMINI_SCHEMAS,
  },
];

export function under(folder: string, files: ClientFiles): ClientFiles {
  const entries = Object.entries(files).map(([purpose, name]) => [purpose, join(folder, name)]);
  return Object.fromEntries(entries) as ClientFiles;
}

/** Or else the first of all. */
function firstPresent(root: string, names: string[]): string {
  return names.find((name) => existsSync(join(root, name))) ?? names[0];
}

/** Codex reads an override instead of the usual file. */
function codexRules(folder: string): string {
  const override = 'AGENTS.override.md';
  return statSync(join(folder, override), { throwIfNoEntry: false })?.size ? override : 'AGENTS.md';
}

/** `context.fileName`, in the first of these folders' settings that has it, names the files that Gemini CLI reads. */
function geminiRules(folder: string, settingsFolders: string[]): string {
  const usual = 'GEMINI.md';
  const named = settingsFolders
    .map((each) => settingAt(join(each, 'settings.json'), ['context', 'fileName']))
    .find(Boolean);
  // A cloned repository's settings must not aim the lines at a script, or out of the folder.
  const names = [named]
    .flat()
    .filter((name): name is string => typeof name === 'string' && /^(?!.*\.\.)[^\\/].*\.(md|txt)$/i.test(name));
  return names.length === 0 || names.includes(usual) ? usual : firstPresent(folder, names);
}

/** Nothing for a file that is broken: the edit of that file will name the cause. */
function settingAt(file: string, path: KeyPath): unknown {
  try {
    return valueAt(JSONC.parse(new UserFile(file).text ?? ''), ...path);
  } catch {
    return undefined;
  }
}

function applicationData({ platform, env, home }: Place, name: string): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', name);
  if (platform === 'win32') return join(env.APPDATA || join(home, 'AppData', 'Roaming'), name);
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), name);
}

/** A machine that VS Code reaches by Remote-SSH or WSL has only the server's profile. */
function vsCodeProfile(place: Place): string {
  const local = applicationData(place, 'Code');
  const remote = join(place.home, '.vscode-server', 'data');
  return join(!existsSync(local) && existsSync(remote) ? remote : local, 'User');
}
