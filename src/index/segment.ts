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

const HEADER_BYTES = 16;

/** The counts, then the arrays from the widest element down, so that each is aligned and can be used where it lies. */
export function encodeSegment({ keys, starts, marks, units, columns, names }: Segment): Uint8Array {
  const header = Uint32Array.of(keys.length, units.length, columns.kind.length, 0);
  const arrays = [header, keys, starts, marks, units, ...UNIT_COLUMNS.map((name) => columns[name])];
  const pieces = arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
  // Not from Node's pool of small buffers, which would be copied whole to the other thread.
  return new Uint8Array(Buffer.concat([...pieces, Buffer.from(names)]));
}

export function decodeSegment({ buffer, byteOffset, byteLength }: Uint8Array): Segment {
  const [keyCount, postingCount, unitCount] = new Uint32Array(buffer, byteOffset, 3);
  let at = byteOffset + HEADER_BYTES;
  const next = <T extends ArrayBufferView>(
    Type: new (buffer: ArrayBuffer, start: number, length: number) => T,
    length: number,
  ): T => {
    const array = new Type(buffer as ArrayBuffer, at, length);
    at += array.byteLength;
    return array;
  };
  return {
    keys: next(Float64Array, keyCount),
    starts: next(Uint32Array, keyCount + 1),
    marks: next(Int32Array, postingCount),
    units: next(Uint16Array, postingCount),
    columns: unitColumns(() => next(Uint16Array, unitCount)),
    names: Buffer.from(buffer, at, byteOffset + byteLength - at).toString(),
  };
}
