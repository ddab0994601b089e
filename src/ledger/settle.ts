import { ConfigFile } from '../config/load.ts';
import type { StatePaths } from '../config/paths.ts';
import { Ledger } from './ledger.ts';

/** Enters every event that waits to be counted, and with that deletes its copy of an output. */
export async function settleAll(paths: StatePaths): Promise<void> {
  const { tokenizer } = new ConfigFile(paths.configFile).currentOrDefaults().ledger;
  const ledger = new Ledger(paths);
  await ledger.settle(tokenizer).finally(() => ledger.close());
}
