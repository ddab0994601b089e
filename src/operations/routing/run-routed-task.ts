import * as z from 'zod';
import type { CodexResult } from '../../routing/codex/run.ts';
import { MODE_PROFILES } from '../../routing/modes.ts';
import { type Candidate, type Plan, planContext } from '../../routing/plan.ts';
import { promptFor } from '../../routing/prompt.ts';
import { plural } from '../../support/text.ts';
import { DAY_MS } from '../../support/time.ts';
import { tokenCounter } from '../../tokens/count.ts';
import type { Call } from '../call.ts';
import { defineOperation } from '../operation.ts';
import { repoId } from '../parameters.ts';
import { blockReader } from './candidates.ts';
import { DEFAULT_CANDIDATES } from './discover-context.ts';
import { candidates, type GivenCandidate, idOf, repository, request } from './parameters.ts';

// Under this, a discovered unit costs more attention than it is likely to repay.
const MIN_RELEVANCE = 0.3;
const MAX_LISTED = 20;

const input = z.object({
  request,
  repository,
  context_candidates: candidates.default([]).describe('Context to offer, as for plan_context'),
  context_budget_tokens: z.int().min(0).optional().describe("Default: the budget of the task's mode"),
  discover_context: z.boolean().default(true).describe('Search the repository for context'),
  timeout_ms: z.int().min(1).max(DAY_MS).default(1_800_000),
  repo_id: repoId,
});

type Input = z.output<typeof input>;
type PricedPlan = Plan<Candidate & { block: string }>;

export const runRoutedTask = defineOperation({
  name: 'run_routed_task',
  command: 'codex',
  toolset: 'runner',
  description: 'Run a request in Codex, with the model, effort and context that suit it. Codex may edit files.',
  purpose:
    'Delegate, hand off, dispatch or offload a whole coding task to Codex, another agent, and have it carry out ' +
    'the work automatically, end to end.',
  input,
  positional: 'request',
  mutates: true,
  async run(input, call) {
    const [{ classify }, { runCodex }] = await Promise.all([
      import('../../routing/classify.ts'),
      import('../../routing/codex/run.ts'),
    ]);
    const { root } = call.repositories.find(input.repo_id);
    const { mode, tier } = classify(input.request, input.repository);
    const { signal, onStatus } = call.session;
    const { command, models } = call.config.runner;
    let plan: PricedPlan = { selected: [], omitted: [], tokens: 0 };
    const attached = (): string => `${plural(plan.selected.length, 'piece')} of context (${plan.tokens} tokens)`;
    const result = await runCodex({
      command,
      root,
      async prompt() {
        plan = await plannedContext(input, input.context_budget_tokens ?? MODE_PROFILES[mode].budgetTokens, call);
        onStatus?.(`${mode}, ${tier} tier, ${attached()}`);
        const blocks = plan.selected.map(({ block }) => block);
        return promptFor(input.request, blocks);
      },
      tier,
      pinnedModel: models[tier],
      timeoutMs: input.timeout_ms,
      signal,
      onStatus,
    });
    const { model, effort, reason, usage, threadId, declined, changedFiles } = result;
    if (declined.length) {
      const message = `Codex asked for approval ${plural(declined.length, 'time')} and was declined, so the task may be unfinished.`;
      call.warnings.set('approval_declined', message);
    }
    const pieces = result.answer.match(/[\s\S]{1,80}/gu) ?? [];
    return {
      parts: pieces.length,
      render(shown) {
        const cut = shown < pieces.length ? `… (cut here; for the rest: codex resume ${threadId})` : '';
        const answer = pieces.slice(0, shown).join('') + cut;
        return {
          text: [answer || 'Codex gave no message.', '', ...footer(result, `${mode}, ${attached()}`)].join('\n'),
          data: {
            model_id: model,
            reasoning_effort: effort ?? null,
            reason,
            mode,
            tier,
            result: answer,
            usage,
            context: { selected: plan.selected.map(({ id }) => id), omitted: plan.omitted.length, tokens: plan.tokens },
            changed_files: shortList(changedFiles),
            declined: shortList(declined),
            thread_id: threadId,
          },
        };
      },
    };
  },
});

/** Every candidate is priced by its real text, so a wrong `tokens` cannot break the budget. */
async function plannedContext(input: Input, budget: number, call: Call): Promise<PricedPlan> {
  const countTokens = await tokenCounter();
  const offered: GivenCandidate[] = [...input.context_candidates];
  if (input.discover_context && budget > 0) {
    const { discoverContext } = await import('../../routing/discover.ts');
    const { snapshot } = await call.open(input.repo_id);
    const given = new Set(offered.map(idOf));
    const found = discoverContext(snapshot, input.request, { limit: DEFAULT_CANDIDATES }, countTokens).map(
      (candidate, position) => ({
        ...candidate,
        relevance: candidate.relevance < MIN_RELEVANCE ? 0 : candidate.relevance,
        required: position === 0 && given.size === 0,
      }),
    );
    offered.push(...found.filter(({ id }) => !given.has(id)));
  }
  const blockOf = blockReader(call, input.repo_id);
  const priced = offered.map((candidate) => {
    const block = blockOf(candidate);
    return { ...candidate, id: idOf(candidate), block, tokens: countTokens(block) };
  });
  return planContext(priced, budget);
}

function footer({ model, effort, usage, threadId, changedFiles, declined }: CodexResult, routing: string): string[] {
  const tokens = usage
    ? `${usage.input_tokens} in (${usage.cached_input_tokens} cached), ${usage.output_tokens} out`
    : 'not reported';
  return [
    ...shortList(changedFiles).map((path) => `Changed ${path}`),
    ...shortList(declined).map((what) => `Declined ${what}`),
    `${model}, effort ${effort ?? 'default'}; ${routing}`,
    `Tokens: ${tokens}. Thread ${threadId}`,
  ];
}

function shortList(items: string[]): string[] {
  return items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `${items.length - MAX_LISTED} more`] : items;
}
