import { join } from 'node:path';
import type { LearningSettings } from '../config/learning.ts';
import { LEARNING_DEFAULTS } from '../config/learning-defaults.ts';
import type { StatePaths } from '../config/paths.ts';
import type { ShellSettings } from '../config/shell.ts';
import { type Learned, LearnedFile } from '../learning/learned.ts';
import { keptValue } from '../storage/kept-value.ts';
import { stampAt } from '../storage/stamp.ts';
import { VERSION } from '../support/package.ts';

export type QuickSettings = ShellSettings & { learning: LearningSettings };

export const DEFAULT_SHELL_SETTINGS: QuickSettings = { filters: [], allow: [], deny: [], learning: LEARNING_DEFAULTS };

/**
 * `[shell]` and `[learning]` of the config, for commands that must start fast. Loading the config's checker takes as
 * long as starting Node, so its result is kept until the file changes. Throws if the config is invalid.
 */
export async function shellSettings({ configFile, cache }: StatePaths): Promise<QuickSettings> {
  const stamp = stampAt(configFile);
  if (!stamp) return DEFAULT_SHELL_SETTINGS;
  return keptValue(join(cache, 'quick-settings.json'), `${VERSION} ${stamp}`, async () => {
    const { ConfigFile } = await import('../config/load.ts');
    const { shell, learning } = new ConfigFile(configFile).current();
    return { ...shell, learning };
  });
}

export function adaptsThresholds({ learning }: QuickSettings): boolean {
  return learning.enabled && learning.thresholds;
}

/** Nothing where thresholds do not adapt. */
export function learnedThresholds(paths: StatePaths, settings: QuickSettings): Learned | undefined {
  return adaptsThresholds(settings) ? new LearnedFile(paths).inForce() : undefined;
}
