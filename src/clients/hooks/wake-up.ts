import type { StatePaths } from '../../config/paths.ts';
import { wakeUpBrief } from '../../memory/brief.ts';
import { describe } from '../../workspace/repositories.ts';
import { currentPlace } from '../client.ts';

export async function briefFor(folder: string, paths: StatePaths): Promise<string | undefined> {
  const { root } = currentPlace(folder);
  return root && wakeUpBrief(paths, describe(root, root, 'workspace'), process.env.PITH_AGENT_ID);
}
