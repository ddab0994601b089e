import { join } from 'node:path';
import type { RepositoryIndex } from '../index/repository-index.ts';
import type { Snapshot } from '../index/snapshot.ts';
import { keptValue } from '../storage/kept-value.ts';
import { stampAt } from '../storage/stamp.ts';
import { memoized } from '../support/collections.ts';
import { sha256 } from '../support/text.ts';
import { checkoutHolding, gitLayout, uncommittedPaths } from '../workspace/git.ts';

/** Gives the ids of a snapshot's edited files. */
type Baseline = (snapshot: Snapshot) => Set<number>;

/** Every git command that changes what counts as committed writes one of these. */
const GIT_STATE_FILES = ['index', 'HEAD', 'logs/HEAD'];

const watchOf = memoized(
  ({ root }: RepositoryIndex): { files: string[]; state?: string; baseline?: Promise<Baseline> } => {
    const checkout = checkoutHolding(root);
    const layout = checkout && gitLayout(checkout);
    return { files: layout ? GIT_STATE_FILES.map((name) => join(layout.gitDir, name)) : [] };
  },
);

/**
 * The ids of the files that differ from the last commit, or outside git from what this process first saw. Content
 * decides, never a time. Git is asked once for each of its states, and later edits are found by their hashes.
 */
export async function editedFiles(index: RepositoryIndex, snapshot: Snapshot, cache: string): Promise<Set<number>> {
  const watch = watchOf(index);
  const state = watch.files.map(stampAt).join(' ');
  if (!watch.baseline || watch.state !== state) {
    const hashes = new Map(snapshot.files.map(({ path, hash }) => [path, hash]));
    watch.state = state;
    watch.baseline = (state ? uncommitted(index, state, cache) : Promise.resolve([])).then((paths) => {
      for (const path of paths) hashes.delete(path);
      return baselineOf(hashes);
    });
  }
  return (await watch.baseline)(snapshot);
}

function baselineOf(hashes: Map<string, string>): Baseline {
  return memoized(
    ({ files }: Snapshot) => new Set(files.filter(({ path, hash }) => hashes.get(path) !== hash).map(({ id }) => id)),
  );
}

/** Kept on disk, so that a single command on an unchanged tree starts no git. */
async function uncommitted({ root, run }: RepositoryIndex, state: string, cache: string): Promise<string[]> {
  const file = join(cache, 'edits', `${sha256(root).slice(0, 16)}.json`);
  return (await keptValue(file, `${state} ${run?.id}`, () => uncommittedPaths(root))) ?? [];
}
