import type { UserFilter } from '../config/shell.ts';
import { plainSequence } from './command-line.ts';
import { compileUserFilter, type Filter } from './filter.ts';
import { FILTERS } from './filters/index.ts';
import { PACKAGE_RUNNER, withoutLaunchers } from './launchers.ts';
import { SHAPES } from './shapes/index.ts';

export interface Recognised {
  filter: Filter;
  /** The entry of its `commands` that matched. */
  pattern: string;
}

const SILENT = /^(|cd|export|unset|set|source|\.|mkdir|rm|cp|mv|touch|chmod|sleep|true)$/;

const ASKS_FOR_DATA =
  /(^| )(--(json|porcelain|null|help|version|dry-run)\b|(-o|-f|--(output|format|formatter|reporter|(out|output|message)-format))[= ]?(json|ya?ml|xml|sarif|junit|csv)|-json\b)/;
const NEVER_ENDS = /(^| )--(watch|watchAll|follow|interactive)(?!=false)\b/;

/** Flags that take a value and may stand before a subcommand. */
const VALUED_FLAG =
  /^(-[CcnFRpf]|--(git-dir|work-tree|prefix|filter|workspace|cwd|dir|directory|project|namespace|context|kubeconfig|repo|file|profile))$/;

/** The filters for a command line. None, unless everything in it that prints is known. */
export function recognise(line: string, userFilters: readonly UserFilter[] = []): Recognised[] {
  const filters = [...userFilters.map(compileUserFilter), ...FILTERS];
  const found: Recognised[] = [];
  for (const words of printingCommands(line)) {
    const recognised = recogniseCommand(words, filters);
    if (!recognised) return [];
    found.push(recognised);
  }
  return found.length === 1 || found.every(({ filter }) => SHAPES[filter.shape].canBeMixed) ? found : [];
}

/** The first program in a line that would need a filter. */
export function mainProgram(line: string): string | undefined {
  return printingCommands(line)[0]?.[0];
}

function printingCommands(line: string): string[][] {
  return (plainSequence(line) ?? []).map(withoutLaunchers).filter(([program]) => !SILENT.test(program));
}

function recogniseCommand([program, ...args]: string[], filters: Filter[]): Recognised | undefined {
  const flags = args.join(' ');
  if (ASKS_FOR_DATA.test(flags) || NEVER_ENDS.test(flags)) return undefined;
  const operands = operandsOf(args);
  for (const filter of filters) {
    const pattern = filter.commands.find((candidate) => {
      const [name, ...words] = candidate.split(' ');
      return (
        matchesWord(name, program) &&
        words.every((word) => args.some((arg) => matchesWord(word, arg))) &&
        (filter.hasGoals || operandsOf(words).every((word, at) => matchesWord(word, operands[at] ?? '')))
      );
    });
    if (pattern) return filter.unless?.test(flags) ? undefined : { filter, pattern };
  }
  if (!PACKAGE_RUNNER.test(program) || operands.length === 0) return undefined;
  const rest = args.slice(args.indexOf(operands[0]));
  return recogniseCommand(rest[0] === 'exec' ? withoutLaunchers([program, ...rest]) : rest, filters);
}

function operandsOf(args: string[]): string[] {
  return args.filter((arg, at) => !/^[-+]/.test(arg) && !VALUED_FLAG.test(args[at - 1] ?? ''));
}

export function matchesWord(pattern: string, word: string): boolean {
  return pattern.split('|').some((option) => {
    if (option.startsWith('*')) return word.endsWith(option.slice(1));
    return option.endsWith('*') ? word.startsWith(option.slice(0, -1)) : word === option;
  });
}
