import * as z from 'zod';
import { TOKENIZERS } from '../tokens/count.ts';
import { embeddings } from './embeddings.ts';
import { learning } from './learning.ts';
import { runner, summary } from './routing.ts';
import { modelPrices, proxySettings, zoektServers } from './services.ts';
import { shell } from './shell.ts';

export const OUTPUT_MODES = ['auto', 'text', 'structured', 'legacy_dual'] as const;
export const SCHEMA_PROFILES = ['auto', 'default', 'gemini_safe'] as const;

const count = z.int().min(1);
const commaList = z.string().transform((list) => list.split(',').map((item) => item.trim()));

const server = z.strictObject({
  tools: z.union([z.array(z.string()), commaList]).default(['core']),
  output_mode: z.enum(OUTPUT_MODES).default('auto'),
  schema_profile: z.enum(SCHEMA_PROFILES).default('auto'),
  default_view: z.enum(['minimal', 'normal', 'full']).default('normal'),
  max_request_bytes: count.default(2 * 1024 * 1024),
  max_result_tokens: z.int().min(100).default(8192),
  max_graph_nodes: count.default(200),
  max_symbol_results: count.default(200),
  index_wait_ms: z.int().min(0).default(10_000),
  registered_only: z.boolean().optional(),
});

const index = z.strictObject({
  max_file_bytes: count.max(16 * 1024 * 1024).default(2 * 1024 * 1024),
  languages: z.record(z.string(), z.string()).default({}),
});

const search = z.strictObject({
  rerank: z.boolean().default(true),
  weights: z.string().optional(),
});

const ledger = z.strictObject({
  tokenizer: z.enum(TOKENIZERS).default('o200k_base'),
});

const governance = z.strictObject({
  rate_burst: count.default(2000),
  rate_per_second: z.number().positive().default(200),
  audit_max_records: count.default(100_000),
});

export const configSchema = z.strictObject({
  registered_only: z.boolean().default(false),
  server: server.prefault({}),
  index: index.prefault({}),
  search: search.prefault({}),
  proxy: proxySettings.prefault({}),
  prices: modelPrices.default({}),
  zoekt: zoektServers.default({}),
  shell: shell.prefault({}),
  runner: runner.prefault({}),
  summary: summary.prefault({}),
  embeddings: embeddings.prefault({}),
  ledger: ledger.prefault({}),
  learning: learning.prefault({}),
  governance: governance.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type OutputMode = (typeof OUTPUT_MODES)[number];
export type SchemaProfile = (typeof SCHEMA_PROFILES)[number];
