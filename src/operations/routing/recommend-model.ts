import * as z from 'zod';
import { MODE_PROFILES, TIERS } from '../../routing/modes.ts';
import { costOf, EFFORT_OF_TIER, recommend } from '../../routing/recommend.ts';
import { defineOperation } from '../operation.ts';
import { repository, request } from './parameters.ts';

const name = z.string().min(1).max(200);
const names = z.array(name).max(100);
const price = z.number().min(0).optional();
const model = z.object({
  id: name,
  tier: z.enum(TIERS),
  capabilities: names.optional(),
  input_cost_per_million: price,
  output_cost_per_million: price,
});

const POLICIES = ['auto', 'guarded', 'manual', 'enforced', 'advisory'] as const;
const SWITCH_MODES = {
  auto: 'automatic',
  enforced: 'automatic',
  guarded: 'confirm',
  manual: 'advisory',
  advisory: 'advisory',
} as const;
const ADVICE = {
  automatic: 'Switch to it.',
  confirm: 'Ask the user before switching to it.',
  advisory: 'This is advice only: do not switch.',
};

export const recommendModel = defineOperation({
  name: 'recommend_model',
  toolset: 'routing',
  description:
    'Pick the cheapest model of your catalogue that suits a request, with reasoning effort and output limit.',
  purpose:
    'Which model should do this task, which LLM or tier is best or enough? Choose between a small, cheaper model ' +
    'and a stronger, more capable, expensive model, or whether to switch, downgrade or escalate, to save cost and ' +
    'money.',
  followups: ['discover_context'],
  input: z.object({
    request,
    repository,
    models: z.array(model).max(1000).default([]).describe('The models to choose from'),
    required_capabilities: names.default([]),
    selected_model_id: name.optional().describe('The model in use'),
    policy: z.enum(POLICIES).default('auto'),
  }),
  async run({ request, repository, models, required_capabilities, selected_model_id, policy }) {
    const { classify } = await import('../../routing/classify.ts');
    const { mode, tier, confidence, reasons } = classify(request, repository);
    const { budgetTokens, maxOutputTokens, escalationTriggers } = MODE_PROFILES[mode];
    const needs = {
      tier,
      capabilities: required_capabilities,
      inputTokens: budgetTokens,
      outputTokens: maxOutputTokens,
      selectedId: selected_model_id,
    };
    const { model, reason } = recommend(models, needs);
    const switchMode = SWITCH_MODES[policy];
    const differs = !!model && model.id !== selected_model_id;
    const shouldSwitch = differs && switchMode !== 'advisory';
    const advice = differs ? ADVICE[switchMode] : 'Keep the current model.';
    return {
      text: [
        `${model ? `${model.id}.` : 'No model fits.'} ${reason} ${advice}`,
        `${mode}, ${tier} tier: ${reasons.join('; ')}`,
        `Reasoning effort ${EFFORT_OF_TIER[tier]}, up to ${maxOutputTokens} output tokens.`,
        `Escalate if ${escalationTriggers.join('; ')}.`,
      ].join('\n'),
      data: {
        model_id: model?.id ?? null,
        tier: model?.tier ?? tier,
        required_tier: tier,
        reason,
        reasoning_effort: EFFORT_OF_TIER[tier],
        max_output_tokens: maxOutputTokens,
        estimated_cost: (model && costOf(model, needs)) ?? null,
        escalation_triggers: escalationTriggers,
        switch_mode: switchMode,
        should_switch: shouldSwitch,
        requires_confirmation: shouldSwitch && switchMode === 'confirm',
        mode,
        confidence,
        reasons,
        budget_tokens: budgetTokens,
      },
    };
  },
});
