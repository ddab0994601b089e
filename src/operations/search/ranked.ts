import { readFileSync } from 'node:fs';
import { graphOf } from '../../graph/graph.ts';
import { parseQuery, type Query } from '../../search/query.ts';
import { type Ranking, type RankOptions, rank } from '../../search/rank.ts';
import type { Weights } from '../../search/ranking/weights.ts';
import { memoized } from '../../support/collections.ts';
import { messageOf, PithError } from '../../support/error.ts';
import { decodeText } from '../../support/text.ts';
import type { Call } from '../call.ts';
import { similarities } from '../embeddings/similarities.ts';
import type { Scope } from '../remote/scopes.ts';
import { priorsFor } from './priors.ts';

export type RankingMode = 'auto' | 'keyword' | 'semantic' | 'hybrid';

type Expansion = 'auto' | 'none' | 'graph';

export interface ScopeRanking extends Ranking {
  effectiveMode: Exclude<RankingMode, 'auto'>;
  fallback?: { reason: 'embedding_unavailable'; message: string };
}

// Nearly every query that has an answer finds more of itself than this in one place.
const WEAK_STRENGTH = 0.35;
const WEAK_REPORT_STRENGTH = 0.39;
const TITLE_LENGTH = 200;

const weightsOf = memoized(({ weights: file }: { weights?: string }): Weights | undefined => {
  try {
    return file === undefined ? undefined : (JSON.parse(decodeText(readFileSync(file))) as Weights);
  } catch (error) {
    throw new PithError('invalid_config', `search.weights: ${messageOf(error)}`);
  }
});

/** Ranks one scope as the settings and the mode ask. `auto` is hybrid where embeddings are switched on. */
export async function rankScope(
  call: Call,
  { snapshot, filter, local }: Scope,
  query: Query,
  {
    mode,
    expand,
    ...options
  }: Pick<RankOptions, 'limit' | 'diversify' | 'alsoConsider' | 'priors'> & { mode: RankingMode; expand: Expansion },
): Promise<ScopeRanking> {
  const { search } = call.config;
  const graph = local && expand !== 'none' ? graphOf(snapshot) : undefined;
  const settings = {
    ...options,
    graph,
    withNeighbours: expand === 'graph',
    filter,
    rerank: search.rerank,
    weights: weightsOf(search),
    priors: { ...options.priors, ...(local && (await priorsFor(call, local))) },
  };
  const noVectors = { status: 'off', message: 'A Zoekt server has no embeddings.' } as const;
  const found = mode === 'keyword' || !local ? noVectors : await similarities(call, local, query.text);
  if (found.status === 'ready') {
    const ranking = rank(snapshot, query, {
      ...settings,
      similarities: found.scores,
      byMeaningAlone: mode === 'semantic',
    });
    return { ...ranking, effectiveMode: mode === 'semantic' ? mode : 'hybrid' };
  }
  if (mode === 'semantic') throw new PithError('embedding_unavailable', found.message);
  const ranking: ScopeRanking = { ...rank(snapshot, query, settings), effectiveMode: 'keyword' };
  if (mode === 'hybrid' || found.status === 'unavailable') {
    ranking.fallback = { reason: 'embedding_unavailable', message: found.message };
    call.warnings.set('embedding_unavailable', `Answered by keyword. ${found.message}`);
  }
  return ranking;
}

/** Says so when even the best hit holds little of the query. Each ranking is that of the scope in its place. */
export function warnIfWeak(call: Call, query: Query, scopes: Scope[], rankings: ScopeRanking[]): boolean {
  const verdicts = rankings.flatMap(({ total, effectiveMode, strength }, index) =>
    total > 0 && effectiveMode !== 'semantic' ? [holdsLittle(scopes[index], query, strength)] : [],
  );
  const isWeak = verdicts.length > 0 && !verdicts.includes(false);
  const where = scopes.some(({ filter }) => filter) ? ' in that path' : '';
  const finding = query.shape.name ? `Nothing${where} is defined with that name.` : 'No place holds much of the query.';
  if (isWeak) call.warnings.set('weak_match', `${finding} These are the closest.`);
  return isWeak;
}

/** A report always holds much that no code does, so its first line counts as much as all of it. */
function holdsLittle({ snapshot, filter }: Scope, query: Query, strength: number): boolean {
  if (!query.shape.report) return strength < WEAK_STRENGTH;
  if (strength >= WEAK_REPORT_STRENGTH) return false;
  const title = parseQuery(query.text.trim().slice(0, TITLE_LENGTH).split('\n')[0]);
  return (strength + rank(snapshot, title, { limit: 1, filter, rerank: false }).strength) / 2 < WEAK_REPORT_STRENGTH;
}

export function modeData([first]: ScopeRanking[]): Record<string, unknown> {
  return { effective_mode: first?.effectiveMode, fallback: first?.fallback };
}
