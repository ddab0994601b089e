import type { Snapshot } from '../../src/index/snapshot.ts';

/** All that an index stores about each file. */
export function factsByFile(snapshot: Snapshot) {
  return snapshot.files.map((file) => [
    file.path,
    file.hash,
    snapshot.outline(file),
    snapshot.imports(file),
    snapshot.rows(file),
  ]);
}
