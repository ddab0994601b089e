import { TIERS, type Tier } from './modes.ts';

export interface CatalogueModel {
  id: string;
  tier: Tier;
  capabilities?: string[];
  input_cost_per_million?: number;
  output_cost_per_million?: number;
}

export interface Needs {
  tier: Tier;
  capabilities: string[];
  /** The sizes at which prices are compared. */
  inputTokens: number;
  outputTokens: number;
  /** The model in use. It wins a tie, since a switch loses the prompt cache. */
  selectedId?: string;
}

export interface Recommendation<Model> {
  model?: Model;
  reason: string;
}

export const EFFORT_OF_TIER: Record<Tier, string> = { economy: 'low', balanced: 'medium', powerful: 'high' };

/**
 * The cheapest capable model of the tier. Failing that, of the next stronger tier, and last of a weaker one. Among
 * equals, the catalogue's order decides.
 */
export function recommend<Model extends CatalogueModel>(catalogue: Model[], needs: Needs): Recommendation<Model> {
  if (catalogue.length === 0) return { reason: 'The catalogue is empty: list your models in `models`.' };
  const has = ({ capabilities = [] }: Model, wanted: string): boolean =>
    capabilities.some((capability) => capability.toLowerCase() === wanted.toLowerCase());
  const capable = catalogue.filter((model) => needs.capabilities.every((wanted) => has(model, wanted)));
  if (capable.length === 0) {
    const absent = needs.capabilities.filter((wanted) => !catalogue.some((model) => has(model, wanted)));
    const lack = absent.length ? absent.join(', ') : `all of ${needs.capabilities.join(', ')}`;
    return { reason: `No model in the catalogue has ${lack}.` };
  }
  const surplus = (model: Model): number => TIERS.indexOf(model.tier) - TIERS.indexOf(needs.tier);
  const distance = (model: Model): number => (surplus(model) >= 0 ? surplus(model) : TIERS.length - surplus(model));
  // An unknown price must not pass for a low one.
  const cost = (model: Model): number => costOf(model, needs) ?? Number.MAX_VALUE;
  const isSelected = ({ id }: Model): number => Number(id === needs.selectedId);
  const [model] = capable.toSorted(
    (a, b) => distance(a) - distance(b) || cost(a) - cost(b) || isSelected(b) - isSelected(a),
  );
  const choice = `the ${costOf(model, needs) === undefined ? '' : 'cheapest '}${model.tier} model that fits`;
  if (surplus(model) === 0) return { model, reason: `It is ${choice}.` };
  const caution = surplus(model) < 0 ? ', and weaker than the task calls for' : '';
  return { model, reason: `No ${needs.tier} model fits. This is ${choice}${caution}.` };
}

/** The price of one call that uses the whole context budget and output limit. */
export function costOf(model: CatalogueModel, { inputTokens, outputTokens }: Needs): number | undefined {
  const { input_cost_per_million: input, output_cost_per_million: output } = model;
  if (input === undefined && output === undefined) return undefined;
  return ((input ?? output ?? 0) * inputTokens + (output ?? input ?? 0) * outputTokens) / 1e6;
}
