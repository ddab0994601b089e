import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { indexPath } from '../../index/store.ts';
import { roleOf } from '../../search/file-roles.ts';
import { childrenOf } from '../../storage/listing.ts';
import { sum } from '../../support/collections.ts';
import type { Repository } from '../../workspace/repositories.ts';
import type { Engine } from '../engine.ts';

export interface Freshness {
  state: 'fresh' | 'stale' | 'docs_changed' | 'schema_outdated' | 'not_indexed' | 'missing';
  index?: { files: number; symbols: number; outdated: number; indexedAt: number };
}

/** How the stored index compares with the disk. Unlike every tool, this does not bring it up to date. */
export async function freshnessOf(engine: Engine, repository: Repository): Promise<Freshness> {
  const { root, family } = repository;
  if (!existsSync(root)) return { state: 'missing' };
  const path = indexPath(engine.paths.cache, family);
  if (!existsSync(path)) {
    const hasOlder = childrenOf(dirname(path)).some((name) => name.endsWith('.db'));
    return { state: hasOlder ? 'schema_outdated' : 'not_indexed' };
  }
  const index = engine.indexOf(repository);
  const { added, changed, removed } = await index.update({ config: engine.configFile.current(), dryRun: true });
  if (!index.run) return { state: 'not_indexed' };
  const outdated = [...added, ...removed, ...changed];
  const { files } = index.snapshot();
  return {
    state:
      outdated.length === 0 ? 'fresh' : outdated.every((path) => roleOf(path) === 'docs') ? 'docs_changed' : 'stale',
    index: {
      files: files.length,
      symbols: sum(files.map(({ content }) => content.symbolCount)),
      outdated: outdated.length,
      indexedAt: index.run.finishedAt,
    },
  };
}
