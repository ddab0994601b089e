import { Vocabulary } from '../../index/words.ts';
import { termsOf } from '../../memory/terms.ts';
import { rarity } from '../../search/ranking/statistics.ts';
import { memoized, sum } from '../../support/collections.ts';
import type { Operation } from '../operation.ts';
import { fullSchema } from '../schema.ts';
import examples from './example-requests.json';
import { COMMON_WORDS, conceptOf, withoutNames } from './wording.ts';

/** Model-written requests by tool. A tool that has none is found by its declaration alone. */
const EXAMPLES: Record<string, string[] | undefined> = examples;

const FIELD_WEIGHTS = { name: 2, prose: 1, parameters: 0.15 };
const FEATURE_WEIGHTS = { word: 1, synonym: 0.7, commonWord: 0.3, pair: 0.35, opening: 0.4 };
const SATURATION = 1.8;
/** A request says what to do first, and then to what. Weight halves over this many words. */
const HALVING_WORDS = 20;
const MAX_REQUEST_LENGTH = 1000;
/** A tool that a request names is either wanted or asked about, so it stays near the top. */
const NAMED_BONUS = 1;

interface Feature {
  key: string;
  weight: number;
  position: number;
}

/** Each feature's weighted count in what the registry says about a tool. */
const countsOf = memoized((operation: Operation): Map<string, number> => {
  const { name, description, purpose = '' } = operation;
  const fields = {
    name: [name.replaceAll('_', ' ')],
    prose: [
      ...`${description} ${purpose}`.split(/[.:;?]\s/),
      ...(EXAMPLES[name] ?? []).map((text) => withoutNames(text, Object.keys(EXAMPLES))),
    ],
    parameters: Object.entries(fullSchema(operation).properties).map(
      ([parameter, schema]) => `${parameter} ${schema.description ?? ''} ${schema.enum?.join(' ') ?? ''}`,
    ),
  };
  const vocabulary = new Vocabulary();
  const counts = new Map<string, number>();
  for (const [field, weight] of Object.entries(FIELD_WEIGHTS)) {
    for (const { key } of fields[field as keyof typeof fields].flatMap((text) => featuresIn(text, vocabulary))) {
      counts.set(key, (counts.get(key) ?? 0) + weight);
    }
  }
  return counts;
});

/** BM25 over the registry's own words, best first. Tools that share no word with the request are left out. */
export function rankTools(
  operations: readonly Operation[],
  request: string,
): { operation: Operation; score: number }[] {
  const text = withoutNames(
    request.slice(0, MAX_REQUEST_LENGTH),
    operations.map(({ name }) => name),
  );
  const weights = featuresIn(text, new Vocabulary()).map(({ key, weight, position }) => {
    const holders = sum(operations.map((operation) => Math.min(1, countsOf(operation).get(key) ?? 0)));
    return { key, weight: rarity(holders, operations.length) * weight * 2 ** (-position / HALVING_WORDS) };
  });
  return operations
    .map((operation) => {
      const gains = weights.map(({ key, weight }) => {
        const count = countsOf(operation).get(key) ?? 0;
        return (weight * count) / (count + SATURATION);
      });
      const isNamed = request.includes(operation.name);
      return { operation, score: sum(gains) + +isNamed * NAMED_BONUS * (request.trim() === operation.name ? 10 : 1) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** The distinct words, groups of synonyms and pairs of neighbours in a text, and its opening word. */
function featuresIn(text: string, vocabulary: Vocabulary): Feature[] {
  const terms = termsOf(text, vocabulary).filter((term) => !['a', 'an', 'the'].includes(term));
  const features = terms.flatMap((term, position): Feature[] => {
    const concept = conceptOf(term);
    const weight = FEATURE_WEIGHTS[COMMON_WORDS.has(term) ? 'commonWord' : concept === term ? 'word' : 'synonym'];
    const pair = `${conceptOf(terms[position - 1] ?? '')} ${concept}`;
    return [
      { key: term, weight, position },
      { key: concept, weight, position },
      { key: pair, weight: FEATURE_WEIGHTS[position ? 'pair' : 'opening'], position },
    ];
  });
  return [...new Map(features.reverse().map((feature) => [feature.key, feature])).values()];
}
