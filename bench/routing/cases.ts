import { fileURLToPath } from 'node:url';
import type { RepositorySignals } from '../../src/routing/evidence.ts';
import type { Mode, Tier } from '../../src/routing/modes.ts';

export interface Case {
  request: string;
  repository?: RepositorySignals;
  language: string;
  mode: Mode;
  tier: Tier;
}

export const TUNING = fileURLToPath(new URL('v1-tuning.jsonl', import.meta.url));
export const UNTOUCHED = fileURLToPath(new URL('v1-untouched.jsonl', import.meta.url));
