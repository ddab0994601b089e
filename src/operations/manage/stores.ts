import { basename } from 'node:path';
import type { StatePaths } from '../../config/paths.ts';
import { verifyChain } from '../../ledger/batch.ts';
import { Ledger } from '../../ledger/ledger.ts';
import { requireSound } from '../../storage/database.ts';
import { childrenOf } from '../../storage/listing.ts';

/** Reads all that cannot be rebuilt, and throws at the first damage. Gives the names of what it read. */
export function checkStores(paths: StatePaths): string[] {
  const databases = childrenOf(paths.data).filter((file) => file.endsWith('.db'));
  for (const file of databases) requireSound(file);
  const ledger = new Ledger(paths);
  try {
    verifyChain(ledger);
  } finally {
    ledger.close();
  }
  return [...databases.map((file) => basename(file)).sort(), 'the ledger'];
}
