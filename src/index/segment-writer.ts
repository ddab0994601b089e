import { type Segment, UNIT_COLUMNS, type UnitColumns, unitColumns } from './segment.ts';

export type UnitRow = Record<keyof UnitColumns, number>;

/** Collects units and postings in any term order, and inverts them into a segment. */
export class SegmentWriter {
  private readonly rows: UnitRow[] = [];
  private readonly names: string[] = [];
  /** Three numbers a posting: the term's number, the unit and the marks. */
  private postings = new Int32Array(3 * 2 ** 12);
  private length = 0;

  get unitCount(): number {
    return this.rows.length;
  }

  addUnit(name: string, row: UnitRow): void {
    this.names.push(name);
    this.rows.push(row);
  }

  addPosting(term: number, unit: number, marks: number): void {
    if (this.length === this.postings.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.postings);
      this.postings = larger;
    }
    this.postings[this.length++] = term;
    this.postings[this.length++] = unit;
    this.postings[this.length++] = marks;
  }

  /** `hashes` are by term number, and `termOf` goes back from one to its number. */
  finish(hashes: readonly number[], termOf: (hash: number) => number): Segment {
    const { postings, length } = this;
    // By term: first how many postings it has, then where its next one goes.
    const cursors = new Uint32Array(hashes.length);
    const used: number[] = [];
    for (let at = 0; at < length; at += 3) if (cursors[postings[at]]++ === 0) used.push(hashes[postings[at]]);
    const keys = new Float64Array(used).sort();
    const starts = new Uint32Array(keys.length + 1);
    for (let rank = 0; rank < keys.length; rank++) {
      const term = termOf(keys[rank]);
      starts[rank + 1] = starts[rank] + cursors[term];
      cursors[term] = starts[rank];
    }

    const units = new Uint16Array(length / 3);
    const marks = new Int32Array(length / 3);
    for (let at = 0; at < length; at += 3) {
      const target = cursors[postings[at]]++;
      units[target] = postings[at + 1];
      marks[target] = postings[at + 2];
    }
    const columns = unitColumns((name) => new Uint16Array(this.rows.map((row) => Math.min(row[name], 0xffff))));
    return { columns, names: this.names.join('\n'), keys, starts, units, marks };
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
