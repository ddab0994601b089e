import type { ShapeName } from '../../config/shell.ts';
import type { ShellLimits } from '../../learning/thresholds.ts';
import type { Filter } from '../filter.ts';
import { groupDiagnostics } from './diagnostics.ts';
import { trimDiff } from './diff.ts';
import { groupUnderHeadings, limitLines } from './listing.ts';
import { foldRepeats, foldSimilar } from './repeats.ts';
import { squeezeTable } from './table.ts';

interface Shape {
  /** Whether it works line by line, and so can share its output with other commands or with an error. */
  canBeMixed: boolean;
  /** Whether its lines quote files, so that their paths and carriage returns are data. */
  quotesFiles?: boolean;
  noise?: readonly RegExp[];
  arrange(lines: string[], filter: Filter, limits: ShellLimits): string[];
}

const BLANK = /^\s*$/;
const RULE = /^\s*([-=_─━⎯~*]{8,}|\^+|~+|[~^]{2,})\s*$/;

/** Stack frames in a runtime or a test framework. Frames in other libraries stay: the fault may be there. */
const FRAMEWORK_FRAMES = [
  /^\s*(at|❯) .*(\bnode:[\w/]+:\d+:\d+|\(<anonymous>\)|\(index \d+\)|\(native\))\)?$/,
  /^\s*(at|❯) .*node_modules[\\/](@?jest|@?vitest|mocha|@?playwright|tinypool|expect\b)/,
  /^\s+at (\S+\/)?(java\.|jdk\.|sun\.|org\.(junit|gradle|opentest4j|apache\.maven)\.|junit\.|worker\.org\.)/,
  /^\s+at (System\.(Reflection|Runtime)|Xunit\.|NUnit\.)/,
  /^\s+\.\.\. \d+ more$/,
];

const NOISE = [BLANK, RULE, ...FRAMEWORK_FRAMES];

const report: Shape = {
  canBeMixed: true,
  noise: NOISE,
  arrange: (lines) => foldRepeats(groupDiagnostics(lines)),
};

export const SHAPES: Record<ShapeName, Shape> = {
  test: { canBeMixed: true, noise: NOISE, arrange: foldRepeats },
  diagnostics: report,
  build: report,
  install: { canBeMixed: true, noise: NOISE, arrange: foldRepeats },
  table: { canBeMixed: false, noise: [BLANK], arrange: (lines, _, { rows }) => limitLines(squeezeTable(lines), rows) },
  listing: {
    canBeMixed: false,
    quotesFiles: true,
    noise: [BLANK],
    arrange: (lines, { heading }, { rows }) => (heading ? groupUnderHeadings(limitLines(lines, rows), heading) : lines),
  },
  log: {
    canBeMixed: false,
    noise: [BLANK],
    arrange: (lines, { heading }) => foldRepeats(foldSimilar(heading ? groupUnderHeadings(lines, heading) : lines)),
  },
  diff: { canBeMixed: false, quotesFiles: true, arrange: (lines, _, { context }) => trimDiff(lines, context) },
};
