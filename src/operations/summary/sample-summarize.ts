import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { defineOperation } from '../operation.ts';

const MAX_TEXT_LENGTH = 2_000_000;

const input = z.object({
  text: z
    .string()
    .max(MAX_TEXT_LENGTH)
    .overwrite(stripVTControlCharacters)
    .regex(/\S/, 'is empty')
    .describe('Code, a log or prose'),
  intent: z.string().max(2000).default('').describe('What you want to learn from it'),
  max_tokens: z.int().min(1).default(512).describe('Token budget'),
  target_symbols: z.array(z.string().min(1).max(200)).max(50).default([]).describe('Symbols that it must cover'),
  language: z.string().max(4096).optional().describe('A language or a file name; default: worked out from the text'),
  backend: z.enum(['auto', 'heuristic']).default('auto').describe('heuristic: use no model'),
});

export type SummaryInput = z.output<typeof input>;

export const sampleSummarize = defineOperation({
  name: 'sample_summarize',
  command: 'summarize',
  toolset: 'summary',
  description:
    'Summarise code, a log or prose for an intent, on this machine. Names and quotes are checked against it.',
  purpose:
    'Shorten, condense, compress, distill, shrink or boil down a long text, document, trace or output to a short, ' +
    'brief summary: a TL;DR, its gist, main points or takeaways in a few sentences. Uses a local model (Ollama), ' +
    'or extraction.',
  input,
  advertised: ['text', 'intent', 'max_tokens', 'target_symbols'],
  positional: 'text',
  run: async (input, call) => (await import('./summary-draft.ts')).summaryDraft(input, call),
});
