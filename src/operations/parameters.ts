import * as z from 'zod';

export const MAX_QUERY_LENGTH = 64_000;

export const repoId = z.string().optional().describe("Repository id; default: the workspace's");

export const queryText = z
  .string()
  .max(MAX_QUERY_LENGTH, `is longer than the limit of ${MAX_QUERY_LENGTH} characters`)
  .regex(/\S/, 'is empty');

export const pathText = z.string().min(1).max(4096);

export const pathScope = z.string().max(1024).optional().describe('Folder or glob');

export const offset = z.int().min(0).default(0).describe('Results to skip');

export const exhaustive = z
  .boolean()
  .default(false)
  .describe('In a very large repository, read every file that may match');

export const detail = z.enum(['compact', 'full']).default('compact').describe('How much to report');

/** Arguments that a profile supplies, to the tools that have them, where the caller gave none. */
export const PROFILES = {
  locate: { max_tokens: 1024, view: 'minimal', depth: 1 },
  orient: { max_tokens: 2048, view: 'normal', depth: 1 },
  impact: { max_tokens: 4096, view: 'normal', depth: 2 },
  read: { max_tokens: 8192, view: 'full', response_mode: 'snippets' },
} as const;

/** What every retrieval tool takes. */
export function retrievalParameters(defaultTokens: number) {
  return {
    repo_id: repoId,
    max_tokens: z.int().min(1).default(defaultTokens).describe('Token budget'),
    profile: z.enum(['locate', 'orient', 'impact', 'read']).optional().describe('Preset budget and depth'),
  };
}
