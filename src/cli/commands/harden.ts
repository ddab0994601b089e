import { statePaths } from '../../config/paths.ts';
import { type Hardening, harden as hardenState } from '../../storage/harden.ts';
import { plural } from '../../support/text.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';

const MOST_LISTED = 20;

export const harden: DefineCommand = (command) =>
  command
    .option('--check', 'Change nothing; end with status 1 if anything is not owner-only')
    .option('--json', 'Print the structured form')
    .action(({ check, json }: { check?: boolean; json?: boolean }) => {
      const result = hardenState(statePaths(), { repair: !check });
      const ok = result.exposed.length === 0;
      print(json ? JSON.stringify({ ok, ...result }) : describe(result));
      if (!ok) process.exitCode = 1;
    });

function describe({ repaired, exposed, links }: Hardening): string {
  const faults = exposed.map(({ path, cause }) => (cause ? `${path}: ${cause}` : path));
  return [
    ...section('Made owner-only', repaired),
    ...section('Links, not followed', links),
    ...section('Not owner-only', faults),
    ...(exposed.length === 0 ? ['Stored state is owner-only.'] : []),
    ...(exposed.some(({ cause }) => !cause) ? ['To repair: pith harden'] : []),
  ].join('\n');
}

function section(title: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const rest = paths.length > MOST_LISTED ? ['… (--json lists all)'] : [];
  const lines = [...paths.slice(0, MOST_LISTED), ...rest].map((line) => `  ${line}`);
  return [`${title} (${plural(paths.length, 'path')}):`, ...lines];
}
