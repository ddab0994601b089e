import type { Outline } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import { memoized } from '../support/collections.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { ParsedContent } from './batch.ts';
import type { Segment } from './segment.ts';
import { sketchOf } from './sketch.ts';
import { type IndexedFile, Snapshot } from './snapshot.ts';
import type { FileRecord } from './store.ts';

/** A content that is in no stored index, with all that is derived from it. */
export interface HeldContent
  extends Pick<ParsedContent, 'key' | 'skipped' | 'firstUnit' | 'unitCount' | 'symbolCount' | 'rows'> {
  hasSyntaxErrors: boolean;
  size: number;
  segment: Segment;
  source: SourceText;
  outline(): Outline;
  imports(): ImportFact[];
}

/** A snapshot of contents that are held in memory, by path. */
export function heldSnapshot(files: ReadonlyMap<string, HeldContent>): Snapshot {
  const segments = [...new Set(Array.from(files.values(), ({ segment }) => segment))];
  const records = new Map<string, FileRecord>();
  for (const [path, { size, segment, source, outline, imports, rows, hasSyntaxErrors, ...facts }] of files) {
    const place = { id: 0, segment: segments.indexOf(segment), lineCount: source.lineCount };
    records.set(path, { stamp: 0, size, content: { ...facts, ...place, hasSyntaxErrors: hasSyntaxErrors ? 1 : 0 } });
  }
  const held = ({ path }: IndexedFile): HeldContent => files.get(path) as HeldContent;
  return new Snapshot(records, (id) => segments[id], {
    source: (file) => held(file).source,
    sketches: (wanted) => wanted.map((file) => sketchOf(held(file).source.text)),
    outline: memoized((file: IndexedFile) => held(file).outline()),
    imports: memoized((file: IndexedFile) => held(file).imports()),
    rows: (file) => held(file).rows,
  });
}
