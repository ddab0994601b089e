import * as z from 'zod';

const SHAPE_NAMES = ['test', 'diagnostics', 'build', 'install', 'table', 'listing', 'log', 'diff'] as const;

const expression = z.string().superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as Error).message });
  }
});

const commandPattern = z
  .string()
  .regex(/\S/, 'is empty')
  .transform((pattern) => pattern.trim().replace(/\s+/g, ' '));

const filter = z.strictObject({
  command: commandPattern,
  shape: z.enum(SHAPE_NAMES).default('build'),
  drop: z.array(expression).default([]),
  keep: z.array(expression).default([]),
});

export const shell = z.strictObject({
  keep_hours: z.number().positive().optional(),
  max_store_bytes: z.int().min(1).optional(),
  filters: z.array(filter).default([]),
  allow: z.array(commandPattern).default([]),
  deny: z.array(commandPattern).default([]),
});

export type ShellSettings = z.output<typeof shell>;
export type UserFilter = z.output<typeof filter>;
export type ShapeName = (typeof SHAPE_NAMES)[number];
