import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isMinified, reasonToSkipBytes } from '../../src/index/content-rules.ts';
import { languageIdOf } from '../../src/languages/detect.ts';
import { extractorFor } from '../../src/languages/extract.ts';
import type { SymbolFact } from '../../src/languages/facts.ts';
import { appendTo } from '../../src/support/collections.ts';
import { decodeText } from '../../src/support/text.ts';
import { SourceText } from '../../src/workspace/source-text.ts';
import { loadCorpora } from '../support/evals.ts';
import type { Suite } from '../support/suite.ts';

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  language: string;
}

interface Options {
  evals: string;
  checkouts: string;
  ctags: string;
  only?: string;
  misses?: boolean;
}

const LANGUAGES = 'C,C++,C#,Elixir,Go,Haskell,Java,JavaScript,Kotlin,Lua,PHP,Python,Ruby,Rust,Sh,TypeScript';
const FUNCTIONS = 'function func method singletonMethod methodSpec generator getter setter';
const TYPES = 'class struct union enum interface trait typedef type talias typealias alias object protocol';
const KINDS = new Set(`${FUNCTIONS} ${TYPES}`.split(' '));
// Names that ctags makes up for what has none.
const ANONYMOUS = /^(__anon|AnonymousClass|anonymousFunction|AnonymousFunction|anonymousObject|<lambda>)/;

const MIN_TAGS = 50;

/** Tags that stand for no function, method or type. The rules look only at the tag and its line. */
const NO_DEFINITION: Record<string, ((tag: Tag, line: string) => boolean) | undefined> = {
  // Imports and shell aliases.
  PHP: ({ kind }) => kind === 'alias',
  Sh: ({ kind }) => kind === 'alias',
  'C#': (_, line) => line.startsWith('using '),
  // The parameters of lambdas, and companions with no name.
  Kotlin: ({ kind, name }, line) => (kind === 'method' ? !/\bfun\b/.test(line) : !line.includes(name)),
  // Object literals.
  JavaScript: ({ kind }, line) => kind === 'class' && !/\b(class|function)\b/.test(line),
  // Variables that hold the result of a call that takes a function.
  Lua: (_, line) => /=.*\(.*\bfunction\b/.test(line) && !/= function\b/.test(line),
  // Keywords.
  Haskell: ({ name }) => /^(class|deriving|instance|foreign|infix[lr]?|pattern)$/.test(name),
};

export const suite: Suite<Options> = {
  description: 'The share of the functions, methods and types found by Universal Ctags that Pith finds too.',
  options: (command) =>
    command
      .requiredOption('--evals <dir>', 'The folder that holds the concepts set')
      .requiredOption('--checkouts <dir>', 'Checkouts named OWNER+NAME@COMMIT')
      .option('--ctags <program>', 'Universal Ctags', 'ctags')
      .option('--only <pattern>', 'Only repositories whose name matches')
      .option('--misses', 'Print each tag that Pith lacks'),
  async run({ evals, checkouts, ctags, only = '', misses }, log) {
    for (const { repo, folder } of loadCorpora(evals, checkouts, 'concepts')) {
      if (!new RegExp(only).test(repo)) continue;
      const results = new Map<string, { isFound: boolean; isDefinition: boolean }[]>();
      for (const [path, tags] of tagsByFile(ctags, folder)) {
        const bytes = readFileSync(join(folder, path));
        const language = languageIdOf(path, bytes);
        const source = new SourceText(decodeText(bytes));
        if (reasonToSkipBytes(path, bytes) || isMinified(language, source)) continue;
        const { symbols } = (await extractorFor(language))(source).outline;
        for (const tag of tags) {
          const line = source.line(tag.line).trim();
          const isFound = symbols.some((symbol) => isSame(symbol, tag, source));
          const isDefinition = !NO_DEFINITION[tag.language]?.(tag, line);
          appendTo(results, language, { isFound, isDefinition });
          if (misses && isDefinition && !isFound)
            console.log(`${basename(folder)}/${path}:${tag.line} ${tag.kind} ${tag.name}\t${line.slice(0, 100)}`);
        }
      }
      for (const [language, tags] of results) {
        if (tags.length < MIN_TAGS) continue;
        const share = (some: typeof tags): number => some.filter(({ isFound }) => isFound).length / some.length;
        const definitions = tags.filter(({ isDefinition }) => isDefinition);
        const metrics = {
          tags: tags.length,
          found: share(tags),
          definitions: definitions.length,
          definitions_found: share(definitions),
        };
        log.add({ set: 'symbols against ctags', tool: `${repo} (${language})`, metrics });
      }
    }
  },
};

function tagsByFile(ctags: string, cwd: string): Map<string, Tag[]> {
  const args = ['-R', '--links=no', `--languages=${LANGUAGES}`, '--output-format=json', '--fields=+nKl', '--sort=no'];
  const output = execFileSync(ctags, [...args, '-f', '-'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: 'pipe',
  });
  const byFile = new Map<string, Tag[]>();
  for (const line of output.split('\n').filter(Boolean)) {
    const tag = JSON.parse(line) as Tag;
    const isPythonMethod = tag.language === 'Python' && tag.kind === 'member';
    if ((KINDS.has(tag.kind) || isPythonMethod) && !ANONYMOUS.test(tag.name)) appendTo(byFile, tag.path, tag);
  }
  return byFile;
}

/** The same name, apart from qualifiers and spacing, on a line of the symbol. */
function isSame({ name, span, endLine }: SymbolFact, tag: Tag, source: SourceText): boolean {
  const bare = (text: string): string => text.replace(/^operator|[\s`]/g, '').replace(/^.*\w[.:]+(?=\w)/, '');
  // ctags names `TEST(add) { … }` after the macro alone.
  const isNamed = bare(name) === bare(tag.name) || name.startsWith(`${tag.name}(`);
  return isNamed && source.lineAt(span[0]) <= tag.line && tag.line <= endLine;
}
