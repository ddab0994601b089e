import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface StatePaths {
  /** `config.toml`. */
  configFile: string;
  /** What users would miss if it were lost: the registry, memory, the ledger. */
  data: string;
  /** What Pith can rebuild: indexes, models. */
  cache: string;
  /** Short-lived working state: sockets, recovery handles, logs. */
  state: string;
}

export function statePaths(home: string | undefined = process.env.PITH_HOME): StatePaths {
  if (home) {
    const root = resolve(home);
    return {
      configFile: join(root, 'config.toml'),
      data: join(root, 'data'),
      cache: join(root, 'cache'),
      state: join(root, 'state'),
    };
  }
  const platform = envPaths('pith', { suffix: '' });
  return {
    configFile: join(platform.config, 'config.toml'),
    data: platform.data,
    cache: platform.cache,
    state: platform.log,
  };
}
