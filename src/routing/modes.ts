export const MODES = ['bug_simple', 'bug_complex', 'architecture', 'implementation', 'unknown'] as const;
/** Weakest first. */
export const TIERS = ['economy', 'balanced', 'powerful'] as const;

export type Mode = (typeof MODES)[number];
export type Tier = (typeof TIERS)[number];

export interface ModeProfile {
  tier: Tier;
  budgetTokens: number;
  maxOutputTokens: number;
  strategy: string;
  /** When to hand the task to a stronger model. */
  escalationTriggers: string[];
}

export const MODE_PROFILES: Record<Mode, ModeProfile> = {
  bug_simple: {
    tier: 'economy',
    budgetTokens: 2000,
    maxOutputTokens: 4000,
    strategy: 'Read the failing symbol and its test, make the smallest fix, and run that test.',
    escalationTriggers: ['the first fix fails', 'the failure does not reproduce', 'the cause lies in several modules'],
  },
  bug_complex: {
    tier: 'powerful',
    budgetTokens: 8000,
    maxOutputTokens: 16_000,
    strategy: 'Trace callers and shared state, list the possible causes, and confirm one before changing code.',
    escalationTriggers: ['two suspected causes are ruled out', 'stored data may be damaged'],
  },
  architecture: {
    tier: 'powerful',
    budgetTokens: 12_000,
    maxOutputTokens: 16_000,
    strategy: 'Start from the map and the public interfaces, then compare options and their migration costs.',
    escalationTriggers: ['the requirements conflict', 'the choice cannot be undone'],
  },
  implementation: {
    tier: 'balanced',
    budgetTokens: 4000,
    maxOutputTokens: 8000,
    strategy: 'Read the code to change and one similar feature, follow its pattern, and add tests.',
    escalationTriggers: ['tests still fail after two attempts', 'a public interface or a schema must change'],
  },
  unknown: {
    tier: 'balanced',
    budgetTokens: 2000,
    maxOutputTokens: 4000,
    strategy: 'Search before reading, and ask what is wanted if that stays unclear.',
    escalationTriggers: ['the task turns out to be a design question or a bug that is hard to reproduce'],
  },
};
