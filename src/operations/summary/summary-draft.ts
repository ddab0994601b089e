import { Material } from '../../summary/material.ts';
import { outlineOf } from '../../summary/outline.ts';
import { type Outcome, summarize } from '../../summary/summarize.ts';
import { tokenCounter } from '../../tokens/count.ts';
import { SourceText } from '../../workspace/source-text.ts';
import type { Call } from '../call.ts';
import type { Draft } from '../operation.ts';
import type { SummaryInput } from './sample-summarize.ts';

type List = 'symbols' | 'caveats' | 'excerpts';

// How soon each list's next item is due when the budget is shared out.
const PACE: Record<List, number> = { symbols: 1, caveats: 2, excerpts: 1.5 };

const rounded = (share: number): number => Number(share.toFixed(2));

export async function summaryDraft(input: SummaryInput, call: Call): Promise<Draft> {
  const started = performance.now();
  const source = new SourceText(input.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
  const [parsed, countTokens] = await Promise.all([
    outlineOf(source.text, input.language, call.engine.pool),
    tokenCounter(),
  ]);
  const material = new Material(source, parsed, input.intent, [...new Set(input.target_symbols)]);
  const settings = { ...call.config.summary, ...(input.backend === 'heuristic' && { backend: input.backend }) };
  const outcome = await summarize(material, {
    settings,
    maxTokens: call.budget,
    countTokens,
    signal: call.session.signal,
  });
  const latencyMs = Math.round(performance.now() - started);
  const order = sharedOrder(outcome, material.targets.length);
  return {
    parts: order.length,
    render(shown) {
      const countOf = (list: List): number => order.slice(0, shown).filter((entry) => entry === list).length;
      const symbols = outcome.symbols.slice(0, countOf('symbols'));
      const caveats = outcome.caveats.slice(0, countOf('caveats'));
      const excerpts = outcome.excerpts.slice(0, countOf('excerpts')).sort((a, b) => a.line - b.line);
      const coverage = symbolCoverage(material, symbols);
      const omitted = order.length - shown;
      const { backend, model, fallbackReason, removed } = outcome;
      const facts = [
        `${backend} (${model ?? fallbackReason})`,
        `${latencyMs} ms`,
        coverage !== null && `symbol coverage ${coverage}`,
        `retention ${rounded(outcome.retention)}`,
        removed && `${removed} unfounded removed`,
        omitted && `${omitted} more items: raise max_tokens`,
      ];
      return {
        text: [
          outcome.intentAlignment,
          ...symbols.flatMap(({ name, line, responsibility, constraints }) => [
            `${line} ${name}: ${responsibility}`,
            ...constraints.map((quote) => `  > ${quote}`),
          ]),
          ...excerpts.map(({ line, text }) => `${line}: ${text}`),
          ...caveats.map((caveat) => `! ${caveat}`),
          `[${facts.filter(Boolean).join(', ')}]`,
        ].join('\n'),
        data: {
          intent_alignment: outcome.intentAlignment,
          analyzed_symbols: symbols,
          technical_caveats: caveats,
          excerpts,
          backend,
          model,
          fallback_reason: fallbackReason,
          latency_ms: latencyMs,
          symbol_coverage: coverage,
          retention: rounded(outcome.retention),
          removed,
          omitted,
        },
      };
    },
  };
}

/** Which list each part of the reply comes from, so that a cut takes from the ends of all three. Targets go first. */
function sharedOrder(outcome: Outcome, targetCount: number): List[] {
  return (Object.keys(PACE) as List[])
    .flatMap((list) => {
      const start = list === 'symbols' ? -targetCount : 0.5;
      return outcome[list].map((_, position) => ({ list, due: (start + position) * PACE[list] }));
    })
    .sort((a, b) => a.due - b.due)
    .map(({ list }) => list);
}

/** The share of the targets, or without any of the source's symbols, that the reply describes. */
function symbolCoverage(material: Material, described: Outcome['symbols']): number | null {
  const { targets, ranked } = material;
  if (targets.length === 0)
    return ranked.length ? rounded(described.length / Math.max(described.length, ranked.length)) : null;
  const isCovered = (target: string): boolean =>
    described.some(
      ({ name }) =>
        name === target || material.symbolsNamed(target).some((fact) => [fact.qualifiedName, fact.name].includes(name)),
    );
  return rounded(targets.filter(isCovered).length / targets.length);
}
