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
