import { readFileSync, statSync } from 'node:fs';
import { HOST_OUTPUT_CHARACTERS } from '../../ledger/deferred.ts';
import { mainProgram, recognise } from '../../shell/recognise.ts';
import { recordMiss, recordRun } from '../../shell/record.ts';
import { RecoveryStore } from '../../shell/recovery.ts';
import { learnedThresholds, shellSettings } from '../../shell/settings.ts';
import { shortenAndKeep } from '../../shell/shorten.ts';
import type { Handler } from './event.ts';

interface BashResult {
  stdout: string;
  stderr?: string;
  interrupted?: boolean;
  isImage?: boolean;
  backgroundTaskId?: string;
  /** Set where a status other than 0 is no failure, as for a `grep` that finds nothing. */
  returnCodeInterpretation?: string;
  /** Holds all of an output of which `stdout` is only the start. */
  persistedOutputPath?: string;
  persistedOutputSize?: number;
}

const MAX_PERSISTED_BYTES = 16 * 1024 * 1024;

/** Claude Code's Bash tool, after a command that succeeded. */
export const afterBash: Handler = async (event, paths) => {
  const command = event.tool_input.command as string;
  const { persistedOutputPath: saved, persistedOutputSize: _, ...result } = event.tool_response as BashResult;
  if (result.interrupted || result.isImage || result.backgroundTaskId) return undefined;
  const settings = await shellSettings(paths);
  if (saved && statSync(saved).size > MAX_PERSISTED_BYTES) return undefined;
  const output = [saved ? readFileSync(saved, 'utf8') : result.stdout, result.stderr].filter(Boolean).join('\n');
  const run = { command, output, cwd: event.cwd, exitCode: result.returnCodeInterpretation ? undefined : 0 };
  const store = new RecoveryStore(paths.state, settings);
  const outcome = shortenAndKeep(run, store, settings.filters, learnedThresholds(paths, settings));
  const { shortened } = outcome;
  if (!shortened && recognise(command, settings.filters).length === 0) recordMiss(paths, mainProgram(command));
  if (shortened && shortened.text.length > HOST_OUTPUT_CHARACTERS) return undefined;
  recordRun(paths, run, outcome);
  return shortened && { updatedToolOutput: { ...result, stdout: shortened.text, stderr: '' } };
};
