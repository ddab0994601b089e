import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import type { Unit } from '../../index/units.ts';
import { CALLABLE_KINDS } from '../../languages/facts.ts';
import type { RankedUnit } from '../../search/rank.ts';
import type { LineRange } from '../rows.ts';

/** A unit in a pack. The lines that items may show never overlap. */
export interface Item {
  number: number;
  unit: Unit;
  file: IndexedFile;
  /** How likely it is to be needed, from 1 for the best down. */
  likelihood: number;
  reason: string;
  /** Its opening, shown whenever it is. */
  head: LineRange;
  /** All that it may show: its doc comment above, and the rest of its body up to any other item. */
  reach: LineRange;
}

const HEAD_LINES = 40;
// A function that is only a little longer than a head is not worth cutting.
const WHOLE_LINES = 50;
const TYPE_HEAD_LINES = 12;
const SECTION_HEAD_LINES = 20;
// A task often needs several symbols, so later hits count for more than their odds of being the one best.
const SOFTNESS = 1.6;

// Fields and types are so short that they would otherwise crowd in ahead of the code that does the work.
const DECLARATION_SHARE = 0.4;

const REASONS: [signals: string[], reason: string][] = [
  [['exact_name', 'spelled', 'qualified'], 'named in the query'],
  [['frame'], 'in the stack trace'],
  [['implements'], 'implements a matching declaration'],
  [['verbatim'], 'holds the quoted text'],
  [['quote'], 'phrase'],
  [['name', 'name_early', 'name_in_title'], 'name'],
  [['used_by_best', 'neighbour', 'callee', 'caller'], 'linked to a better match'],
  [['file_spelled', 'file_frame', 'file_name'], 'file name'],
  [['semantic'], 'meaning'],
];
const TELLING_POINTS = 0.5;

/** Gives each hit, best first, the lines that no better one has. A hit inside another's head adds to that one. */
export function itemsOf(snapshot: Snapshot, hits: RankedUnit[], spelled: Set<string>): Item[] {
  const items: Item[] = [];
  for (const hit of hits) {
    const { file } = hit;
    const number = withShortHolder(snapshot, hit.unit);
    const unit = snapshot.unit(number);
    const isCode = CALLABLE_KINDS.has(unit.symbol?.kind ?? '') && unit.symbol?.bodyStart !== undefined;
    const likelihood =
      Math.exp((hit.points - hits[0].points) / SOFTNESS) * (isCode || hit === hits[0] ? 1 : DECLARATION_SHARE);
    const rivals = items.filter((item) => item.file === file);
    const holder = rivals.find(({ head }) => head[0] <= unit.line && unit.line <= head[1]);
    if (holder) holder.likelihood += likelihood / 2;
    else {
      const nextTaken = Math.min(...rivals.map(({ head }) => head[0]).filter((line) => line > unit.line));
      const head: LineRange = [unit.line, Math.min(headEnd(snapshot, number, unit), nextTaken - 1)];
      const top = unit.symbol ? snapshot.source(file).lineAt(unit.symbol.span[0]) : unit.line;
      items.push({
        number,
        unit,
        file,
        likelihood,
        reason: reasonFor(hit, spelled.has(unit.symbol?.name ?? '')),
        head,
        reach: [top, unit.endLine],
      });
    }
  }
  for (const item of items) {
    for (const { head, reach } of items.filter((other) => other !== item && other.file === item.file)) {
      if (head[0] > item.head[0]) item.reach[1] = Math.max(item.head[1], Math.min(item.reach[1], reach[0] - 1));
      else item.reach[0] = Math.max(item.reach[0], head[1] + 1);
    }
  }
  return items;
}

/** An inner function makes sense only with the function around it, where that is short. */
function withShortHolder(snapshot: Snapshot, number: number): number {
  const { symbol } = snapshot.unit(number);
  if (!symbol?.isLocal || symbol.parent < 0) return number;
  const parent = snapshot.fileOf(number).firstUnit + symbol.parent;
  return snapshot.columns.lines[parent] <= WHOLE_LINES ? withShortHolder(snapshot, parent) : number;
}

function headEnd(snapshot: Snapshot, number: number, { line, endLine, symbol }: Unit): number {
  const isCallable = !!symbol && CALLABLE_KINDS.has(symbol.kind);
  if (endLine - line < (isCallable ? WHOLE_LINES : SECTION_HEAD_LINES)) return endLine;
  if (!isCallable) return line + (symbol ? TYPE_HEAD_LINES : SECTION_HEAD_LINES) - 1;
  const source = snapshot.source(snapshot.fileOf(number));
  let last = line;
  for (let left = HEAD_LINES - 1; left > 0 && last < endLine; ) if (source.line(++last).trim()) left--;
  return last;
}

function reasonFor(hit: RankedUnit, isSpelled: boolean): string {
  const shares: Record<string, number> = { ...hit.explain(), spelled: +isSpelled };
  const telling = REASONS.filter(([signals]) => signals.some((signal) => shares[signal] >= TELLING_POINTS));
  return (
    telling
      .slice(0, 2)
      .map(([, reason]) => reason)
      .join(', ') || 'text'
  );
}
