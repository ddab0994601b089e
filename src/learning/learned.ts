import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { replaceFile } from '../storage/replace-file.ts';
import { stampAt } from '../storage/stamp.ts';
import { PithError } from '../support/error.ts';
import { removePath } from '../support/locked-files.ts';
import type { Placement } from './placement.ts';
import type { Threshold } from './thresholds.ts';
import type { Topic } from './use.ts';

const LEARNED_FORMAT = 1;

export interface Learned {
  v: number;
  thresholds: Partial<Record<Topic, Threshold>>;
  placement: Placement;
}

export function nothingLearned(): Learned {
  return { v: LEARNED_FORMAT, thresholds: {}, placement: { second: 0, last: 0, runner_up: 'last' } };
}

/** One small file that is replaced whole, so a reader needs no lock and no database. Writers hold the ledger's lock. */
export class LearnedFile {
  readonly path: string;

  constructor({ data }: StatePaths) {
    this.path = join(data, 'learning', 'learned.json');
  }

  /** Throws for a newer format. A damaged file counts as none, and the next write replaces it. */
  read(): Learned {
    let stored: Learned | null = null;
    try {
      if (stampAt(this.path)) stored = JSON.parse(readFileSync(this.path, 'utf8').trim()) as Learned | null;
    } catch {
      // Damaged, or reset just now.
    }
    if (stored && stored.v > LEARNED_FORMAT) {
      throw new PithError('newer_format', 'What was learned was written by a newer Pith. Upgrade Pith, or reset it.');
    }
    return stored && isWhole(stored) ? stored : nothingLearned();
  }

  /** What replies follow. It never fails them. */
  inForce(): Learned {
    try {
      return this.read();
    } catch {
      return nothingLearned();
    }
  }

  write(learned: Learned): void {
    replaceFile(this.path, JSON.stringify(learned));
  }

  remove(): void {
    removePath(this.path, { force: true });
  }
}

function isWhole({ thresholds, placement }: Learned): boolean {
  if (!thresholds || typeof thresholds !== 'object' || !placement) return false;
  const counts = Object.values(thresholds).flatMap((row) => [row?.step, row?.streak, row?.bounces, row?.clean]);
  return [...counts, placement.second, placement.last].every(Number.isInteger);
}
