import type { ShapeName, UserFilter } from '../config/shell.ts';
import { programName, withoutLaunchers } from './launchers.ts';

/** With `when`, it is made only in a text that matches. */
export type Rewrite = readonly [pattern: RegExp, replacement: string, when?: RegExp];

/** The lines after one that matches `from`, up to one that matches `until` or starts another section. */
export interface Section {
  from: RegExp;
  until?: RegExp;
  /** Takes the place of the filter's `drop`, so that a failure's message is never taken for progress. */
  drop?: readonly RegExp[];
}

/** How to shorten one program's output. It names what may go, so a line that it does not know stays. */
export interface Filter {
  name: string;
  shape: ShapeName;
  /** A program and its subcommands. `a|b` is either word, `a*` any that starts so, and a flag may stand anywhere. */
  commands: readonly string[];
  /** Whether a subcommand may be any argument, as in `mvn clean test`. */
  hasGoals?: boolean;
  /** Arguments with which the output is the data, or the program does not end. Tested on them, joined by spaces. */
  unless?: RegExp;
  /** Whether it needs the terminal, where there is one. */
  mayOpenEditor?: boolean;
  /** Whether the command runs other programs, whose filters are then chosen by their `signature`. */
  delegates?: boolean;
  /** Found in this program's output and in no other's. */
  signature?: RegExp;
  /** The program's verdict. Where it disagrees with the exit status, nothing is cut. */
  passed?: RegExp;
  failed?: RegExp;
  /** Replacements in the whole text, made first. */
  rewrite?: readonly Rewrite[];
  drop?: readonly RegExp[];
  /** Lines that stay, whatever else matches them. */
  keep?: readonly RegExp[];
  sections?: readonly Section[];
  /** Lines that differ only in their counts, and are added up into one. */
  tally?: RegExp;
  /** Lines of which only the last is shown, with their number. */
  count?: RegExp;
  /** Splits a listing's line into a heading, said once for a run of lines, and the rest. */
  heading?: RegExp;
}

export function matchesAny(patterns: readonly RegExp[] | undefined, line: string): boolean {
  return !!patterns?.some((pattern) => pattern.test(line));
}

export function compileUserFilter({ command, shape, drop, keep }: UserFilter): Filter {
  const compile = (sources: string[]): RegExp[] => sources.map((source) => new RegExp(source));
  // A command line is matched without its path and launchers, so the user's pattern must lose them too.
  const [programs, ...words] = command.split(' ');
  const pattern = withoutLaunchers([programs.split('|').map(programName).join('|'), ...words]).join(' ');
  return { name: command, shape, commands: [pattern], drop: compile(drop), keep: compile(keep) };
}
