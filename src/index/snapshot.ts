import { LRUCache } from 'lru-cache';
import type { Outline } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import type { PackedRows } from '../languages/rows.ts';
import { floorIndex, memoized } from '../support/collections.ts';
import { hashTerm, placeOfKey } from '../support/hash.ts';
import type { SourceText } from '../workspace/source-text.ts';
import { type Segment, UNIT_COLUMNS, type UnitColumns, unitColumns } from './segment.ts';
import type { Sketch } from './sketch.ts';
import { type Content, type FileRecord, splitContentKey } from './store.ts';
import { type Unit, unitAt } from './units.ts';

export interface IndexedFile {
  /** Its position in `Snapshot.files`. */
  id: number;
  path: string;
  /** SHA-256 of the bytes. */
  hash: string;
  language: string;
  size: number;
  content: Content;
  /** The number of its first unit. Its symbols come first, in outline order. */
  firstUnit: number;
}

/** The units that hold a term, in no set order, and how each holds it (see `marks.ts`). */
export interface Postings {
  units: Uint32Array;
  marks: Int32Array;
}

/** A segment, and which of this snapshot's files each of its units belongs to. */
interface Mounted {
  segment: Segment;
  /** A file id, or -1. Further files with the same content follow through `nextCopy`. */
  fileOfUnit: Int32Array;
  /** How many of its units belong to a file, or -1 if some belong to several. */
  liveUnits: number;
}

const namesOf = memoized((segment: Segment) => segment.names.split('\n'));

/**
 * An immutable view of one root. Files are numbered in path order and units in file order, so equal trees give equal
 * snapshots, however their segments came about.
 */
export class Snapshot {
  readonly files: IndexedFile[] = [];
  readonly unitCount: number;
  readonly columns: UnitColumns;
  readonly fileOfUnit: Uint32Array;
  private readonly mounted = new Map<number, Mounted>();
  private readonly nextCopy: Int32Array;
  /** By file: what to add to a unit's number in its segment to get its number here. */
  private readonly shift: Int32Array;
  private readonly paths: string[];
  private readonly postingsCache = new LRUCache<string, Postings>({
    maxSize: 4_000_000,
    sizeCalculation: ({ units }) => units.length + 64,
  });

  private readonly counts = new LRUCache<string, number>({
    maxSize: 1_000_000,
    sizeCalculation: (_, term) => term.length + 8,
  });

  constructor(
    records: Map<string, FileRecord>,
    segmentById: (id: number) => Segment,
    private readonly reader: Pick<Snapshot, 'outline' | 'imports' | 'rows' | 'source' | 'sketches'> & {
      origin?: object;
    },
  ) {
    this.paths = [];
    records.forEach(({ content }, path) => {
      if (content && !content.skipped) this.paths.push(path);
    });
    this.paths.sort();
    let unitCount = 0;
    for (const path of this.paths) {
      const { content, size } = records.get(path) as Required<FileRecord>;
      const [hash, language] = splitContentKey(content.key);
      this.files.push({ id: this.files.length, path, hash, language, size, content, firstUnit: unitCount });
      unitCount += content.unitCount;
    }
    this.unitCount = unitCount;
    this.columns = unitColumns(() => new Uint16Array(unitCount));
    this.fileOfUnit = new Uint32Array(unitCount);
    this.nextCopy = new Int32Array(this.files.length);
    this.shift = new Int32Array(this.files.length);
    for (const file of this.files) if (file.content.unitCount) this.mount(file, segmentById);
    this.fillColumns();
  }

  /** The same for all snapshots that one open index makes. */
  get origin(): object {
    return this.reader.origin ?? this;
  }

  fileAt(path: string): IndexedFile | undefined {
    const file = this.files[floorIndex(this.paths, path)];
    return file?.path === path ? file : undefined;
  }

  fileOf(unit: number): IndexedFile {
    return this.files[this.fileOfUnit[unit]];
  }

  unit(unit: number): Unit {
    const file = this.fileOf(unit);
    return unitAt(this.outline(file), unit - file.firstUnit);
  }

  /** A unit's qualified name, without reading its outline. Empty for a section. */
  nameOf(unit: number): string {
    const file = this.fileOf(unit);
    return namesOf((this.mounted.get(file.content.segment) as Mounted).segment)[unit - this.shift[file.id]];
  }

  outline(file: IndexedFile): Outline {
    return this.reader.outline(file);
  }

  imports(file: IndexedFile): ImportFact[] {
    return this.reader.imports(file);
  }

  rows(file: IndexedFile): PackedRows {
    return this.reader.rows(file);
  }

  /** The text that the file's facts were made from. */
  source(file: IndexedFile): SourceText {
    return this.reader.source(file);
  }

  sketches(files: IndexedFile[]): Sketch[] {
    return this.reader.sketches(files);
  }

