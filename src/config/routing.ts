import * as z from 'zod';

const name = z.string().min(1);

export const runner = z.strictObject({
  command: z.union([name.transform((program) => [program]), z.array(name).min(1)]).default(['codex']),
  models: z.strictObject({ economy: name, balanced: name, powerful: name }).partial().default({}),
});

export const summary = z.strictObject({
  backend: z.enum(['auto', 'heuristic']).default('auto'),
  ollama_url: name.optional(),
  model: name.optional(),
  time_limit_factor: z.number().min(0.001).max(100).default(1),
});
