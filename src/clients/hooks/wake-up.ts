import type { StatePaths } from '../../config/paths.ts';
import { deferEvent } from '../../ledger/deferred.ts';
import { hasMemory } from '../../memory/store.ts';
import { describe } from '../../workspace/repositories.ts';
import { currentPlace } from '../client.ts';

export async function briefFor(folder: string, paths: StatePaths): Promise<string | undefined> {
  const { root } = currentPlace(folder);
  if (!root || !hasMemory(paths)) return undefined;
  const { wakeUpBrief } = await import('../../memory/brief.ts');
  const brief = await wakeUpBrief(paths, describe(root, root, 'workspace'), process.env.PITH_AGENT_ID);
  if (brief) deferEvent(paths, { kind: 'listing', name: 'wake-up brief', sentText: brief, baselineText: '' });
  return brief;
}
