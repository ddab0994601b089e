import { PithError } from '../../support/error.ts';
import type { Tier } from '../modes.ts';
import { EFFORT_OF_TIER, recommend } from '../recommend.ts';
import type { AppServer } from './app-server.ts';

export interface CodexModel {
  model: string;
  description?: string;
  hidden?: boolean;
  isDefault?: boolean;
  /** The model that replaces it. */
  upgrade?: string | null;
  supportedReasoningEfforts?: { reasoningEffort: string }[];
  defaultReasoningEffort?: string;
}

export interface ModelChoice {
  model: string;
  effort?: string;
  reason: string;
}

interface ModelPage {
  data: CodexModel[];
  nextCursor?: string | null;
}

const PAGE_SIZE = 10;
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

// Codex lists no tiers or prices, and its models' names change. Their descriptions say what they are for.
const ECONOMY = /\b(affordable|cheap\w*|cost.effi\w+|eas(y|ier)|simpler?|small(er|est)?|lightweight|mini|nano)\b/i;
const POWERFUL = /\b(most (capable|intelligent|powerful)|complex|hard(est)?|frontier|flagship|deep(est)?|strongest)\b/i;
const SUPERSEDED = /\b(legacy|previous|older|deprecated)\b/i;

export async function listModels(server: AppServer): Promise<CodexModel[]> {
  const models: CodexModel[] = [];
  // Adding to a set while walking it visits each cursor once, even if Codex repeats one.
  const cursors = new Set<string | null>([null]);
  for (const cursor of cursors) {
    const { data, nextCursor } = await server.request<ModelPage>('model/list', { cursor, limit: PAGE_SIZE });
    models.push(...data);
    if (nextCursor) cursors.add(nextCursor);
  }
  return models;
}

/** `pinned` is the user's own model for the tier. Their provider may serve models that Codex does not list. */
export function chooseModel(models: CodexModel[], tier: Tier, pinned?: string): ModelChoice {
  if (pinned) {
    const listed = models.find(({ model }) => model === pinned);
    const effort = listed ? effortFor(listed, tier) : EFFORT_OF_TIER[tier];
    return { model: pinned, effort, reason: `It is set as runner.models.${tier}.` };
  }
  const standing = ({ upgrade, description = '', isDefault }: CodexModel): number =>
    upgrade || SUPERSEDED.test(description) ? 2 : Number(!isDefault);
  const catalogue = models
    .filter(({ hidden }) => !hidden)
    .sort((a, b) => standing(a) - standing(b))
    .map((listed) => ({ ...listed, id: listed.model, tier: tierOf(listed) }));
  const { model, reason } = recommend(catalogue, { tier, capabilities: [], inputTokens: 0, outputTokens: 0 });
  if (!model)
    throw new PithError('no_model', `Codex lists no model. Name one as runner.models.${tier} in config.toml.`);
  return { model: model.id, effort: effortFor(model, tier), reason };
}

function tierOf({ model, description = '' }: CodexModel): Tier {
  if (ECONOMY.test(`${model} ${description}`)) return 'economy';
  return POWERFUL.test(description) ? 'powerful' : 'balanced';
}

/** The supported effort nearest to the tier's, and the higher of two that are equally near. */
function effortFor(
  { supportedReasoningEfforts = [], defaultReasoningEffort }: CodexModel,
  tier: Tier,
): string | undefined {
  const distance = (effort: string): number =>
    Math.abs(EFFORTS.indexOf(effort) - EFFORTS.indexOf(EFFORT_OF_TIER[tier]) - 0.1);
  const supported = EFFORTS.filter((effort) => supportedReasoningEfforts.some((one) => one.reasoningEffort === effort));
  return supported.sort((a, b) => distance(a) - distance(b))[0] ?? defaultReasoningEffort;
}
