import type { Learned } from './learned.ts';
import type { Cut, Topic } from './use.ts';

export interface Threshold {
  /** 0 at the start. Higher is more generous. */
  step: number;
  /** Clean runs in a row at this step. */
  streak: number;
  bounces: number;
  clean: number;
}

/** What a step means for each kind of reply. */
export interface Generosity {
  step: number;
  /** Scales the size up to which `auto` reads a file whole, and what a unit is worth in a `task` view. */
  read: number;
  /** Scales a pack's default budget. */
  pack: number;
  shell: ShellLimits;
}

export interface ShellLimits {
  /** An output of up to this many characters is not cut. */
  wholeLength: number;
  /** Of a table or a listing. Lines about trouble stay beyond it. */
  rows: number;
  /** Lines around each change in a diff. */
  context: number;
}

const STEPS: readonly Generosity[] = [
  { step: -1, read: 0.75, pack: 0.85, shell: { wholeLength: 0, rows: 200, context: 1 } },
  { step: 0, read: 1, pack: 1, shell: { wholeLength: 0, rows: 300, context: 1 } },
  { step: 1, read: 2, pack: 1.5, shell: { wholeLength: 6000, rows: 600, context: 3 } },
  { step: 2, read: 4, pack: 2, shell: { wholeLength: 15_000, rows: 1200, context: 3 } },
];

/** A bounce costs a turn and a second reply, while a step too many costs only some lines. So the way down is slower. */
export const CLEAN_RUNS_A_STEP = 8;

export const UNADAPTED = atStep(0);

export function generosityOf({ thresholds }: Learned, topic: Topic): Generosity {
  return atStep(thresholds[topic]?.step ?? 0);
}

/** Replies made at one step raise it once, however many of them bounce. */
export function countBounce(learned: Learned, { topic, step }: Cut): void {
  const threshold = thresholdOf(learned, topic);
  threshold.bounces++;
  threshold.streak = 0;
  threshold.step = Math.max(threshold.step, atStep(step + 1).step);
}

/** A run at another step says nothing about this one. */
export function countClean(learned: Learned, { topic, step }: Cut): void {
  const threshold = thresholdOf(learned, topic);
  threshold.clean++;
  if (step !== threshold.step || ++threshold.streak < CLEAN_RUNS_A_STEP) return;
  threshold.streak = 0;
  threshold.step = atStep(step - 1).step;
}

function atStep(step: number): Generosity {
  return STEPS.findLast((generosity) => generosity.step <= step) ?? STEPS[0];
}

function thresholdOf({ thresholds }: Learned, topic: Topic): Threshold {
  thresholds[topic] ??= { step: 0, streak: 0, bounces: 0, clean: 0 };
  return thresholds[topic];
}
