import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { ownSpans } from '../index/units.ts';
import type { Passage } from './provider.ts';

/** Change it with the text that stands for a unit. */
export const PASSAGE_VERSION = 2;

/** One for each unit of a file. None holds a line number, so a unit that only moves keeps its vector. */
export function passagesOf(snapshot: Snapshot, file: IndexedFile): Passage[] {
  const [outline, source] = [snapshot.outline(file), snapshot.source(file)];
  const place = file.path
    .replace(/\.\w+$/, '')
    .split('/')
    .slice(-2)
    .join('/');
  return Array.from({ length: file.content.unitCount }, (_, index) => {
    const title = `${place} ${outline.symbols[index]?.qualifiedName ?? ''}`.trim();
    const spans = ownSpans(outline, index, source).map(([start, end]) => source.text.slice(start, end).trim());
    return { title, text: spans.join('\n').replace(/\s*\n\s*/g, '\n') || title };
  });
}
