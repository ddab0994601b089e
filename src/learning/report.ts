import { adapts, type LearningSettings } from '../config/learning.ts';
import { SMALL_FILE_TOKENS } from '../context/modes.ts';
import { compareText } from '../support/collections.ts';
import { grouped, textTable } from '../support/table.ts';
import type { Learned } from './learned.ts';
import type { Placement } from './placement.ts';
import { type Generosity, generosityOf, type Threshold } from './thresholds.ts';
import type { Topic } from './use.ts';

export interface LearnedReport {
  settings: LearningSettings;
  thresholds: (Threshold & { kind: string; name: string; effect: string })[];
  placement: Placement;
}

const EFFECTS: Record<string, ((generosity: Generosity) => string) | undefined> = {
  read: ({ read }) => `whole up to ${grouped(SMALL_FILE_TOKENS * read)} tokens`,
  pack: ({ pack }) => `${Math.round(100 * pack)}% of the default budget`,
  shell: ({ shell: { wholeLength, rows } }) =>
    `${wholeLength ? `uncut up to ${grouped(wholeLength)} characters, ` : ''}${grouped(rows)} rows`,
};

export function learnedReport(learned: Learned, settings: LearningSettings): LearnedReport {
  const rows = (Object.entries(learned.thresholds) as [Topic, Threshold][]).sort(([a], [b]) => compareText(a, b));
  const thresholds = rows.map(([topic, threshold]) => {
    const [kind, ...name] = topic.split(':');
    return { kind, name: name.join(':'), ...threshold, effect: EFFECTS[kind]?.(generosityOf(learned, topic)) ?? '' };
  });
  return { settings, thresholds, placement: learned.placement };
}

export function learnedText({ settings, thresholds, placement }: LearnedReport): string {
  const off = Object.entries(settings).flatMap(([name, isOn]) => (isOn ? [] : name));
  const rows = thresholds.map(({ kind, name, step, bounces, clean, effect }) => [
    `${kind} ${name}`,
    step > 0 ? `+${step}` : `${step}`,
    grouped(bounces),
    grouped(clean),
    effect,
  ]);
  return [
    off.length > 0 && `Set to false under [learning]: ${off.join(', ')}.`,
    rows.length > 0 && !adapts(settings, 'thresholds') && 'These thresholds are kept, and not applied.',
    rows.length
      ? textTable([['Threshold', 'step', 'bounces', 'clean', 'effect'], ...rows])
      : 'No threshold has been tried yet.',
    `Placement: a pack's second best item goes ${placement.runner_up}. ` +
      `Follow-ups where the order was drawn by lot: ${placement.second} in second place, ${placement.last} in last.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
