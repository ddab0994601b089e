import * as z from 'zod';

export const learning = z.strictObject({
  enabled: z.boolean().default(true),
  thresholds: z.boolean().default(true),
  placement: z.boolean().default(true),
  redundancy: z.boolean().default(true),
  deduplication: z.boolean().default(true),
  recent_edits: z.boolean().default(true),
  markers: z.boolean().default(true),
});

export type LearningSettings = z.output<typeof learning>;

/** The mechanisms that draw on history or on other agents. The order of a pack does so only to calibrate itself. */
export type Adaptation = Exclude<keyof LearningSettings, 'enabled' | 'redundancy'>;

export function adapts(settings: LearningSettings, mechanism: Adaptation): boolean {
  return settings.enabled && settings[mechanism];
}
