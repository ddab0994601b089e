import type { Captures, Match } from './captures.ts';
import type { Span } from './facts.ts';

/** The roles that the call graph reads, and their variants. `docs/graph.md` says what each means. */
const VARIANTS = {
  call: ['', 'new', 'decorator', 'component'],
  use: ['', 'type'],
  bind: ['variable', 'assign', 'parameter', 'optional', 'rest', 'receiver', 'element', 'member', 'generic'],
  scope: ['function', 'signature', 'block', 'branch', 'loop', 'object', 'class'],
  function: [''],
  hoisted: [''],
  narrow: [''],
  returns: [''],
  return: [''],
  extends: [''],
  package: [''],
} as const;

type Role = keyof typeof VARIANTS;

const ROLES = Object.keys(VARIANTS) as Role[];

/** The number of parts that a row can have. */
const PARTS = 5;
const MOST_BYTES_A_ROW = 5 * (3 + 2 * PARTS);

/** One captured construct. Its text is read only when a question needs it. */
export type Row = { variant: string; start: number; end: number } & {
  [part in 'name' | 'type' | 'value' | 'body' | 'receiver']?: Span;
};

/**
 * Signed numbers, seven bits to a byte. Each role has the count of its bytes, and then for each row its variant and
 * parts as bits, its distance from the row before, its length, and the distance and length of each part.
 */
export type PackedRows = Uint8Array;

export const NO_ROWS: PackedRows = new Uint8Array(ROLES.length);

export function packRows(captures: Captures): PackedRows {
  const bodies = ROLES.map((role) => packRole(captures.of(role), VARIANTS[role]));
  const packed = new Uint8Array(bodies.reduce((bytes, { length }) => bytes + length + 5, 0));
  let at = 0;
  for (const body of bodies) {
    at = write(packed, at, body.length);
    packed.set(body, at);
    at += body.length;
  }
  return packed.slice(0, at);
}

function packRole(matches: Match[], variants: readonly string[]): Uint8Array {
  const bytes = Buffer.allocUnsafe(matches.length * MOST_BYTES_A_ROW);
  let at = 0;
  let previous = 0;
  for (const { variant, span, parts } of matches) {
    const spans = [parts.name, parts.type, parts.value, parts.body, parts.receiver];
    let head = Math.max(0, variants.indexOf(variant)) << PARTS;
    for (let bit = 0; bit < PARTS; bit++) if (spans[bit]) head |= 1 << bit;
    at = write(bytes, at, head);
    at = write(bytes, at, span[0] - previous);
    at = write(bytes, at, span[1] - span[0]);
    previous = span[0];
    for (const part of spans) {
      if (!part) continue;
      at = write(bytes, at, part[0] - previous);
      at = write(bytes, at, part[1] - part[0]);
    }
  }
  return bytes.subarray(0, at);
}

/** Returns the place after the number. */
function write(bytes: Uint8Array, place: number, number: number): number {
  let at = place;
  let rest = (number << 1) ^ (number >> 31);
  for (; rest > 127; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** The rows of one role, in source order with outer constructs first. Each is unpacked when it is asked for. */
export class Rows {
  readonly starts: number[] = [];
  private readonly places: number[] = [];
  private readonly variants: readonly string[];
  private place = 0;

  constructor(
    private readonly bytes: PackedRows,
    role: Role,
  ) {
    this.variants = VARIANTS[role];
    let end = 0;
    for (let before = ROLES.indexOf(role); before >= 0; before--) {
      this.place = end;
      end = this.next() + this.place;
    }
    for (let start = 0; this.place < end; ) {
      this.places.push(this.place);
      const head = this.next();
      start += this.next();
      this.starts.push(start);
      this.next();
      for (let parts = head % (1 << PARTS); parts; parts &= parts - 1) {
        this.next();
        this.next();
      }
    }
  }

  at(index: number): Row {
    const start = this.starts[index];
    this.place = this.places[index];
    const head = this.next();
    this.next();
    return {
      variant: this.variants[head >> PARTS],
      start,
      end: start + this.next(),
      name: head & 1 ? this.nextPart(start) : undefined,
      type: head & 2 ? this.nextPart(start) : undefined,
      value: head & 4 ? this.nextPart(start) : undefined,
      body: head & 8 ? this.nextPart(start) : undefined,
      receiver: head & 16 ? this.nextPart(start) : undefined,
    };
  }

  private nextPart(rowStart: number): Span {
    const start = rowStart + this.next();
    return [start, start + this.next()];
  }

  private next(): number {
    let byte = this.bytes[this.place++];
    let bits = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.bytes[this.place++];
      bits |= (byte & 127) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }
}

export function rowsOf(packed: PackedRows, role: Role): Row[] {
  const rows = new Rows(packed, role);
  return rows.starts.map((_, index) => rows.at(index));
}
