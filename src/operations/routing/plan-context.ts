import * as z from 'zod';
import { planContext } from '../../routing/plan.ts';
import { tokenCounter } from '../../tokens/count.ts';
import { defineOperation } from '../operation.ts';
import { repoId } from '../parameters.ts';
import { blockReader } from './candidates.ts';
import { candidates, idOf } from './parameters.ts';

export const planContextOperation = defineOperation({
  name: 'plan_context',
  toolset: 'routing',
  description: 'Select the most relevant candidates that fit a token budget, each with what it depends on.',
  purpose:
    'Decide what goes into a prompt or context window when not everything fits. Given these candidates, choose, ' +
    'trim, narrow down or prioritise: which of these to keep or include and which to drop, the best subset under ' +
    'a token limit.',
  prerequisites: ['discover_context'],
  followups: ['read_source'],
  input: z.object({
    candidates: candidates.describe('From discover_context, or your own'),
    budget_tokens: z.int().min(0).default(4000),
    max_items: z.int().min(0).optional(),
    repo_id: repoId,
  }),
  async run({ candidates, budget_tokens, max_items, repo_id }, call) {
    const countTokens = await tokenCounter();
    const blockOf = blockReader(call, repo_id);
    const priced = candidates.map((given) => ({
      ...given,
      id: idOf(given),
      tokens: given.tokens ?? countTokens(blockOf(given)),
      content: undefined,
    }));
    const { selected, omitted, tokens } = planContext(priced, budget_tokens, max_items);
    const lacking = omitted.filter(({ required }) => required).length;
    if (lacking) call.warnings.set('required_omitted', `${lacking} of the required candidates could not be selected.`);
    const heading = `Selected ${selected.length} of ${priced.length}: ${tokens} of ${budget_tokens} tokens.`;
    const lines = [
      ...selected.map(({ id, tokens }) => `+ ${id} (${tokens})`),
      ...omitted.map(({ id, tokens, reason }) => `- ${id} (${tokens}) ${reason}`),
    ];
    return {
      parts: lines.length,
      render(shown) {
        const cut = lines.length - shown;
        const note = cut ? `The last ${cut} are not listed: send fewer candidates.` : undefined;
        return {
          text: [heading, ...lines.slice(0, shown), note].filter(Boolean).join('\n'),
          data: {
            selected: selected.slice(0, shown),
            omitted: omitted.slice(0, Math.max(0, shown - selected.length)),
            selected_count: selected.length,
            selected_tokens: tokens,
            budget_tokens,
            note,
          },
        };
      },
    };
  },
});
