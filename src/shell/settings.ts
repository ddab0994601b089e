import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import type { ShellSettings } from '../config/shell.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';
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
  const file = join(cache, 'shell-settings.json');
  const key = `${VERSION} ${stamp}`;
  try {
    const kept = JSON.parse(readFileSync(file, 'utf8')) as { key: string; settings: ShellSettings };
    if (kept.key === key) return kept.settings;
  } catch {
    // Missing, or being written.
  }
  const { ConfigFile } = await import('../config/load.ts');
  const settings = new ConfigFile(configFile).current().shell;
  try {
    makePrivateFolder(cache);
    writeFileSync(file, JSON.stringify({ key, settings }), { mode: PRIVATE_FILE_MODE });
  } catch {
    // A read-only cache only makes the next start slower.
  }
  return settings;
}
