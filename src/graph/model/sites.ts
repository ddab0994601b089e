import { lastNameStart } from '../../languages/references.ts';
import { type PackedRows, type Row, Rows } from '../../languages/rows.ts';
import { floorIndex } from '../../support/collections.ts';
import { type FileModel, isCall, isConstructorReference, type Site, type SiteKind } from './model.ts';
import { scopeAt } from './scopes.ts';

/** A file's sites, in the order of their names. Most questions need few of them, so each is made when it is asked for. */
export class Sites {
  private readonly calls: Rows;
  private readonly uses: Rows;
  /** By site: where its name starts, and its row among the calls and then the uses. */
  private readonly names: Sorted;
  /** By row: where the name ends. */
  private readonly nameEnds: number[] = [];
  /** By call: where it starts, and its site. */
  private readonly callStarts: Sorted;
  private readonly made = new Map<number, Site>();

  constructor(
    private readonly file: FileModel,
    packed: PackedRows,
  ) {
    this.calls = new Rows(packed, 'call');
    this.uses = new Rows(packed, 'use');
    const nameStarts: number[] = [];
    const starts: number[] = [];
    for (let index = 0; index < this.calls.starts.length + this.uses.starts.length; index++) {
      const { name, value, start, end } = this.row(index);
      const span = name ?? value ?? [start, end];
      nameStarts.push(lastNameStart(file.source.text, span[0], span[1]));
      this.nameEnds.push(span[1]);
      starts.push(value?.[0] ?? start);
    }
    // Of the rows with one name, the first counts.
    this.names = sortedBy(nameStarts, (offset, before) => offset !== before);
    this.callStarts = sortedBy(this.names.places.map((row) => (row < this.calls.starts.length ? starts[row] : -1)));
  }

  /** Those whose names start in a stretch of the file. */
  between(start = 0, end = Infinity): Site[] {
    const first = this.lastBefore(start) + 1;
    return Array.from({ length: this.lastBefore(end) + 1 - first }, (_, index) => this.at(first + index));
  }

  named(name: string): Site[] {
    const { offsets, places } = this.names;
    const { text } = this.file.source;
    const found: Site[] = [];
    for (let index = 0; index < offsets.length; index++) {
      const at = offsets[index];
      if (this.nameEnds[places[index]] - at === name.length && text.startsWith(name, at)) found.push(this.at(index));
    }
    return found;
  }

  /** The longest call that starts at an offset and ends by `end`. */
  callFrom(start: number, end: number): Site | undefined {
    const { offsets, places } = this.callStarts;
    let longest: Site | undefined;
    for (let index = floorIndex(offsets, start); offsets[index] === start; index--) {
      const site = this.at(places[index]);
      const hasArguments = isCall(site) && site.end > site.at + site.name.length && !isConstructorReference(site);
      if (hasArguments && site.end <= end && site.end >= (longest?.end ?? 0)) longest = site;
    }
    return longest;
  }

  /** The index of the last site whose name starts before an offset, or -1. */
  lastBefore(offset: number): number {
    return floorIndex(this.names.offsets, offset - 1);
  }

  at(index: number): Site {
    let site = this.made.get(index);
    if (!site) {
      const [at, place] = [this.names.offsets[index], this.names.places[index]];
      const row = this.row(place);
      const kind = (row.variant || (place < this.calls.starts.length ? 'call' : 'value')) as SiteKind;
      const [start, end] = row.value ?? [row.start, row.end];
      const name = this.file.source.text.slice(at, this.nameEnds[place]);
      site = { kind, name, at, start, end, scope: scopeAt(this.file, at), receiver: row.receiver };
      this.made.set(index, site);
    }
    return site;
  }

  private row(index: number): Row {
    const { length } = this.calls.starts;
    return index < length ? this.calls.at(index) : this.uses.at(index - length);
  }
}

/** Ascending offsets, each with its place in the list that it came from. */
interface Sorted {
  offsets: number[];
  places: number[];
}

/** Negative offsets are left out. Offset and place share one number, since those sort without a callback. */
function sortedBy(offsets: number[], isKept: (offset: number, before?: number) => boolean = () => true): Sorted {
  const { length } = offsets;
  const keys = new Float64Array(length);
  for (let place = 0; place < length; place++) keys[place] = offsets[place] * length + place;
  keys.sort();
  const sorted: Sorted = { offsets: [], places: [] };
  for (let index = 0; index < length; index++) {
    const offset = Math.floor(keys[index] / length);
    if (offset < 0 || !isKept(offset, sorted.offsets.at(-1))) continue;
    sorted.offsets.push(offset);
    sorted.places.push(keys[index] - offset * length);
  }
  return sorted;
}
