import * as z from 'zod';
import { pathText, queryText } from '../parameters.ts';

const MAX_CANDIDATES = 1000;

export const request = queryText.describe('The task, as the user put it');

const listOrCount = z.union([z.array(z.string().max(20_000)).max(10_000), z.int().min(0)]);
// Gemini's schemas have no unions, so the tool list shows the list form alone.
const signal = listOrCount.meta({ anyOf: undefined, type: 'array', items: { type: 'string' } }).optional();

export const repository = z
  .strictObject({
    changed_files: signal,
    recent_errors: signal,
    services: signal,
    reproducible: z.boolean().optional(),
  })
  .optional()
  .describe('What is known of the situation');

const candidate = z
  .object({
    id: z.string().min(1).max(4200).optional(),
    path: pathText.optional(),
    line: z.int().min(1).optional(),
    end_line: z.int().min(1).optional(),
    symbol: z.string().max(1000).nullish().meta({ anyOf: undefined, type: 'string' }),
    content: z.string().optional(),
    tokens: z.int().min(0).optional(),
    relevance: z.number().min(0).max(1e6).default(0.5),
    depends_on: z.array(z.string()).max(MAX_CANDIDATES).optional(),
    required: z.boolean().optional(),
  })
  .refine(({ id, path }) => id ?? path, 'needs an id or a path');

export const candidates = z.array(candidate).max(MAX_CANDIDATES);

export type GivenCandidate = z.output<typeof candidate>;

export function idOf({ id, path, line, end_line }: GivenCandidate): string {
  return id ?? (line || end_line ? `${path}:${line ?? 1}-${end_line ?? ''}` : `${path}`);
}
