export type Position = 'second' | 'last';

/** Follow-ups by position, counted only in packs where the two positions were drawn by lot. */
export interface Placement extends Record<Position, number> {
  /** Where the second best item goes. The third best takes the other position. */
  runner_up: Position;
}

const LEAST_FOLLOW_UPS = 30;
/** In standard deviations. High, because the lead is tested anew after each follow-up. */
const DECISIVE_LEAD = 3;
/** At this many, both counts are halved, so that a change of model or host can still show. */
const MOST_FOLLOW_UPS = 400;

/** From a list that is best first: the best stays first, and the runner-up and the third share second and last place. */
export function placed<T>(ranked: readonly T[], runnerUp: Position): T[] {
  if (ranked.length < 3) return [...ranked];
  const [best, two, three, ...rest] = ranked;
  return runnerUp === 'last' ? [best, three, ...rest, two] : [best, two, ...rest, three];
}

/** Moving the runner-up forward takes a decisive lead, and moving it back the loss of all of it, so it does not flutter. */
export function countFollowUp(placement: Placement, position: Position): void {
  placement[position]++;
  const [total, lead] = [placement.second + placement.last, placement.second - placement.last];
  if (lead <= 0) placement.runner_up = 'last';
  else if (total >= LEAST_FOLLOW_UPS && lead >= DECISIVE_LEAD * Math.sqrt(total)) placement.runner_up = 'second';
  if (total < MOST_FOLLOW_UPS) return;
  placement.second >>= 1;
  placement.last >>= 1;
}
