import type { Command } from 'commander';

/** Adds a command's arguments, options and action. */
export type DefineCommand = (command: Command) => void;

export interface CommandEntry {
  name: string;
  summary: string;
  load(): Promise<DefineCommand>;
}

/** The commands beyond the tools' twins. One with a twin's name replaces it. */
export const COMMANDS: readonly CommandEntry[] = [
  {
    name: 'setup',
    summary: 'Add Pith to your agent clients, or to your shell.',
    load: async () => (await import('./commands/setup.ts')).setup,
  },
  {
    name: 'uninstall',
    summary: 'Undo pith setup.',
    load: async () => (await import('./commands/setup.ts')).uninstall,
  },
  {
    name: 'hook',
    summary: 'Answer an event from the hooks of an agent host.',
    load: async () => (await import('./commands/setup.ts')).hook,
  },
  {
    name: 'serve',
    summary: 'Serve the tools over MCP.',
    load: async () => (await import('./commands/serve.ts')).serve,
  },
  {
    name: 'proxy',
    summary: 'Run the model API proxy, or show the usage that it recorded.',
    load: async () => (await import('./commands/proxy.ts')).proxy,
  },
  {
    name: 'servers',
    summary: 'List the running servers.',
    load: async () => (await import('./commands/servers.ts')).servers,
  },
  {
    name: 'token',
    summary: 'Print the bearer token of the HTTP server.',
    load: async () => (await import('./commands/servers.ts')).token,
  },
  {
    name: 'index',
    summary: 'Build or refresh the index.',
    load: async () => (await import('./commands/index.ts')).index,
  },
  {
    name: 'graph',
    summary: 'Export the call graph.',
    load: async () => (await import('./commands/graph.ts')).graph,
  },
  {
    name: 'call',
    summary: 'Run any tool with JSON arguments.',
    load: async () => (await import('./commands/call.ts')).call,
  },
  {
    name: 'expand',
    summary: 'Print the original of an output that pith -c "COMMAND" or a hook has shortened.',
    load: async () => (await import('./commands/expand.ts')).expand,
  },
  {
    name: 'codex',
    summary: 'Run a request in Codex, with the model, effort and context that suit it.',
    load: async () => (await import('./commands/codex.ts')).codex,
  },
  {
    name: 'gain',
    summary: 'Show the tokens saved, by day, tool and repository.',
    load: async () => (await import('./commands/ledger.ts')).gain,
  },
  {
    name: 'watch',
    summary: 'Show calls as they happen.',
    load: async () => (await import('./commands/watch.ts')).watch,
  },
  {
    name: 'dashboard',
    summary: 'Serve the web page for savings, repositories, memory, agents and settings.',
    load: async () => (await import('./commands/dashboard.ts')).dashboard,
  },
  {
    name: 'savings',
    summary: 'Sign the ledger, or verify a signed batch.',
    load: async () => (await import('./commands/ledger.ts')).savings,
  },
  {
    name: 'register',
    summary: 'Give a repository an id.',
    load: async () => (await import('./commands/registry.ts')).register,
  },
  {
    name: 'update',
    summary: 'Point an id at another folder.',
    load: async () => (await import('./commands/registry.ts')).update,
  },
  {
    name: 'unregister',
    summary: 'Forget an id.',
    load: async () => (await import('./commands/registry.ts')).unregister,
  },
  {
    name: 'harden',
    summary: 'Make stored state owner-only, or report what is not.',
    load: async () => (await import('./commands/harden.ts')).harden,
  },
  {
    name: 'memory',
    summary: 'List, search, delete, export and import what agents have stored.',
    load: async () => (await import('./commands/memory.ts')).memory,
  },
  {
    name: 'agents',
    summary: 'Show, pause, block or restrict agents.',
    load: async () => (await import('./commands/agents.ts')).agents,
  },
];
