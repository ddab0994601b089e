import type { Command } from 'commander';
import type { RunLog } from './run-log.ts';

export interface Suite<Options> {
  description: string;
  options(command: Command): void;
  run(options: Options, log: RunLog): Promise<void>;
}
