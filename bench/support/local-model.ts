import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { statePaths } from '../../src/config/paths.ts';
import type { Sandbox } from './sandbox.ts';

/** Replaces the sandbox's config with one that names this embedding model. */
export function useLocalModel(sandbox: Sandbox, model: string): void {
  const { configFile } = statePaths(sandbox.env.PITH_HOME);
  mkdirSync(dirname(configFile), { recursive: true });
  writeFileSync(configFile, `[embeddings.local]\nmodel = ${JSON.stringify(model)}\n`);
}
