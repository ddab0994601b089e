import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import type { ShellSettings } from '../config/shell.ts';
import { keptValue } from '../storage/kept-value.ts';
import { stampAt } from '../storage/stamp.ts';
import { VERSION } from '../support/package.ts';

export const DEFAULT_SHELL_SETTINGS: ShellSettings = { filters: [], allow: [], deny: [] };

/**
 * `[shell]` of the config, for commands that must start fast. Loading the config's checker takes as long as starting
 * Node, so its result is kept until the file changes. Throws if the config is invalid.
 */
export async function shellSettings({ configFile, cache }: StatePaths): Promise<ShellSettings> {
  const stamp = stampAt(configFile);
  if (!stamp) return DEFAULT_SHELL_SETTINGS;
  return keptValue(join(cache, 'shell-settings.json'), `${VERSION} ${stamp}`, async () => {
    const { ConfigFile } = await import('../config/load.ts');
    return new ConfigFile(configFile).current().shell;
  });
}
