import { readFileSync } from 'node:fs';
import { deferUse } from '../../ledger/deferred.ts';
import { adaptsThresholds, shellSettings } from '../../shell/settings.ts';
import type { Handler } from './event.ts';

/** An edit that fails soon after a shortened reply was probably written from too little of the file. */
export const afterFailedEdit: Handler = async (event, paths) => {
  if ((event as { is_interrupt?: boolean }).is_interrupt || !adaptsThresholds(await shellSettings(paths))) return;
  const bytes = readFileSync(event.tool_input.file_path as string);
  deferUse(paths, { failedEdit: process.getBuiltinModule('node:crypto').hash('sha256', bytes) });
  return undefined;
};
