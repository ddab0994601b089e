import * as z from 'zod';

const MAX_NAME_BYTES = 256;

/** A key, namespace, topic or the like. An accent is the same however it was typed. */
export const nameText = z
  .string()
  .normalize()
  .regex(/\S/, 'is empty')
  .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), 'holds a control character')
  .refine((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES, `is longer than the limit of ${MAX_NAME_BYTES} bytes`);

const step = z.string().trim().min(1).max(2000);
const steps = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(step).max(200)).optional();

export const progressFields = {
  goal: z.string().max(4000).optional(),
  done: steps.describe('Newly finished steps'),
  next: steps.describe('Replaces the plan'),
  decisions: steps.describe('New decisions'),
  blockers: steps.describe('Replaces the list'),
  files: steps.describe('Files touched'),
  notes: z.string().max(16_000).optional(),
};
