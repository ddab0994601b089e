import { sum } from '../../src/support/collections.ts';
import type { GoldSymbol, Task } from './evals.ts';

export interface ScoredHit {
  path: string;
  symbol: string | null;
}

/** The same file and the same name, where one side may leave out enclosing names. */
export function isGold({ path, symbol }: ScoredHit, gold: GoldSymbol): boolean {
  if (path !== gold.path || symbol === null) return false;
  return symbol === gold.name || symbol.endsWith(`.${gold.name}`) || gold.name.endsWith(`.${symbol}`);
}

export function scoreHits(hits: ScoredHit[], { files, symbols }: Task): Record<string, number> {
  const isRelevant = [...new Set(hits.map(({ path }) => path))].slice(0, 10).map((path) => files.includes(path));
  const gain = (relevant: boolean[]): number => sum(relevant.map((is, rank) => +is / Math.log2(rank + 2)));
  const found = symbols.filter((gold) => hits.slice(0, 10).some((hit) => isGold(hit, gold)));
  return {
    acc1: +isRelevant.slice(0, 1).includes(true),
    acc5: +isRelevant.slice(0, 5).includes(true),
    ndcg10: gain(isRelevant) / gain(files.slice(0, 10).map(() => true)),
    ...(symbols.length > 0 && { recall10: found.length / symbols.length }),
  };
}
