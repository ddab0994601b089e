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

/** Files that can no longer start Pith, or lack hooks: those that `setup` wrote, and this project's, which a teammate may have. */
export function clientFaults(place: Place, paths: StatePaths): ClientFault[] {
  const recorded = readReceipts(paths).installs.map((install) => recordedTarget(install, place));
  const here = TARGET_IDS.filter((id) => place.root && hasScope(id, 'project')).map((id) =>
    targetOf(id, place, { scope: 'project' }),
  );
  const faults = new Map<string, ClientFault>();
  for (const { id, project, edits } of [...recorded, ...here]) {
    for (const edit of edits) {
      const fault = faultOf(edit);
      if (!fault || faults.has(edit.file)) continue;
      const fix = ['pith setup', id, fault.flag, project && `--project (in ${project})`].filter(Boolean).join(' ');
      faults.set(edit.file, { message: fault.message, fix });
    }
  }
  return [...faults.values()];
}

function faultOf({ file, launchWords, missedEvents }: Edit): { message: string; flag?: string } | undefined {
  if (!mentionsPith(file)) return undefined;
  try {
    const text = new UserFile(file).text ?? '';
    const gone = launchWords(text).find((word) => isAbsolute(word) && !existsSync(word));
    if (gone) return { message: `${file} names ${gone}, which does not exist.` };
    const missed = missedEvents?.(text) ?? [];
    if (missed.length === 0) return undefined;
    return { message: `${file} lacks some of Pith's hooks, for ${missed.join(', ')}.`, flag: '--hooks' };
  } catch (error) {
    return { message: `${file}: ${messageOf(error)}.` };
  }
}
