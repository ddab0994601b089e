import { termsOf } from '../../memory/terms.ts';
import { memoized, sum } from '../../support/collections.ts';
import type { Operation } from '../operation.ts';
import { fullSchema } from '../schema.ts';

const FIELD_WEIGHTS = { name: 2, description: 1.2, purpose: 1, parameters: 0.3 };
const SATURATION = 1;
const PAIR_WEIGHT = 0.6;
/** Grammar says little alone, but in a pair it often is the request: "where is", "who else". */
const FUNCTION_WORD_WEIGHT = 0.15;
const FUNCTION_WORDS = new Set(
  termsOf(`a an the this that these those it its i me my we us our you your they them their of to in on at by for from
    with as and or but so if is are was were be been do does did have has can could would should will please want need
    s t there some any about into than then just not no`),
);

/** For each term and each pair of adjacent terms, its weighted count in what the registry says about a tool. */
const featuresOf = memoized((operation: Operation): Map<string, number> => {
  const { name, command = '', description, purpose = '' } = operation;
  const parameters = Object.entries(fullSchema(operation).properties).map(
    ([parameter, schema]) => `${parameter}. ${schema.description ?? ''}. ${schema.enum?.join('. ') ?? ''}`,
  );
  const fields = {
    name: `${name.replaceAll('_', ' ')}. ${command}`,
    description,
    purpose,
    parameters: parameters.join('. '),
  };
  const counts = new Map<string, number>();
  for (const [field, weight] of Object.entries(FIELD_WEIGHTS)) {
    for (const feature of new Set(featuresIn(fields[field as keyof typeof fields])))
      counts.set(feature, (counts.get(feature) ?? 0) + weight);
  }
  return counts;
});

/** BM25 over the registry's own words, best first. Tools that share no word with the request are left out. */
export function rankTools(operations: Operation[], request: string): { operation: Operation; score: number }[] {
  const named = operations.find(({ name }) => name === request.trim());
  const weights = [...new Set(featuresIn(request))].map((feature) => {
    const holders = sum(operations.map((operation) => Math.min(1, featuresOf(operation).get(feature) ?? 0)));
    const rarity = Math.log(1 + (operations.length - holders + 0.5) / (Math.max(1, holders) + 0.5));
    return { feature, weight: rarity * kindWeight(feature) };
  });
  return operations
    .map((operation) => {
      const gains = weights.map(({ feature, weight }) => {
        const count = featuresOf(operation).get(feature) ?? 0;
        return (weight * count) / (count + SATURATION);
      });
      return { operation, score: sum(gains) + (operation === named ? 100 : 0) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

function kindWeight(feature: string): number {
  const terms = feature.split(' ');
  if (terms.every((term) => FUNCTION_WORDS.has(term))) return FUNCTION_WORD_WEIGHT;
  return terms.length > 1 ? PAIR_WEIGHT : 1;
}

function featuresIn(text: string): string[] {
  return text.split(/[.,:;?]\s/).flatMap((clause) => {
    const terms = termsOf(clause);
    return [...terms, ...terms.slice(1).map((term, position) => `${terms[position]} ${term}`)];
  });
}
