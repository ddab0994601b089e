import { sum } from '../support/collections.ts';
import { clip, plural } from '../support/text.ts';
import type { Axis, Cue, Weights } from './cues/cue.ts';
import { FAULT_CUES } from './cues/faults.ts';
import { WORK_CUES } from './cues/work.ts';
import { MODE_PROFILES, type Mode, TIERS, type Tier } from './modes.ts';
import { type RequestText, readRequest } from './request-text.ts';

/** What the caller knows of the repository. Each list may be given as its length. */
export interface RepositorySignals {
  changed_files?: string[] | number;
  recent_errors?: string[] | number;
  services?: string[] | number;
  reproducible?: boolean;
}

export interface Classification {
  mode: Mode;
  tier: Tier;
  /** From 0 to 1: how strong the evidence is, and how far ahead of the next mode's. Not a probability. */
  confidence: number;
  reasons: string[];
}

interface Evidence {
  reason: string;
  weights: Weights;
}

const CUES = [...FAULT_CUES, ...WORK_CUES];
// In order of precedence on a tie.
const MODE_OF_AXIS = {
  fault: 'bug_simple',
  design: 'architecture',
  build: 'implementation',
  other: 'unknown',
} as const;
type ModeAxis = keyof typeof MODE_OF_AXIS;

// Cues on one axis overlap, so those after the strongest count for less.
const FURTHER_CUE_SHARE = 0.3;
// Deep in a long report, a word is more often an aside than the request.
const LATE_CUE_SHARE = 0.5;
const MIN_SCORE = 1;
const MIN_ELUSIVENESS = 2;
const MANY_SERVICES = 3;
const MANY_ERRORS = 3;
const MANY_FILES = 10;
// A report this long is rarely a one-line fix.
const DETAILED_LENGTH = 800;

export function classify(request: string, repository: RepositorySignals = {}): Classification {
  const text = readRequest(request);
  const evidence = [...CUES.flatMap((cue) => evidenceOf(cue, text)), ...repositoryEvidence(repository)];
  const weightsOn = (axis: Axis): number[] => evidence.map(({ weights }) => weights[axis] ?? 0);
  const reasonsOn = (...axes: Axis[]): string[] =>
    evidence.filter(({ weights }) => axes.some((axis) => weights[axis])).map(({ reason }) => reason);
  const [first, second] = (Object.keys(MODE_OF_AXIS) as ModeAxis[])
    .map((axis) => ({ axis, score: combined(weightsOn(axis)) }))
    .sort((a, b) => b.score - a.score);
  if (first.score < MIN_SCORE) {
    const reasons = ['no sign of a fault, a change or a design question'];
    return { mode: 'unknown', tier: MODE_PROFILES.unknown.tier, confidence: 0.2, reasons };
  }

  const isComplex = first.axis === 'fault' && sum(weightsOn('elusive')) >= MIN_ELUSIVENESS;
  const mode = isComplex ? 'bug_complex' : MODE_OF_AXIS[first.axis];
  const reasons = isComplex ? reasonsOn('fault', 'elusive') : reasonsOn(first.axis);
  const [step, causes] = tierStep(mode, text, reasonsOn('trivial'), reasonsOn('risky'));
  const lead = 1 - second.score / first.score;
  const confidence = 0.3 + 0.65 * Math.min(1, first.score / 4) * (0.3 + 0.7 * lead);
  return {
    mode,
    tier: TIERS[TIERS.indexOf(MODE_PROFILES[mode].tier) + step],
    confidence: Number(confidence.toFixed(2)),
    reasons: [...new Set([...reasons, ...causes])],
  };
}

/** How far the tier moves from the mode's own, and why. */
function tierStep(mode: Mode, text: RequestText, trivial: string[], risky: string[]): [number, string[]] {
  const isDetailed = text.pasted.length > DETAILED_LENGTH && text.rest !== '';
  if (mode === 'bug_simple' && risky.length) return [1, risky];
  if (mode === 'bug_simple' && isDetailed) return [1, ['is a long report']];
  if (mode !== 'implementation') return [0, []];
  if (trivial.length && !text.rest) return risky.length ? [0, [...trivial, ...risky]] : [-1, trivial];
  return risky.length ? [1, risky] : [0, []];
}

function combined(weights: number[]): number {
  const strongest = Math.max(0, ...weights);
  return strongest + FURTHER_CUE_SHARE * (sum(weights) - strongest);
}

function evidenceOf({ reason, weights, pattern, place }: Cue, text: RequestText): Evidence[] {
  const early = pattern.exec({ prose: text.lead, opening: text.openings, pasted: text.pasted }[place]);
  const match = early ?? (place === 'prose' ? pattern.exec(text.rest) : null);
  if (!match) return [];
  // "Search is broken, add a guard" is about the fault: a later clause does not set the topic.
  const isLate = !early || (place === 'opening' && !!weights.build && match.index > 0);
  const share = isLate ? LATE_CUE_SHARE : 1;
  const scaled = Object.entries(weights).map(([axis, weight]) => [axis, weight * share]);
  return [{ reason: `${reason} ("${clip(match[0].trim(), 40)}")`, weights: Object.fromEntries(scaled) }];
}

function repositoryEvidence({ changed_files, recent_errors, services, reproducible }: RepositorySignals): Evidence[] {
  const [files, errors, parts] = [changed_files, recent_errors, services].map((signal = 0) =>
    typeof signal === 'number' ? signal : new Set(signal).size,
  );
  const errorText = readRequest(Array.isArray(recent_errors) ? recent_errors.join('\n') : '');
  const elusiveErrors = FAULT_CUES.flatMap((cue) => evidenceOf(cue, errorText)).flatMap(({ reason, weights }) =>
    weights.elusive ? [{ reason: `a recent error ${reason}`, weights: { elusive: weights.elusive } }] : [],
  );
  const signals: [boolean, string, Weights][] = [
    [errors > 0, plural(errors, 'recent error'), { fault: 1.5, elusive: errors >= MANY_ERRORS ? 1 : 0 }],
    [parts > 1, `${parts} services`, parts >= MANY_SERVICES ? { elusive: 2, risky: 1 } : { elusive: 1 }],
    [files >= MANY_FILES, `${files} changed files`, { elusive: 1 }],
    [reproducible === false, 'not reproducible', { fault: 1.5, elusive: 2.5 }],
    [reproducible === true, 'reproducible', { fault: 1, elusive: -0.5 }],
  ];
  return [...signals.flatMap(([holds, reason, weights]) => (holds ? [{ reason, weights }] : [])), ...elusiveErrors];
}
