import { withRoom } from './hash-table.ts';
import { type Segment, UNIT_COLUMNS, type UnitColumns, unitColumns } from './segment.ts';

export type UnitRow = Record<keyof UnitColumns, number>;

/** Collects units and postings in any term order, and inverts them into a segment. */
export class SegmentWriter {
  private readonly rows: UnitRow[] = [];
  private readonly names: string[] = [];
  /** Three numbers a posting: the term's number, the unit and the marks. */
  private postings: Int32Array = new Int32Array(0);
  private length = 0;

  get unitCount(): number {
    return this.rows.length;
  }

  addUnit(name: string, row: UnitRow): void {
    this.names.push(name);
    this.rows.push(row);
  }

  addPosting(term: number, unit: number, marks: number): void {
    if (this.length + 3 > this.postings.length) this.postings = withRoom(this.postings, this.length + 3);
    this.postings[this.length++] = term;
    this.postings[this.length++] = unit;
    this.postings[this.length++] = marks;
  }

  /** Leaves the writer empty. `hashes` are by term number, and `termOf` goes back from one to its number. */
  finish(hashes: readonly number[], termOf: (hash: number) => number): Segment {
    const postings = this.postings.subarray(0, this.length);
    // By term: first how many postings it has, then where its next one goes.
    const cursors = new Uint32Array(hashes.length);
    const keys = new Float64Array(countTerms(postings, hashes, cursors)).sort();
    const starts = placeTerms(keys, termOf, cursors);
    const units = new Uint16Array(postings.length / 3);
    const marks = new Int32Array(postings.length / 3);
    placePostings(postings, cursors, units, marks);
    const rows = this.rows.splice(0);
    const columns = unitColumns((name) => new Uint16Array(rows.map((row) => Math.min(row[name], 0xffff))));
    this.length = 0;
    return { columns, names: this.names.splice(0).join('\n'), keys, starts, units, marks };
  }
}

// One loop a function: V8 would otherwise optimise `finish` anew on reaching each.

/** Returns the hashes of the terms that occur. */
function countTerms(postings: Int32Array, hashes: readonly number[], counts: Uint32Array): number[] {
  const used: number[] = [];
  for (let at = 0; at < postings.length; at += 3) if (counts[postings[at]]++ === 0) used.push(hashes[postings[at]]);
  return used;
}

function placeTerms(keys: Float64Array, termOf: (hash: number) => number, cursors: Uint32Array): Uint32Array {
  const starts = new Uint32Array(keys.length + 1);
  for (let rank = 0; rank < keys.length; rank++) {
    const term = termOf(keys[rank]);
    starts[rank + 1] = starts[rank] + cursors[term];
    cursors[term] = starts[rank];
  }
  return starts;
}

function placePostings(postings: Int32Array, cursors: Uint32Array, units: Uint16Array, marks: Int32Array): void {
  for (let at = 0; at < postings.length; at += 3) {
    const target = cursors[postings[at]]++;
    units[target] = postings[at + 1];
    marks[target] = postings[at + 2];
  }
}

export interface SegmentPart {
  segment: Segment;
  /** The runs of units to keep, in the order in which they will stand. */
  runs: { firstUnit: number; unitCount: number }[];
}

export function mergeSegments(parts: SegmentPart[]): Segment {
  const writer = new SegmentWriter();
  const numbers = new Map<number, number>();
  for (const { segment, runs } of parts) {
    const names = segment.names.split('\n');
    const renumbered = new Int32Array(names.length).fill(-1);
    for (const { firstUnit, unitCount } of runs) {
      for (let unit = firstUnit; unit < firstUnit + unitCount; unit++) {
        renumbered[unit] = writer.unitCount;
        const row = {} as UnitRow;
        for (const name of UNIT_COLUMNS) row[name] = segment.columns[name][unit];
        writer.addUnit(names[unit], row);
      }
    }
    segment.keys.forEach((key, rank) => {
      const term = numbers.get(key) ?? numbers.size;
      numbers.set(key, term);
      for (let at = segment.starts[rank]; at < segment.starts[rank + 1]; at++) {
        const unit = renumbered[segment.units[at]];
        if (unit >= 0) writer.addPosting(term, unit, segment.marks[at]);
      }
    });
  }
  return writer.finish([...numbers.keys()], (key) => numbers.get(key) as number);
}
