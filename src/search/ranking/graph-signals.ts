import type { Graph } from '../../graph/graph.ts';
import { rulesFor } from '../../graph/languages/index.ts';
import { isLarge } from '../../graph/scale.ts';
import { definitionKey } from '../../index/marks.ts';
import { HAS_BODY } from '../../index/segment.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { CALLABLE_KINDS, SYMBOL_KINDS, type SymbolFact, unqualified } from '../../languages/facts.ts';
import { callKey, useKey } from '../../languages/references.ts';
import { sum } from '../../support/collections.ts';

export interface Scored {
  unit: number;
  /** The sum of its signals. One point is about a factor of e in the odds of being the answer. */
  points: number;
  /** Each signal's share of the points. */
  explain(): Record<string, number>;
}

const DECLARATIONS_FOLLOWED = 5;
const FEW_IMPLEMENTATIONS = 3;
const HITS_EXPANDED = 3;
const NEIGHBOURS_A_HIT = 4;
const NEIGHBOUR_GAP = 1;
// Finding callers or implementations reads every file that writes the name.
const MAX_FILES_READ = 40;
const MAX_BYTES_READ = 300_000;

export function byPoints(a: Scored, b: Scored): number {
  return b.points - a.points || a.unit - b.unit;
}

export function hasFewCallers(snapshot: Snapshot, unit: number): boolean {
  const name = shortName(snapshot, unit);
  return snapshot.count(callKey(name)) <= MAX_FILES_READ && isQuickToRead(snapshot, [callKey(name), useKey(name)]);
}

/** In a large repository most files are not in memory, so their size counts too. */
function isQuickToRead(snapshot: Snapshot, keys: string[]): boolean {
  if (!isLarge(snapshot)) return true;
  return sum(keys.flatMap((key) => snapshot.filesWith(key)).map(({ size }) => size)) <= MAX_BYTES_READ;
}

/** The signatures that stand above an overloaded function are one hit with it. */
export function foldOverloads(snapshot: Snapshot, ranked: Scored[]): Scored[] {
  const isSignature = (unit: number): boolean => {
    if (!CALLABLE_KINDS.has(SYMBOL_KINDS[snapshot.columns.kind[unit]])) return false;
    if (
      snapshot.fileOfUnit[unit + 1] !== snapshot.fileOfUnit[unit] ||
      snapshot.nameOf(unit + 1) !== snapshot.nameOf(unit)
    )
      return false;
    if (!(snapshot.columns.flags[unit] & HAS_BODY)) return true;
    if (rulesFor(snapshot.fileOf(unit).language).overloads) return false;
    const { bodyStart, span } = snapshot.unit(unit).symbol as SymbolFact;
    return snapshot.source(snapshot.fileOf(unit)).text.slice(bodyStart, span[1]) === '...';
  };
  const byUnit = new Map<number, Scored>();
  for (const hit of ranked) {
    let last = hit.unit;
    while (isSignature(last)) last++;
    const unit = snapshot.columns.flags[last] & HAS_BODY ? last : hit.unit;
    if (!byUnit.has(unit)) byUnit.set(unit, { ...hit, unit });
  }
  return [...byUnit.values()];
}

/** An implementation inherits what its declaration matched, doc comment included, and ranks just above it. */
export function liftImplementations(graph: Graph, ranked: Scored[], isEligible: (unit: number) => boolean): Scored[] {
  const { snapshot } = graph;
  const { kind, flags } = snapshot.columns;
  const byUnit = new Map(ranked.map((hit) => [hit.unit, hit]));
  for (const declaration of ranked.slice(0, DECLARATIONS_FOLLOWED)) {
    const { unit } = declaration;
    if (flags[unit] & HAS_BODY || !CALLABLE_KINDS.has(SYMBOL_KINDS[kind[unit]])) continue;
    const key = definitionKey(shortName(snapshot, unit));
    if (snapshot.count(key) > MAX_FILES_READ || !isQuickToRead(snapshot, [key])) continue;
    const implementations = graph.implementations(unit).filter((other) => flags[other] & HAS_BODY && isEligible(other));
    // Of many, only one that matches for itself stands out.
    const best = ranked.find((hit) => implementations.includes(hit.unit))?.unit;
    const lifted = implementations.length <= FEW_IMPLEMENTATIONS ? implementations : best === undefined ? [] : [best];
    for (const other of lifted) raise(byUnit, other, declaration.points + 0.01, 'implements');
  }
  return [...byUnit.values()].sort(byPoints);
}

/** Puts the best hits' callees and callers close behind them. */
export function addNeighbours(graph: Graph, ranked: Scored[], isEligible: (unit: number) => boolean): Scored[] {
  const byUnit = new Map(ranked.map((hit) => [hit.unit, hit]));
  const pointsOf = (unit: number): number => byUnit.get(unit)?.points ?? -1e9;
  for (const { unit, points } of ranked.slice(0, HITS_EXPANDED)) {
    const callers = hasFewCallers(graph.snapshot, unit) ? graph.callers(unit).map(({ from }) => from) : [];
    const neighbours = [...new Set([...graph.callees(unit).map(({ to }) => to), ...callers])]
      .filter((other) => other !== unit && isEligible(other))
      .sort((a, b) => pointsOf(b) - pointsOf(a) || a - b);
    for (const [place, other] of neighbours.slice(0, NEIGHBOURS_A_HIT).entries()) {
      raise(byUnit, other, points - NEIGHBOUR_GAP * (1 + place / 2), 'neighbour');
    }
  }
  return [...byUnit.values()].sort(byPoints);
}

function raise(byUnit: Map<number, Scored>, unit: number, points: number, signal: string): void {
  const own = byUnit.get(unit);
  if (own && own.points >= points) return;
  const explain = (): Record<string, number> => {
    const shares = own?.explain() ?? {};
    return { ...shares, [signal]: (shares[signal] ?? 0) + points - (own?.points ?? 0) };
  };
  byUnit.set(unit, { unit, points, explain });
}

function shortName(snapshot: Snapshot, unit: number): string {
  const name = snapshot.nameOf(unit);
  return unqualified(name);
}
