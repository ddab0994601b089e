import { isDeepStrictEqual } from 'node:util';
import { openEmbeddings } from '../embeddings/service.ts';
import { PROVIDER_VARIABLES } from '../embeddings/settings.ts';
import type { Engine } from '../operations/engine.ts';
import type { Request } from './protocol.ts';

// They decide which files git ignores, and which folders count as a home.
const WORKSPACE_VARIABLES = ['HOME', 'USERPROFILE', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL'];

/** Whether this process would answer as the caller's own would: same state, and same values in the variables it reads. */
export function sharesEnvironment(engine: Engine, request: Request): boolean {
  const { paths, configFile } = engine;
  const names = [...WORKSPACE_VARIABLES, ...variablesNamedIn(configFile.current())];
  // A key that only the caller has must not cost it the daemon, unless a provider may be asked.
  if (engine.service(openEmbeddings).choices.isAnyRemote || JSON.stringify(request.job).includes('embeddings'))
    names.push(...PROVIDER_VARIABLES);
  return (
    isDeepStrictEqual(paths, request.paths) &&
    names.every((name) => (process.env[name] ?? '') === (request.env[name] ?? ''))
  );
}

/** The config holds no credential. A setting whose name ends in `_env` names the variable that does. */
function variablesNamedIn(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]: [string, unknown]) => {
    if (typeof value === 'string') return key.endsWith('_env') ? [value] : [];
    return typeof value === 'object' && value ? variablesNamedIn(value) : [];
  });
}
