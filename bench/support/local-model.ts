import type { Sandbox } from './sandbox.ts';

/** Replaces the sandbox's config with one that names this embedding model. */
export function useLocalModel(sandbox: Sandbox, model: string): void {
  sandbox.configure(`[embeddings.local]\nmodel = ${JSON.stringify(model)}\n`);
}
