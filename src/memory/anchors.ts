import type { Snapshot } from '../index/snapshot.ts';
import { sha256 } from '../support/text.ts';
import type { Anchor } from './facts.ts';
import type { Place } from './markers.ts';

export type AnchorState = 'current' | 'changed' | 'gone';

/**
 * A digest of the code at a place, or nothing if it is not there. Overloads count together. Line endings, trailing
 * space and the position in the file do not count.
 */
export function digestAt(snapshot: Snapshot, { path, symbol }: Place): string | undefined {
  const file = snapshot.fileAt(path);
  if (!file) return undefined;
  const { text } = snapshot.source(file);
  const texts = symbol
    ? snapshot
        .outline(file)
        .symbols.flatMap(({ qualifiedName, span }) => (qualifiedName === symbol ? [text.slice(...span)] : []))
    : [text];
  const lines = texts.flatMap((code) => code.trimEnd().split('\n'));
  return texts.length ? sha256(lines.map((line) => line.trimEnd()).join('\n')).slice(0, 16) : undefined;
}

export function stateOf(snapshot: Snapshot, anchor: Anchor): AnchorState {
  const digest = digestAt(snapshot, anchor);
  return digest === anchor.digest ? 'current' : digest ? 'changed' : 'gone';
}
