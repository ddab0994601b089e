import * as z from 'zod';
import { LEARNING_DEFAULTS as DEFAULTS } from './learning-defaults.ts';

export const learning = z.strictObject({
  enabled: z.boolean().default(DEFAULTS.enabled),
  thresholds: z.boolean().default(DEFAULTS.thresholds),
  placement: z.boolean().default(DEFAULTS.placement),
  redundancy: z.boolean().default(DEFAULTS.redundancy),
  deduplication: z.boolean().default(DEFAULTS.deduplication),
  recent_edits: z.boolean().default(DEFAULTS.recent_edits),
  markers: z.boolean().default(DEFAULTS.markers),
});

export type LearningSettings = z.output<typeof learning>;

/** The mechanisms that draw on history or on other agents. The order of a pack does so only to calibrate itself. */
export type Adaptation = Exclude<keyof LearningSettings, 'enabled' | 'redundancy'>;

export function adapts(settings: LearningSettings, mechanism: Adaptation): boolean {
  return settings.enabled && settings[mechanism];
}
