import { OPERATIONS } from '../../src/operations/registry.ts';
import type { SampledSymbol } from '../support/sample-queries.ts';

export type Request = [tool: string, args: Record<string, unknown>];

export interface Kind {
  tool: string;
  /** Tells it from the tool's other kinds. */
  variant?: string;
  /** `ask` makes a call that is not timed. Nothing where the sample leads to no such call. */
  args(sample: SampledSymbol, ask: (...request: Request) => Promise<string>): Arguments | Promise<Arguments>;
  /** The words of codegraph's command for the same question. */
  codegraph?(sample: SampledSymbol): string[];
}

type Arguments = Record<string, unknown> | undefined;

const place = ({ path, line }: SampledSymbol): string => `${path}:${line}`;
const task = ({ sentence }: SampledSymbol): string => `Fix the bug in ${sentence}`;
const none = (): Arguments => ({});

export const SEARCH: Kind = {
  tool: 'search_source',
  variant: 'sentence',
  args: ({ sentence }) => ({ query: sentence }),
  codegraph: ({ sentence }) => ['explore', sentence],
};

export const IMPACT: Kind = {
  tool: 'get_impact_slice',
  args: (sample) => ({ symbol_id: place(sample) }),
  codegraph: ({ name }) => ['impact', name],
};

const search = (variant: string, args: Kind['args']): Kind => ({ tool: 'search_source', variant, args });

export const KINDS: Kind[] = [
  SEARCH,
  { ...search('name', ({ symbol }) => ({ query: symbol })), codegraph: ({ name }) => ['query', name] },
  search('bug report', ({ symbol, path, text }) => ({ query: `${symbol} fails\n\nIt is in ${path}:\n\n${text}` })),
  search('exact', ({ name }) => ({ query: `${name}(`, mode: 'exact' })),
  search('regex', ({ name }) => ({ query: `\\b${name.replace(/\W/g, '.')}\\s*\\(`, mode: 'regex' })),
  {
    tool: 'pack_context',
    args: ({ sentence }) => ({ query: sentence }),
    codegraph: ({ sentence }) => ['context', sentence],
  },
  {
    tool: 'pack_context',
    variant: 'later page',
    async args({ sentence }, ask) {
      const query = /query=(more:\d+)/.exec(await ask('pack_context', { query: sentence }))?.[1];
      return query ? { query } : undefined;
    },
  },
  { tool: 'read_source', args: ({ path }) => ({ path }) },
  { tool: 'read_source', variant: 'signatures', args: ({ path }) => ({ path, mode: 'signatures' }) },
  { tool: 'read_source', variant: 'task', args: ({ path, sentence }) => ({ path, mode: 'task', query: sentence }) },
  {
    tool: 'read_source',
    variant: 'unchanged',
    args: async ({ path }, ask) => ({ path, known: /v\d{12}/.exec(await ask('read_source', { path }))?.[0] }),
  },
  { tool: 'inspect_symbol', args: (sample) => ({ query: place(sample) }) },
  {
    tool: 'inspect_symbol',
    variant: 'full',
    args: (sample) => ({ query: place(sample), view: 'full' }),
    codegraph: ({ name }) => ['node', name],
  },
  IMPACT,
  { tool: 'get_repo_map', args: none },
  { tool: 'get_repo_map', variant: 'query', args: ({ sentence }) => ({ query: sentence }) },
  { tool: 'find_symbols', args: ({ name }) => ({ pattern: name }), codegraph: ({ name }) => ['query', name] },
  { tool: 'get_file_skeleton', args: ({ path }) => ({ path }) },
  { tool: 'get_symbol_context', args: (sample) => ({ symbol_id: place(sample) }) },
  { tool: 'get_module_dependents', args: ({ path }) => ({ path }) },
  { tool: 'list_repositories', args: none },
  { tool: 'get_index_status', args: none, codegraph: () => ['status'] },
  { tool: 'reindex', args: none, codegraph: () => ['sync'] },
  { tool: 'diagnose', args: none },
  { tool: 'probe_embeddings', args: none },
  { tool: 'list_available_tools', args: none },
  { tool: 'search_tools', args: ({ name }) => ({ query: `who calls ${name}` }) },
  { tool: 'get_tool_schema', args: ({ line }) => ({ tool_name: OPERATIONS[line % OPERATIONS.length].name }) },
  { tool: 'call_tool', args: () => ({ tool_name: 'list_repositories' }) },
  { tool: 'memory_put', args: ({ symbol, sentence }) => ({ key: symbol, value: sentence }) },
  { tool: 'memory_get', args: stored },
  { tool: 'memory_search', args: ({ sentence }) => ({ query: sentence }) },
  { tool: 'memory_delete', args: stored },
  { tool: 'memory_consolidate', args: (sample, ask) => stored(sample, ask).then(none) },
  { tool: 'memory_lock', args: ({ symbol }) => ({ resource_key: symbol, agent_id: 'bench', timeout_sec: 1 }) },
  {
    tool: 'memory_unlock',
    async args({ symbol }, ask) {
      const lock = { resource_key: symbol, agent_id: 'bench' };
      await ask('memory_lock', lock);
      return lock;
    },
  },
  { tool: 'memory_link', args: (sample) => ({ action: 'add', text: sample.sentence, symbols: [place(sample)] }) },
  { tool: 'memory_checkpoint', args: ({ sentence, path }) => ({ action: 'save', goal: sentence, files: [path] }) },
  { tool: 'agent_bus', args: ({ sentence }) => ({ action: 'announce', text: sentence, agent_id: 'bench' }) },
  { tool: 'sample_summarize', args: ({ text }) => ({ text }) },
  { tool: 'classify_task', args: (sample) => ({ request: task(sample) }) },
  { tool: 'recommend_model', args: (sample) => ({ request: task(sample) }) },
  { tool: 'discover_context', args: (sample) => ({ request: task(sample) }) },
  { tool: 'plan_context', args: ({ path, line }) => ({ candidates: [{ path, line, end_line: line + 20 }] }) },
  { tool: 'run_routed_task', args: (sample) => ({ request: task(sample) }) },
  { tool: 'run_shell', args: () => ({ command: 'true' }) },
  { tool: 'agent_control', args: () => ({ action: 'status' }) },
  { tool: 'audit_logs', args: none },
];

export function labelOf({ tool, variant }: Pick<Kind, 'tool' | 'variant'>): string {
  return variant ? `${tool}, ${variant}` : tool;
}

export function checkEveryToolHasAKind(): void {
  const missing = OPERATIONS.filter(({ name }) => !KINDS.some(({ tool }) => tool === name));
  if (missing.length) throw new Error(`There is no sample call of ${missing.map(({ name }) => name).join(', ')}.`);
}

async function stored({ symbol, sentence }: SampledSymbol, ask: Parameters<Kind['args']>[1]): Promise<Arguments> {
  await ask('memory_put', { key: symbol, value: sentence });
  return { key: symbol };
}
