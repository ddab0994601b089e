import type { Graph } from '../../graph/graph.ts';
import { CALLABLE_KINDS, SYMBOL_KINDS } from '../../languages/facts.ts';
import { sum } from '../../support/collections.ts';
import type { Priors, RankedUnit } from '../rank.ts';
import { hasFewCallers } from './graph-signals.ts';

const HITS_FOLLOWED = 12;
const FILES_OPENED = 8;
const MOST_UNITS_A_FILE = 300;
const MOST_CALLERS = 40;
// Fitted on where the answers lay that the best hits missed.
const POINTS = { callee: 0.75, caller: 0.5 };
const FAINT_LINK = 0.02;

/**
 * Where to look when the best hits were not the answer: at what they call, at their callers, and at the other functions
 * of their files, whether or not these hold a word of the query.
 */
export function surroundingsOf(graph: Graph, hits: RankedUnit[]): { alsoConsider: number[]; priors: Priors } {
  const { snapshot } = graph;
  const isCallable = (unit: number): boolean => CALLABLE_KINDS.has(SYMBOL_KINDS[snapshot.columns.kind[unit]]);
  const oddsOf = ({ points }: RankedUnit): number => Math.exp(points - hits[0].points);
  const allOdds = sum(hits.map(oddsOf));
  const linked = (neighboursOf: (unit: number) => number[]): Map<number, number> => {
    const links = new Map<number, number>();
    for (const hit of hits.slice(0, HITS_FOLLOWED)) {
      const units = [...new Set(neighboursOf(hit.unit))].filter((unit) => unit !== hit.unit && isCallable(unit));
      for (const unit of units)
        links.set(unit, (links.get(unit) ?? 0) + oddsOf(hit) / allOdds / Math.sqrt(units.length));
    }
    return links;
  };
  const callees = linked((unit) => graph.callees(unit).map(({ to }) => to));
  const callers = linked((unit) =>
    (hasFewCallers(snapshot, unit) ? graph.callers(unit) : []).slice(0, MOST_CALLERS).map(({ from }) => from),
  );
  const siblings = [...new Set(hits.map(({ file }) => file))]
    .slice(0, FILES_OPENED)
    .flatMap(({ firstUnit, content }) =>
      Array.from({ length: Math.min(MOST_UNITS_A_FILE, content.unitCount) }, (_, at) => firstUnit + at).filter(
        isCallable,
      ),
    );
  const pointsBy = (links: Map<number, number>, points: number) => (unit: number) =>
    points * Math.log1p((links.get(unit) ?? 0) / FAINT_LINK);
  return {
    alsoConsider: [...callees.keys(), ...callers.keys(), ...siblings],
    priors: { callee: pointsBy(callees, POINTS.callee), caller: pointsBy(callers, POINTS.caller) },
  };
}
