import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { messageOf } from '../support/error.ts';
import type { Place } from './client.ts';
import type { Edit } from './edits.ts';
import { readReceipts, recordedTarget } from './receipts.ts';
import { hasScope, TARGET_IDS, targetOf } from './targets.ts';
import { mentionsPith, UserFile } from './user-file.ts';

export interface ClientFault {
  message: string;
  fix: string;
}

/** Files that can no longer start Pith: those that `setup` wrote, and this project's, which a teammate may have. */
export function clientFaults(place: Place, paths: StatePaths): ClientFault[] {
  const recorded = readReceipts(paths).installs.map((install) => recordedTarget(install, place));
  const here = TARGET_IDS.filter((id) => place.root && hasScope(id, 'project')).map((id) =>
    targetOf(id, place, { scope: 'project' }),
  );
  const faults = new Map<string, ClientFault>();
  for (const { id, project, edits } of [...recorded, ...here]) {
    const fix = project ? `pith setup ${id} --project (in ${project})` : `pith setup ${id}`;
    for (const edit of edits) {
      const message = faultOf(edit);
      if (message && !faults.has(edit.file)) faults.set(edit.file, { message, fix });
    }
  }
  return [...faults.values()];
}

function faultOf({ file, launchWords }: Edit): string | undefined {
  if (!mentionsPith(file)) return undefined;
  try {
    const gone = launchWords(new UserFile(file).text ?? '').find((word) => isAbsolute(word) && !existsSync(word));
    return gone && `${file} names ${gone}, which does not exist.`;
  } catch (error) {
    return `${file}: ${messageOf(error)}.`;
  }
}