  /** `term` is a stemmed word or an exact key. */
  postings(term: string): Postings {
    let postings = this.postingsCache.get(term);
    if (!postings) {
      postings = this.collect(hashTerm(term));
      this.postingsCache.set(term, postings);
    }
    return postings;
  }

  /** The length of `postings(term)`, without gathering them. */
  count(term: string): number {
    return this.counts.get(term) ?? this.countEach([term])[0];
  }

  /** For many terms it is several times faster than `count`, as each segment is visited once. */
  countEach(terms: string[]): number[] {
    const known = terms.map((term) => this.counts.get(term));
    const unknown = [...new Set(terms.filter((_, at) => known[at] === undefined))];
    const keys = Float64Array.from(unknown, hashTerm);
    const counts = new Uint32Array(keys.length);
    for (const mounted of this.mounted.values()) {
      for (let at = 0; at < keys.length; at++) {
        const place = placeOfKey(mounted.segment.keys, keys[at]);
        if (place >= 0) counts[at] += this.countAt(mounted, place);
      }
    }
    const counted = new Map(unknown.map((term, at) => [term, counts[at]]));
    for (const [term, count] of counted) this.counts.set(term, count);
    return terms.map((term, at) => known[at] ?? (counted.get(term) as number));
  }

  /** The files that hold a term or key, in path order. */
  filesWith(term: string): IndexedFile[] {
    const ids = new Set<number>();
    for (const unit of this.postings(term).units) ids.add(this.fileOfUnit[unit]);
    return Array.from(Uint32Array.from(ids).sort(), (id) => this.files[id]);
  }

  private mount({ id, content, firstUnit }: IndexedFile, segmentById: (id: number) => Segment): void {
    let mounted = this.mounted.get(content.segment);
    if (!mounted) {
      const segment = segmentById(content.segment);
      mounted = { segment, fileOfUnit: new Int32Array(segment.columns.kind.length).fill(-1), liveUnits: 0 };
      this.mounted.set(content.segment, mounted);
    }
    this.nextCopy[id] = mounted.fileOfUnit[content.firstUnit];
    mounted.liveUnits = this.nextCopy[id] < 0 && mounted.liveUnits >= 0 ? mounted.liveUnits + content.unitCount : -1;
    this.shift[id] = firstUnit - content.firstUnit;
    mounted.fileOfUnit.fill(id, content.firstUnit, content.firstUnit + content.unitCount);
    this.fileOfUnit.fill(id, firstUnit, firstUnit + content.unitCount);
  }

  /** Files that follow each other here mostly do in their segment too, and are copied as one. */
  private fillColumns(): void {
    const files = this.files.filter(({ content }) => content.unitCount);
    let first = files[0];
    for (const [at, { id, content }] of files.entries()) {
      const next = files[at + 1];
      if (next?.content.segment === content.segment && this.shift[next.id] === this.shift[id]) continue;
      const { columns } = (this.mounted.get(content.segment) as Mounted).segment;
      const [start, end] = [first.content.firstUnit, content.firstUnit + content.unitCount];
      for (const name of UNIT_COLUMNS) this.columns[name].set(columns[name].subarray(start, end), first.firstUnit);
      first = next;
    }
  }

  private countAt({ segment: { starts, units }, fileOfUnit, liveUnits }: Mounted, place: number): number {
    if (liveUnits === fileOfUnit.length) return starts[place + 1] - starts[place];
    let count = 0;
    for (let at = starts[place]; at < starts[place + 1]; at++) {
      for (let file = fileOfUnit[units[at]]; file >= 0; file = this.nextCopy[file]) count++;
    }
    return count;
  }

  private collect(key: number): Postings {
    const { nextCopy, shift } = this;
    // A unit holds a term at most once, so there is always room.
    if (scratch.units.length < this.unitCount) scratch = newPostings(this.unitCount);
    const { units, marks } = scratch;
    let length = 0;
    for (const { segment, fileOfUnit } of this.mounted.values()) {
      const place = placeOfKey(segment.keys, key);
      if (place < 0) continue;
      const { starts, units: segmentUnits, marks: segmentMarks } = segment;
      for (let at = starts[place], end = starts[place + 1]; at < end; at++) {
        const unit = segmentUnits[at];
        for (let file = fileOfUnit[unit]; file >= 0; file = nextCopy[file]) {
          units[length] = unit + shift[file];
          marks[length++] = segmentMarks[at];
        }
      }
    }
    if (length === 0) return NO_POSTINGS;
    return { units: units.slice(0, length), marks: marks.slice(0, length) };
  }
}

const NO_POSTINGS = newPostings(0);
let scratch = NO_POSTINGS;

function newPostings(length: number): Postings {
  return { units: new Uint32Array(length), marks: new Int32Array(length) };
}
