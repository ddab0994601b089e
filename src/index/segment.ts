import { deserialize, serialize } from 'node:v8';

/** Unit numbers take 16 bits. */
export const MAX_SEGMENT_UNITS = 0xffff;

/** The kind of a unit that is a section; other kinds are indexes into `SYMBOL_KINDS`. */
export const SECTION_KIND = 0xff;

export const HAS_BODY = 1;
export const HAS_DOC = 2;
export const IS_PRIVATE = 4;
export const IS_LOCAL = 8;
export const IS_GENERATED = 16;

/** What ranking needs to know of each unit without reading its file's outline. */
export const UNIT_COLUMNS = ['kind', 'flags', 'words', 'lines', 'parentDistance'] as const;
export type UnitColumns = Record<(typeof UNIT_COLUMNS)[number], Uint16Array>;

/**
 * An immutable inverted index over the units of some file contents. It knows nothing of paths, so every worktree and
 * branch that holds one of those contents can use it.
 */
export interface Segment {
  columns: UnitColumns;
  /** Each unit's qualified name, one a line. */
  names: string;
  /** Term hashes, ascending. The postings of `keys[i]` are at `starts[i]` up to `starts[i + 1]`. */
  keys: Float64Array;
  starts: Uint32Array;
  units: Uint16Array;
  marks: Int32Array;
}

export function unitColumns(make: (name: keyof UnitColumns) => Uint16Array): UnitColumns {
  return Object.fromEntries(UNIT_COLUMNS.map((name) => [name, make(name)])) as UnitColumns;
}

export function encodeSegment(segment: Segment): Uint8Array {
  return serialize(segment);
}

export function decodeSegment(bytes: Uint8Array): Segment {
  return deserialize(bytes) as Segment;
}
