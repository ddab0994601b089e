import { readFileSync, statSync } from 'node:fs';
import type { StatePaths } from '../../config/paths.ts';
import { deferUse } from '../../ledger/deferred.ts';
import { adaptsThresholds, shellSettings } from '../../shell/settings.ts';
import type { Handler, HookEvent } from './event.ts';

const MISMATCH = /^(<tool_use_error>)?(String to replace not found|Found \d+ matches of the string to replace)/;

export const afterFailedEdit: Handler = (event, paths) => (event.is_interrupt ? undefined : report([event], paths));

/** Claude Code checks an edit's old text before it runs any tool hook, so only the batch tells of a mismatch. */
export const afterBatch: Handler = ({ tool_calls: calls = [] }, paths) =>
  report(
    calls.filter(({ tool_name, tool_response }) => tool_name === 'Edit' && MISMATCH.test(`${tool_response}`)),
    paths,
  );

/** An edit that fails soon after a shortened reply was probably written from too little of the file. */
async function report(edits: Pick<HookEvent, 'tool_input'>[], paths: StatePaths): Promise<undefined> {
  if (edits.length === 0 || !adaptsThresholds(await shellSettings(paths))) return;
  for (const file of new Set(edits.map(({ tool_input }) => tool_input.file_path as string))) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    deferUse(paths, { failedEdit: process.getBuiltinModule('node:crypto').hash('sha256', readFileSync(file)) });
  }
}
