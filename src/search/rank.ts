import type { Graph } from '../graph/graph.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import type { Query } from './query.ts';
import { highest } from './ranking/candidates.ts';
import { addNeighbours, byPoints, foldOverloads, liftImplementations, type Scored } from './ranking/graph-signals.ts';
import { measureSignals, SIGNAL_NAMES, SIGNALS } from './ranking/signals.ts';
import { type Survey, type SurveyOptions, surveyOf } from './ranking/survey.ts';
import FITTED_WEIGHTS from './ranking/weights.json';
import { repeatPenalties, type Weights, weightsFor } from './ranking/weights.ts';

export interface RankedUnit extends Scored {
  file: IndexedFile;
  /** 1 for the best hit, falling towards 0. */
  score: number;
}

export interface Ranking {
  /** Best first. */
  hits: RankedUnit[];
  /** How many units matched at all. */
  total: number;
  /** The most of the query, from 0 to 1, that any one candidate or its file holds. */
  strength: number;
}

/** By name, the points that a unit gets whatever the query. They only reorder the units that match it best. */
export type Priors = Record<string, (unit: number) => number>;

export interface RankOptions extends SurveyOptions {
  limit: number;
  /** Off, the order is that of the first pass alone. */
  rerank?: boolean;
  /** Whether further hits from one file give way to other files. Default: yes. */
  diversify?: boolean;
  weights?: Weights;
  priors?: Priors;
  /** With it, implementations rank above their declarations. */
  graph?: Graph;
  /** Also bring in the best hits' callers and callees. Needs `graph`. */
  withNeighbours?: boolean;
  /** Order by `similarities`, with only the role of the file beside them. */
  byMeaningAlone?: boolean;
}

// These depend on the embedding model, so they are not fitted with the rest.
const SEMANTIC_WEIGHT = { prose: 2, other: 0.5, alone: 8 };

// How many points below the best a hit's score has fallen to 1/e.
const SCORE_SOFTNESS = 5;
// A name's words alone are never a good match for the name.
const MISSING_NAME_SHARE = 0.3;

/** The one ranker: the units that best answer a query. The order does not depend on `limit`, so pages line up. */
export function rank(snapshot: Snapshot, query: Query, options: RankOptions): Ranking {
  const survey = surveyOf(snapshot, query, options);
  const { rough } = survey;
  const reranked =
    options.rerank === false ? [] : followGraph(survey, foldOverloads(snapshot, rerank(survey, options)), options);
  for (const { unit } of reranked.length ? [...reranked, ...survey.candidates] : []) rough[unit] = 0;
  const total = reranked.length + countMatches(rough);
  const scored = reranked.slice(0, options.limit);
  if (scored.length < options.limit) {
    const rest = highest(rough, options.limit - scored.length);
    const shift = scored.length ? scored[scored.length - 1].points - rough[rest[0]] : 0;
    for (const unit of rest)
      scored.push({ unit, points: shift + rough[unit], explain: () => ({ first_pass: shift + rough[unit] }) });
  }
  const hits = scored.map((hit) => ({
    ...hit,
    file: snapshot.fileOf(hit.unit),
    score: Math.exp((hit.points - scored[0].points) / SCORE_SOFTNESS),
  }));
  return { hits, total, strength: strengthOf(survey) };
}

function countMatches(scores: Float32Array): number {
  let count = 0;
  for (let unit = 0; unit < scores.length; unit++) count += +(scores[unit] > 0);
  return count;
}

function followGraph(
  { snapshot, statistics }: Survey,
  ranked: Scored[],
  { graph, withNeighbours, filter }: RankOptions,
): Scored[] {
  if (!graph) return ranked;
  const isEligible = (unit: number): boolean => {
    const { id, path } = snapshot.fileOf(unit);
    return statistics.isSource[id] === 1 && (filter?.(path) ?? true);
  };
  const lifted = liftImplementations(graph, ranked, isEligible);
  return withNeighbours ? addNeighbours(graph, lifted, isEligible) : lifted;
}

function strengthOf({ candidates, pass, pointers, wantedName }: Survey): number {
  const held = candidates.map(({ evidence, file }) => (evidence.anywhere + pass.file.coverage[file.id]) / 2);
  const share = Math.max(0, ...held) / (pass.mass + pass.unknownMass);
  if (!wantedName) return share;
  return wantedName.isDefined || wantedName.writers.size || pointers.located.size ? 1 : share * MISSING_NAME_SHARE;
}

function rerank(
  survey: Survey,
  { weights = FITTED_WEIGHTS, similarities, byMeaningAlone, diversify = true, priors = {} }: RankOptions,
): Scored[] {
  const { candidates, query } = survey;
  const columns = new Map<string, ArrayLike<number>>();
  const signalWeights = weightsFor(query, weights);
  for (const [index, column] of measureSignals(survey).entries()) {
    const name = SIGNAL_NAMES[index];
    if (!signalWeights[index] || (byMeaningAlone && SIGNALS[name].group !== 'role')) continue;
    columns.set(
      name,
      column.map((value) => value * signalWeights[index]),
    );
  }
  if (similarities) columns.set('semantic', semanticColumn(survey, similarities, byMeaningAlone));
  for (const [name, pointsOf] of Object.entries(priors)) {
    columns.set(
      name,
      candidates.map(({ unit }) => pointsOf(unit)),
    );
  }
  const points = new Float64Array(candidates.length);
  const add = (column: ArrayLike<number>): void => {
    for (let slot = 0; slot < points.length; slot++) points[slot] += column[slot];
  };
  for (const column of columns.values()) add(column);
  if (diversify) {
    const penalties = repeatPenalties(
      query,
      points,
      candidates.map(({ file }) => file.id),
    ).map((penalty) => -penalty);
    columns.set('same_file', penalties);
    add(penalties);
  }
  return candidates
    .map(({ unit }, slot) => ({
      unit,
      points: points[slot],
      explain: () =>
        Object.fromEntries([...columns].map(([name, column]) => [name, column[slot]]).filter(([, share]) => share)),
    }))
    .sort(byPoints);
}

/** Cosines differ in range from model to model, so they are measured from the candidates' mean up to their best. */
function semanticColumn({ candidates, query }: Survey, similarities: Float32Array, isAlone?: boolean): number[] {
  const cosines = candidates.map(({ unit }) => similarities[unit]);
  const mean = cosines.reduce((total, cosine) => total + cosine, 0) / cosines.length;
  const spread = Math.max(...cosines) - mean || 1;
  const prose = query.shape.sentence + query.shape.concept;
  const weight = isAlone ? SEMANTIC_WEIGHT.alone : prose * SEMANTIC_WEIGHT.prose + (1 - prose) * SEMANTIC_WEIGHT.other;
  return cosines.map((cosine) => weight * Math.max(-1, (cosine - mean) / spread));
}
