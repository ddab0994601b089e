import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { HOST_OUTPUT_CHARACTERS } from '../../src/ledger/deferred.ts';
import { plainText } from '../../src/shell/shorten.ts';
import { type Capture, type CaptureOptions, capturesOf } from '../shell/capture.ts';
import { PROJECTS } from '../shell/projects.ts';
import { factsOf, tells, tellsVerdict } from '../shell/reports.ts';
import { PITH, type Sandbox } from '../support/sandbox.ts';
import type { Turn } from './episode.ts';

const TAIL_LINES = 100;

/** The shell suite's test runs, passing and failing, but for those with a verbose flag. */
export function testCaptures(options: CaptureOptions): Capture[] {
  return PROJECTS.flatMap((project) => capturesOf(project, options)).filter(
    ({ command }) => /test/.test(command) && !/ -v |verbose/.test(command),
  );
}

function shellTurn(command: string, output: string): Turn {
  return { calls: [{ tool: 'Bash', args: { command }, text: output.slice(0, HOST_OUTPUT_CHARACTERS) }] };
}

/** A careful agent takes only the end of the output. It is not charged for the failures that it misses that way. */
export function runWithTail({ command, output }: Capture): Turn[] {
  return [shellTurn(`${command} 2>&1 | tail -${TAIL_LINES}`, output.split('\n').slice(-TAIL_LINES).join('\n'))];
}

/** The real `pith -c`, on a program that prints the capture. A lost failure costs a turn for `pith expand`. */
export function runWithPith(capture: Capture, sandbox: Sandbox): Turn[] {
  const { command, output, exitCode, cwd, reportKind, report } = capture;
  const programs = join(sandbox.folder, 'programs');
  mkdirSync(programs, { recursive: true });
  writeFileSync(join(programs, 'output'), output);
  const script = `#!/bin/sh\ncat "$(dirname "$0")/output"\nexit ${exitCode}\n`;
  writeFileSync(join(programs, command.split(' ')[0]), script, { mode: 0o700 });
  const env = { ...sandbox.env, PATH: `${programs}${delimiter}${sandbox.env.PATH}` };
  const pith = (...args: string[]): string =>
    spawnSync(process.execPath, [PITH, ...args], { cwd, env, encoding: 'utf8' }).stdout;
  const shown = pith('-c', command);
  const turns = [shellTurn(`pith -c "${command}"`, shown)];
  const isLost = factsOf(reportKind, report).some(
    (fact) => tells(plainText(output), fact) && !tells(plainText(shown), fact),
  );
  if (!isLost && tellsVerdict(shown, exitCode)) return turns;
  const handle = /sh:\d{12}/.exec(shown)?.[0] ?? '';
  return [...turns, shellTurn(`pith expand ${handle}`, pith('expand', handle))];
}
