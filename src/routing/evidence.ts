import { sum } from '../support/collections.ts';
import { clip, plural } from '../support/text.ts';
import { AXES, type Axis, type Cue, type Weights } from './cues/cue.ts';
import { FAULT_CUES } from './cues/faults.ts';
import { FORM_CUES } from './cues/forms.ts';
import { WORK_CUES } from './cues/work.ts';
import { type RequestText, readRequest } from './request-text.ts';
import { type Feature, wordingOf } from './wording.ts';

/** What the caller knows of the repository. Each list may be given as its length. */
export interface RepositorySignals {
  changed_files?: string[] | number;
  recent_errors?: string[] | number;
  services?: string[] | number;
  reproducible?: boolean;
}

export interface Evidence {
  reason: string;
  weights: Weights;
  /** The feature whose fitted weights correct these. */
  key?: string;
}

export type Scores = Record<Axis, number>;

/** All that is read from a request before any fitted weight is applied. */
export interface Reading {
  evidence: Evidence[];
  /** From the cues' own weights. A mode wins by the highest; the other axes hold when above zero. */
  scores: Scores;
  features: Feature[];
  /** What each feature counts for: less in a long request, whose many words would drown the cues. */
  featureShare: number;
  isLong: boolean;
}

export const CUES = [...FAULT_CUES, ...WORK_CUES, ...FORM_CUES];
// Cues for one mode overlap, so those after the strongest count for less.
const FURTHER_CUE_SHARE = 0.4;
// Deep in a long report, a word is more often an aside than the request.
const LATE_CUE_SHARE = 0.5;
// These turn the cues' weights into log-odds, the unit of the fitted ones.
const MODE_SCALE = 0.6;
const ELUSIVE_SCALE = 1.5;
const ELUSIVE_THRESHOLD = 1.9;
const TIER_SCORE = 3;
const FULL_SHARE_FEATURES = 50;
const LONG_REQUEST = 800;
const MANY_SERVICES = 3;
const MANY_ERRORS = 3;
const MANY_FILES = 10;

export function readEvidence(request: string, repository: RepositorySignals = {}, cues = CUES): Reading {
  const text = readRequest(request);
  const evidence = [...cues.flatMap((cue) => evidenceOf(cue, text)), ...repositoryEvidence(repository)];
  const scoreOn = (axis: Axis): number => {
    const weights = evidence.map((item) => item.weights[axis] ?? 0);
    if (axis === 'elusive') return ELUSIVE_SCALE * (sum(weights) - ELUSIVE_THRESHOLD);
    if (axis === 'trivial' || axis === 'risky') return sum(weights) > 0 ? TIER_SCORE : -TIER_SCORE;
    const strongest = Math.max(0, ...weights);
    return MODE_SCALE * (strongest + FURTHER_CUE_SHARE * (sum(weights) - strongest));
  };
  const keys = evidence.flatMap(({ key }) => key ?? []);
  const silent = AXES.filter((axis) => !evidence.some(({ weights }) => (weights[axis] ?? 0) >= 1.5));
  const features = [
    ...wordingOf(text),
    ...[...keys, ...silent.map((axis) => `silent:${axis}`)].map((key) => ({ key })),
  ];
  return {
    evidence,
    scores: Object.fromEntries(AXES.map((axis) => [axis, scoreOn(axis)])) as Scores,
    features,
    featureShare: Math.min(1, FULL_SHARE_FEATURES / features.length),
    isLong: text.pasted.length > LONG_REQUEST && text.rest !== '',
  };
}

export function isStrong(weights: Weights): boolean {
  return Math.max(...Object.values(weights)) >= 2;
}

function evidenceOf({ reason, weights, pattern, place }: Cue, text: RequestText): Evidence[] {
  const early = pattern.exec({ prose: text.lead, opening: text.openings, pasted: text.pasted }[place]);
  // Any long text holds every weak cue somewhere.
  const match = early ?? (place === 'prose' && isStrong(weights) ? pattern.exec(text.rest) : null);
  if (!match) return [];
  // "Search is broken, add a guard" is about the fault: a later clause does not set the topic.
  const isAfterthought = place === 'opening' && !!weights.build && match.index > 0;
  const isCondition = place === 'prose' && !!weights.fault && !weights.elusive && !pattern.test(text.main);
  const isLate = !early || isAfterthought || isCondition;
  const scaled = Object.entries(weights).map(([axis, weight]) => [axis, weight * (isLate ? LATE_CUE_SHARE : 1)]);
  const quoted = `${reason} ("${clip(match[0].trim(), 40)}")`;
  return [{ reason: quoted, weights: Object.fromEntries(scaled), key: isLate ? undefined : `cue:${reason}` }];
}

function repositoryEvidence({ changed_files, recent_errors, services, reproducible }: RepositorySignals): Evidence[] {
  const [files, errors, parts] = [changed_files, recent_errors, services].map((signal = 0) =>
    typeof signal === 'number' ? signal : new Set(signal).size,
  );
  const errorText = readRequest(Array.isArray(recent_errors) ? recent_errors.join('\n') : '');
  const elusiveErrors = FAULT_CUES.flatMap((cue) => evidenceOf(cue, errorText)).flatMap(({ reason, weights }) =>
    weights.elusive ? [{ reason: `a recent error ${reason}`, weights: { elusive: 1.5 * weights.elusive } }] : [],
  );
  const signals: [boolean, string, Weights][] = [
    [errors > 0, plural(errors, 'recent error'), { fault: 3.5, elusive: errors >= MANY_ERRORS ? 1 : 0 }],
    [parts > 1, `${parts} services`, parts >= MANY_SERVICES ? { elusive: 4, risky: 1 } : { elusive: 1.5 }],
    [files >= MANY_FILES, `${files} changed files`, { elusive: 1 }],
    [reproducible === false, 'not reproducible', { fault: 3.5, elusive: 5 }],
    [reproducible === true, 'reproducible', { fault: 1, elusive: -0.5 }],
  ];
  return [...signals.flatMap(([holds, reason, weights]) => (holds ? [{ reason, weights }] : [])), ...elusiveErrors];
}
