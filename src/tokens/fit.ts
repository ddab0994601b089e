import { sum } from '../support/collections.ts';

/**
 * The largest count in 0..`most` whose cost is within `budget`, or -1 if not even 0 is. Cost must grow with the count.
 * Costs are close to linear, so interpolating finds the answer in a few measurements.
 */
export function largestWithin(budget: number, most: number, costOf: (count: number) => number): number {
  let high = most;
  let highCost = costOf(high);
  if (highCost <= budget) return most;
  let low = 0;
  let lowCost = costOf(low);
  if (lowCost > budget) return -1;
  for (let step = 0; high - low > 1; step++) {
    // Every third step halves, which bounds the work when costs are lopsided.
    const share = step % 3 === 2 ? 0.5 : (budget - lowCost) / (highCost - lowCost);
    const guess = Math.min(high - 1, Math.max(low + 1, low + Math.round(share * (high - low))));
    const cost = costOf(guess);
    if (cost <= budget) [low, lowCost] = [guess, cost];
    else [high, highCost] = [guess, cost];
  }
  return low;
}

export interface Choice {
  cost: number;
  /** Never negative. */
  value: number;
  /** The positions of the choices that must come with this one. Cycles are fine. */
  needs?: readonly number[];
}

// Enough to prove the best of a few dozen choices. Past it the best found so far stands.
const MAX_SEARCH_STEPS = 200_000;

/**
 * The positions, ascending, of the choices with the most value whose cost is within `budget`. A choice comes only with
 * all that it needs, and one without value only if another needs it.
 */
export function bestWithin(budget: number, choices: readonly Choice[], maxItems = choices.length): number[] {
  const basket = new Basket(choices, budget, maxItems);
  const worthy = [...choices.keys()].filter((at) => choices[at].value > 0 && choices[at].cost <= budget);
  const descending = (key: (at: number) => number): number[] => {
    const keys = new Map(worthy.map((at) => [at, key(at)]));
    return worthy.toSorted((a, b) => (keys.get(b) as number) - (keys.get(a) as number) || a - b);
  };
  const density = (group: number[]): number =>
    sum(group.map((at) => choices[at].value)) / sum(group.map((at) => choices[at].cost));

  let best = { value: 0, chosen: [] as number[] };
  const keepIfBest = (): void => {
    if (basket.value > best.value + 1e-9) best = { value: basket.value, chosen: [...basket.chosen] };
  };
  for (const order of [descending((at) => density(basket.missingFor(at))), descending((at) => choices[at].value)]) {
    const added = order.map((at) => basket.add(at));
    keepIfBest();
    basket.remove(added.flat());
  }

  // Branch and bound. The bound fills the room that is left with the densest choices, as if they could be cut.
  const order = descending((at) => density([at]));
  let steps = 0;
  const bound = (from: number): number => {
    let { value, room } = basket;
    for (let next = from; next < order.length && room >= 0; next++, steps++) {
      if (basket.chosen.has(order[next])) continue;
      const choice = choices[order[next]];
      value += choice.cost <= room ? choice.value : (choice.value * room) / choice.cost;
      room -= choice.cost;
    }
    return value;
  };
  const search = (from: number): void => {
    keepIfBest();
    if (basket.chosen.size >= maxItems) return;
    for (let next = from; next < order.length && steps < MAX_SEARCH_STEPS && bound(next) > best.value; next++) {
      const added = basket.add(order[next]);
      if (added.length) search(next + 1);
      basket.remove(added);
    }
  };
  search(0);
  return best.chosen.sort((a, b) => a - b);
}

/** A selection under way, always within its limits and closed under needs. */
class Basket {
  readonly chosen = new Set<number>();
  value = 0;

  constructor(
    private readonly choices: readonly Choice[],
    public room: number,
    private readonly maxItems: number,
  ) {}

  missingFor(at: number): number[] {
    const missing = new Set(this.chosen.has(at) ? [] : [at]);
    for (const member of missing) {
      for (const need of this.choices[member].needs ?? []) if (!this.chosen.has(need)) missing.add(need);
    }
    return [...missing];
  }

  /** Adds a choice with its needs if they all fit. Returns what was added. */
  add(at: number): number[] {
    const missing = this.missingFor(at);
    const cost = sum(missing.map((member) => this.choices[member].cost));
    if (cost > this.room || this.chosen.size + missing.length > this.maxItems) return [];
    for (const member of missing) {
      this.chosen.add(member);
      this.value += this.choices[member].value;
    }
    this.room -= cost;
    return missing;
  }

  remove(members: number[]): void {
    for (const member of members) {
      this.chosen.delete(member);
      this.value -= this.choices[member].value;
      this.room += this.choices[member].cost;
    }
  }
}
