import { join } from 'node:path';
import type { Keep } from '../../graph/map-uses.ts';
import { keptResultsFolder } from '../../index/kept-results.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { keptValue } from '../../storage/kept-value.ts';
import { memoized } from '../../support/collections.ts';
import { sha256 } from '../../support/text.ts';
import type { Call, OpenRepository } from '../call.ts';

const treeHash = memoized(({ files }: Snapshot) =>
  sha256(files.map(({ path, content }) => `${path}\0${content.key}`).join('\0')),
);

/** Keeps one result of the call graph beside the index. It depends on nothing but the build, the paths and the contents. */
export function keptBeside({ index, repository, snapshot }: OpenRepository, name: string, { engine }: Call): Keep {
  const file = join(keptResultsFolder(index.path, repository.root), `${name}.json`);
  return (key, compute) => keptValue(file, sha256(`${engine.build} ${treeHash(snapshot)} ${key}`), compute);
}
