import { existsSync } from 'node:fs';
import { sum } from '../support/collections.ts';
import { removePath } from '../support/locked-files.ts';
import { keptResultsFolder } from './kept-results.ts';
import { encodeSegment, MAX_SEGMENT_UNITS, type Segment } from './segment.ts';
import { mergeSegments } from './segment-writer.ts';
import type { Content, IndexStore } from './store.ts';

// Every edit adds a small segment, and every segment adds a look-up to each query word.
const SMALL_SEGMENT_BYTES = 128 * 1024;
const MAX_SMALL_SEGMENTS = 24;
// Contents that no path holds are kept for a while: switching back to a branch then parses nothing.
const MIN_SPARE_CONTENTS = 2000;

/** Merges small segments and drops the oldest unused contents, when either has piled up. Says whether it did. */
export function compact(store: IndexStore): boolean {
  const { database } = store;
  const smallSegments = (): number[] =>
    database.all<{ id: number }>('SELECT id FROM segments WHERE size < ?', SMALL_SEGMENT_BYTES).map(({ id }) => id);
  const { contents, files } = database.get<{ contents: number; files: number }>(
    'SELECT (SELECT count(*) FROM contents) AS contents, (SELECT count(*) FROM files) AS files',
  ) as { contents: number; files: number };
  const spare = Math.max(files, MIN_SPARE_CONTENTS);
  const overfull = contents > files + 2 * spare;
  if (!overfull && smallSegments().length <= MAX_SMALL_SEGMENTS) return false;
  database.write(() => {
    forgetMissingRoots(store);
    rewrite(store, new Set([...(overfull ? dropUnused(store, spare) : []), ...smallSegments()]));
  });
  return true;
}

function forgetMissingRoots({ database }: IndexStore): void {
  for (const { id, root } of database.all<{ id: number; root: string }>('SELECT id, root FROM roots')) {
    if (existsSync(root)) continue;
    database.run('DELETE FROM files WHERE root = ?', id);
    removePath(keptResultsFolder(database.path, root), { recursive: true, force: true });
  }
}

/** Returns the segments that lost contents. */
function dropUnused({ database }: IndexStore, keep: number): number[] {
  const dropped = database.all<Content>(
    `DELETE FROM contents WHERE id IN (
       SELECT id FROM contents WHERE id NOT IN (SELECT content FROM files WHERE content IS NOT NULL)
       ORDER BY id DESC LIMIT -1 OFFSET ?) RETURNING id, segment`,
    keep,
  );
  for (const table of ['facts', 'sketches'])
    for (const { id } of dropped) database.run(`DELETE FROM ${table} WHERE content = ?`, id);
  return dropped.map(({ segment }) => segment);
}

function rewrite(store: IndexStore, segmentIds: Set<number>): void {
  const { database } = store;
  let parts: { segment: Segment; runs: Content[] }[] = [];
  let units = 0;
  const flush = (): void => {
    const merged = store.addSegment(encodeSegment(mergeSegments(parts)));
    let firstUnit = 0;
    for (const content of parts.flatMap(({ runs }) => runs)) {
      store.moveContent(content, merged, firstUnit);
      firstUnit += content.unitCount;
    }
    parts = [];
    units = 0;
  };
  for (const id of segmentIds) {
    const runs = store.contentsIn(id);
    const added = sum(runs.map(({ unitCount }) => unitCount));
    if (units + added > MAX_SEGMENT_UNITS) flush();
    if (runs.length) parts.push({ segment: store.segment(id) as Segment, runs });
    units += added;
    database.run('DELETE FROM segments WHERE id = ?', id);
  }
  if (parts.length) flush();
}
