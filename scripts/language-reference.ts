import { readFileSync } from 'node:fs';
import { hasOwnRules } from '../src/graph/languages/index.ts';
import type { Language } from '../src/languages/language.ts';
import { LANGUAGES } from '../src/languages/table.ts';

const INTRODUCTION = `# Languages

Generated from the table of languages by \`npx vitest run test/languages -u\`. To add one, see
[Adding a language](adding-a-language.md).

Every programming language below gives symbols, imports and calls. A grammar loads when its first file is parsed. They
differ in how far a call is followed:

- **Modules and receivers**: by the language's own rules for modules, packages or headers, and by the receiver's type.
- **Scope and imports**: by scope, and by imports matched to paths. Where the table says so, also by a declared type.

What neither settles is a guess by name. It is labelled so, and lies below the default confidence.`;

const REST = `## Other files

| Files | Language id | Outline |
| --- | --- | --- |
| Markdown | \`markdown\` | By heading |
| Prose and data: \`.txt\`, \`.json\`, \`.yaml\`, no extension and the like | \`text\` | None |
| Any other extension or \`#!\` line | \`other\` | Rough, by keywords and indentation, and labelled "by pattern". No imports or calls |

All of them are searched as text.

## Choosing a file's language

The config goes first, then the file's name, its extension and its \`#!\` line. A \`.h\` file is C++ if it holds syntax that
only C++ has, and C otherwise.

\`\`\`toml
[index.languages]
inc = "php"           # an extension
"blade.php" = "html"  # the longest match wins
Tiltfile = "python"   # a whole name
\`\`\`

## Limits

- No macro is expanded, so what a macro or other metaprogramming defines is not a symbol. Rust items inside a macro's
  braces are read, and so are calls among its arguments.
- C and C++: every branch of an \`#if\` is read, unless the branches leave a bracket open; then only the first is. Includes
  are matched by path, without the build's flags. Where each platform has a definition, a call leads to all of them, and
  names first the nearest one that is not plainly for a platform other than Linux.
- Rust: modules are found by the usual file layout, without \`#[path]\`. Of alternatives under \`#[cfg]\`, the first stands
  for all. Associated types and the fields of tuple structs give no receiver type.
- Kotlin and Ruby: the receiver that a lambda or a block is given is unknown, so its methods are guesses.
- Swift: the repository counts as one module.
- Vue, Svelte and HTML: only \`<script>\` blocks give functions and calls; templates are searched as text.
- GDScript: a \`class_name\` is found in a script named after the class or its last words. In that script, and in
  those that extend it, a call through the class's name or a variable of its type is a guess.
- Julia: a call of a function with several methods is a guess among them.
- Dart: a top-level variable, or one made by \`prefix.Type()\`, gives no receiver type.
- PowerShell: names are matched with their case.
- SQL: imports are psql's \`\\i\` commands. Calls in procedural code may be missed, and the members of an Oracle package
  are not symbols.`;

/** The text of `docs/languages.md`. */
export function languageReference(): string {
  const head = ['| Language | Id | Files | `#!` | Calls are followed by |', '| --- | --- | --- | --- | --- |'];
  return `${[INTRODUCTION, [...head, ...LANGUAGES.map(rowOf)].join('\n'), REST].join('\n\n')}\n`;
}

function rowOf(language: Language): string {
  const { name, id, extensions, fileNames = [], interpreters = [] } = language;
  const code = (words: string[]): string => words.map((word) => `\`${word}\``).join(' ');
  const files = [...extensions.map((extension) => `.${extension}`), ...fileNames];
  return `| ${[name, code([id]), code(files), code(interpreters), depthOf(language)].join(' | ')} |`;
}

function depthOf({ id, queries }: Language): string {
  if (hasOwnRules(id)) return 'Modules and receivers';
  const query = queries.map((name) => readFileSync(`src/languages/queries/${name}.scm`, 'utf8')).join('\n');
  if (!query.includes('@call')) return 'It has none';
  return query.includes('@type') ? 'Scope and imports, declared types' : 'Scope and imports';
}
