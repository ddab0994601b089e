import type { Command } from 'commander';
import type { Measurement, RunLog } from './run-log.ts';

export interface Suite<Options> {
  description: string;
  options(command: Command): void;
  run(options: Options, log: RunLog): Promise<void>;
  /** In place of the usual summary. */
  summarize?(records: Measurement[]): string;
}
