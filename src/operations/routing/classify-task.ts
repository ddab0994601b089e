import * as z from 'zod';
import { MODE_PROFILES } from '../../routing/modes.ts';
import { defineOperation } from '../operation.ts';
import { repository, request } from './parameters.ts';

export const classifyTask = defineOperation({
  name: 'classify_task',
  command: 'classify',
  toolset: 'routing',
  description: 'Classify a request as a simple or complex bug, architecture or implementation, with a context budget.',
  purpose:
    'What kind of task is this, what type, sort or category? Triage, label, assess or estimate how hard or big it ' +
    'is: its complexity, whether it is a quick fix or a redesign, and how much context it needs.',
  followups: ['recommend_model', 'discover_context'],
  input: z.object({ request, repository }),
  positional: 'request',
  async run({ request, repository }) {
    const { classify } = await import('../../routing/classify.ts');
    const { mode, tier, confidence, reasons } = classify(request, repository);
    const { budgetTokens, strategy } = MODE_PROFILES[mode];
    return {
      text: [
        `${mode} (confidence ${confidence}), ${tier} tier, ${budgetTokens} tokens of context`,
        ...reasons.map((reason) => `- ${reason}`),
        strategy,
      ].join('\n'),
      data: { mode, tier, confidence, reasons, budget_tokens: budgetTokens, strategy },
    };
  },
});
