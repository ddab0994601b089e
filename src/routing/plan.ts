import { sum } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { bestWithin } from '../tokens/fit.ts';

/** A piece of context that a task might be given. */
export interface Candidate {
  id: string;
  tokens: number;
  relevance: number;
  /** The ids of the candidates that must come with it. */
  depends_on?: string[];
  /** Taken before all others, if it fits. */
  required?: boolean;
}

export type OmissionReason = 'missing_dependency' | 'not_relevant' | 'max_items' | 'over_budget';

export interface Plan<Item> {
  /** Most relevant first. */
  selected: Item[];
  omitted: (Item & { reason: OmissionReason })[];
  tokens: number;
}

export function planContext<Item extends Candidate>(candidates: Item[], budget: number, maxItems?: number): Plan<Item> {
  const positions = new Map(candidates.map(({ id }, at) => [id, at]));
  const repeated = candidates.find(({ id }, at) => positions.get(id) !== at);
  if (repeated) throw new PithError('invalid_argument', `Two candidates have the id "${repeated.id}".`);

  // An unknown id stands for one more choice, which never fits.
  const unknown = candidates.length;
  const requiredValue = 1 + sum(candidates.map(({ relevance }) => relevance));
  const choices = candidates.map(({ tokens, relevance, required, depends_on = [] }) => ({
    cost: tokens,
    value: relevance + (required ? requiredValue : 0),
    needs: depends_on.map((id) => positions.get(id) ?? unknown),
  }));
  const chosen = new Set(bestWithin(budget, [...choices, { cost: budget + 1, value: 0 }], maxItems));
  const tokens = sum([...chosen].map((at) => candidates[at].tokens));

  const reasonFor = (at: number): OmissionReason => {
    const group = new Set([at]);
    for (const member of group) for (const need of choices[member]?.needs ?? []) group.add(need);
    if (group.has(unknown)) return 'missing_dependency';
    if (choices[at].value === 0) return 'not_relevant';
    const extra = sum([...group].map((member) => (chosen.has(member) ? 0 : choices[member].cost)));
    return tokens + extra > budget ? 'over_budget' : 'max_items';
  };
  const order = [...candidates.keys()].sort((a, b) => choices[b].value - choices[a].value);
  return {
    selected: order.filter((at) => chosen.has(at)).map((at) => candidates[at]),
    omitted: order.filter((at) => !chosen.has(at)).map((at) => ({ ...candidates[at], reason: reasonFor(at) })),
    tokens,
  };
}
