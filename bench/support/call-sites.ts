import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { readJsonLines } from './run-log.ts';

/** What a compiler says of one call. */
export interface TrueSite {
  path: string;
  line: number;
  name: string;
  /** Where in the repository the name is declared, aliases included. */
  targets: [path: string, line: number][];
  /** Whether it is a definition in the repository, and not a parameter, a local or something outside. */
  isDefined: boolean;
}

const ORACLES = fileURLToPath(new URL('../oracles', import.meta.url));
const OUTPUT = { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['pipe', 'pipe', 'inherit'] } as const;

export const LANGUAGES = {
  typescript: { files: /\.tsx?$/, command: () => ['node', join(ORACLES, 'typescript.cjs')] },
  javascript: { files: /\.[cm]?jsx?$/, command: () => ['node', join(ORACLES, 'typescript.cjs')] },
  python: { files: /\.py$/, command: () => ['python3', join(ORACLES, 'python.py')] },
  java: { files: /\.java$/, command: () => ['java', join(ORACLES, 'Calls.java')] },
  go: { files: /\.go$/, command: () => ['go', 'run', join(ORACLES, 'calls.go')] },
  rust: { files: /\.rs$/, command: () => ['python3', join(ORACLES, 'rust.py')] },
  c: { files: /\.[ch]$/, command: () => ['python3', join(ORACLES, 'c.py')] },
  csharp: { files: /\.cs$/, command: buildRoslynOracle },
};

export type LanguageName = keyof typeof LANGUAGES;

function buildRoslynOracle(cache: string): string[] {
  const [project, output] = [join(ORACLES, 'csharp'), join(cache, 'roslyn')];
  const build = [
    'build',
    project,
    '--artifacts-path',
    output,
    '-o',
    output,
    '--source',
    project,
    '--disable-build-servers',
  ];
  if (!existsSync(join(output, 'Calls.dll'))) execFileSync('dotnet', build, { stdio: 'inherit' });
  return ['dotnet', join(output, 'Calls.dll')];
}

/** Runs the language's compiler over a repository, once: its answers are kept in `cache`. */
export function trueSites(language: LanguageName, root: string, cache: string): TrueSite[] {
  const saved = join(cache, `${basename(root)}.${language}.jsonl`);
  if (!existsSync(saved)) {
    mkdirSync(dirname(saved), { recursive: true });
    const { files, command } = LANGUAGES[language];
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
      (path) => files.test(path) && !/(^|\/)(node_modules|\.git)\/|\.min\.js$|\.js\//.test(path),
    );
    const [program, ...args] = command(cache);
    writeFileSync(
      saved,
      execFileSync(program, [...args, root], { ...OUTPUT, stdio: [...OUTPUT.stdio], input: paths.join('\n') }),
    );
  }
  return readJsonLines<TrueSite>(saved);
}

export interface CorpusOptions {
  corpus: string[];
  cache: string;
}

export function corpusOptions(command: Command): Command {
  return command
    .requiredOption(
      '--corpus <language=dir...>',
      `Repositories, each with one of: ${Object.keys(LANGUAGES).join(', ')}`,
    )
    .requiredOption('--cache <dir>', "Keeps the compilers' answers between runs");
}

export function* eachCorpus({
  corpus,
  cache,
}: CorpusOptions): Generator<{ language: string; root: string; sites: TrueSite[] }> {
  for (const entry of corpus) {
    const [language, folder] = entry.split('=');
    if (!Object.hasOwn(LANGUAGES, language) || !folder) throw new Error(`Expected LANGUAGE=DIR, got "${entry}".`);
    const root = realpathSync(folder);
    yield { language, root, sites: trueSites(language as LanguageName, root, resolve(cache)) };
  }
}
