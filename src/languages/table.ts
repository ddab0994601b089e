import type { Language } from './language.ts';
import {
  maskC,
  maskDirectives,
  maskKotlin,
  maskPowerShell,
  maskRust,
  maskSql,
  maskSwift,
  onlyScripts,
} from './masks.ts';
import { sqlDefinitions } from './sql-definitions.ts';
import { maskTypeScript } from './typescript-mask.ts';

function packaged(grammar: string): string {
  return `tree-sitter-wasm/out/${grammar}/tree-sitter-${grammar}.wasm`;
}

const PRIVATE_KEYWORD = /^[^(=]*\bprivate\s/;

const LUA = { privateSignature: /^local function/, nameQualifier: /^(.+)[.:]/ };

const ECMASCRIPT = {
  privateName: /^[_#]/,
  privateSignature: PRIVATE_KEYWORD,
  ownerNoise: /\.prototype$|^(module\.)?exports(\.|$)|^(module|window|globalThis)$/g,
  selfOwner: 'this',
};

const TYPESCRIPT_QUERIES = ['ecmascript', 'typescript', 'ecmascript-references', 'typescript-references'];

const SCRIPT_BLOCKS = {
  ...ECMASCRIPT,
  grammar: packaged('tsx'),
  queries: TYPESCRIPT_QUERIES,
  mask: onlyScripts,
};

export const LANGUAGES: readonly Language[] = [
  {
    id: 'python',
    name: 'Python',
    extensions: ['py', 'pyi', 'pyw'],
    interpreters: ['python', 'pypy', 'uv'],
    grammar: packaged('python'),
    queries: ['python', 'python-references'],
    privateName: /^_(?!_.*__$)/,
  },
  {
    id: 'javascript',
    name: 'JavaScript',
    extensions: ['js', 'jsx', 'mjs', 'cjs'],
    interpreters: ['node', 'nodejs', 'zx'],
    grammar: packaged('javascript'),
    queries: ['ecmascript', 'javascript', 'ecmascript-references', 'javascript-references', 'jsx-references'],
    ...ECMASCRIPT,
  },
  {
    id: 'typescript',
    name: 'TypeScript',
    extensions: ['ts', 'mts', 'cts'],
    interpreters: ['deno', 'bun', 'tsx', 'ts-node'],
    grammar: packaged('typescript'),
    mask: maskTypeScript,
    queries: TYPESCRIPT_QUERIES,
    ...ECMASCRIPT,
  },
  {
    id: 'tsx',
    name: 'TSX',
    extensions: ['tsx'],
    grammar: packaged('tsx'),
    mask: maskTypeScript,
    queries: [...TYPESCRIPT_QUERIES, 'jsx-references'],
    ...ECMASCRIPT,
  },
  {
    id: 'java',
    name: 'Java',
    extensions: ['java'],
    grammar: packaged('java'),
    queries: ['java', 'java-references'],
    privateSignature: PRIVATE_KEYWORD,
  },
  {
    id: 'csharp',
    name: 'C#',
    extensions: ['cs', 'csx'],
    grammar: packaged('c_sharp'),
    queries: ['csharp', 'csharp-references'],
    mask: maskDirectives,
    privateSignature: PRIVATE_KEYWORD,
  },
  {
    id: 'go',
    name: 'Go',
    extensions: ['go'],
    grammar: packaged('go'),
    queries: ['go', 'go-references'],
    privateName: /^[\p{Ll}_]/u,
    ownerNoise: /^\*|\[.*$/g,
  },
  {
    id: 'html',
    name: 'HTML',
    extensions: ['html', 'htm'],
    grammar: packaged('html'),
    queries: ['html'],
    embeds: { language: 'javascript', mask: onlyScripts },
    ...ECMASCRIPT,
  },
  { id: 'css', name: 'CSS', extensions: ['css'], grammar: packaged('css'), queries: ['css'] },
  {
    id: 'rust',
    name: 'Rust',
    extensions: ['rs'],
    grammar: packaged('rust'),
    queries: ['rust', 'rust-references'],
    ownerNoise: /<[\s\S]*|^[&*]\s*('\w+ )?(mut |const )?|\bdyn |\w+::/g,
    mask: maskRust,
  },
  {
    id: 'c',
    name: 'C',
    extensions: ['c', 'h'],
    grammar: packaged('c'),
    queries: ['c-family', 'c-family-references'],
    mask: maskC,
    hasMacros: true,
  },
  {
    id: 'cpp',
    name: 'C++',
    extensions: [
      'cpp',
      'cc',
      'cxx',
      'c++',
      'hpp',
      'hh',
      'hxx',
      'h++',
      'ipp',
      'tpp',
      'inl',
      'cppm',
      'ixx',
      'cu',
      'cuh',
      'ino',
    ],
    grammar: packaged('cpp'),
    queries: ['cpp', 'c-family', 'cpp-references', 'c-family-references'],
    nameNoise: /(?<!operator ?<?)<[^<>]*>|(?<=operator .*)\(.*/g,
    nameQualifier: /^((?:\w*::)*?\w*)::(?=operator\b|~?\w+$)/,
    ownerNoise: /^([a-z_]\w*::|::)+/,
    mask: maskC,
    hasMacros: true,
  },
  {
    id: 'ruby',
    name: 'Ruby',
    extensions: ['rb', 'rake', 'gemspec', 'ru'],
    grammar: packaged('ruby'),
    queries: ['ruby', 'ruby-references'],
    fileNames: ['Gemfile', 'Rakefile', 'Guardfile', 'Podfile', 'Vagrantfile', 'Brewfile'],
    interpreters: ['ruby', 'jruby'],
    nameNoise: /^::?/,
    nameQualifier: /^(.+)::/,
  },
  {
    id: 'php',
    name: 'PHP',
    extensions: ['php', 'phtml'],
    grammar: packaged('php'),
    queries: ['php', 'php-references'],
    moduleNoise: /^[\\/]/,
    interpreters: ['php'],
    privateSignature: PRIVATE_KEYWORD,
  },
  {
    id: 'kotlin',
    name: 'Kotlin',
    extensions: ['kt', 'kts'],
    grammar: packaged('kotlin'),
    queries: ['kotlin', 'kotlin-references'],
    mask: maskKotlin,
    privateSignature: PRIVATE_KEYWORD,
    nameNoise: /`/g,
    ownerNoise: /[<?][\s\S]*/,
  },
  {
    id: 'swift',
    name: 'Swift',
    extensions: ['swift'],
    grammar: packaged('swift'),
    queries: ['swift', 'swift-references'],
    mask: maskSwift,
    interpreters: ['swift'],
    privateSignature: /^[^(=]*\b(file)?private\s/,
    nameNoise: /`/g,
    ownerNoise: /<[\s\S]*/,
  },
  {
    id: 'scala',
    name: 'Scala',
    extensions: ['scala', 'sc', 'sbt'],
    grammar: packaged('scala'),
    queries: ['scala'],
    interpreters: ['scala'],
    privateSignature: PRIVATE_KEYWORD,
    nameNoise: /`/g,
  },
  { id: 'dart', name: 'Dart', extensions: ['dart'], grammar: packaged('dart'), queries: ['dart'], privateName: /^_/ },
  {
    id: 'bash',
    name: 'Bash',
    extensions: ['sh', 'bash', 'zsh', 'ksh', 'bats'],
    grammar: packaged('bash'),
    queries: ['bash'],
    moduleNoise: /^\//,
    fileNames: ['.bashrc', '.bash_profile', '.zshrc', '.profile', 'PKGBUILD'],
    interpreters: ['sh', 'bash', 'zsh', 'ksh', 'dash', 'ash'],
  },
  {
    id: 'lua',
    name: 'Lua',
    extensions: ['lua'],
    grammar: packaged('lua'),
    queries: ['lua', 'lua-parameters'],
    interpreters: ['lua', 'luajit'],
    ...LUA,
  },
  {
    id: 'luau',
    name: 'Luau',
    extensions: ['luau'],
    grammar: 'tree-sitter-luau/tree-sitter-luau.wasm',
    queries: ['lua', 'luau'],
    interpreters: ['luau', 'lune'],
    ...LUA,
  },
  {
    id: 'gdscript',
    name: 'GDScript',
    extensions: ['gd'],
    grammar: packaged('gdscript'),
    queries: ['gdscript'],
    moduleNoise: /^res:\/\//,
    privateName: /^_/,
  },
  {
    id: 'elixir',
    name: 'Elixir',
    extensions: ['ex', 'exs'],
    grammar: packaged('elixir'),
    queries: ['elixir'],
    interpreters: ['elixir'],
    privateSignature: /^(def|defmacro|defguard|@type)p\b/,
    nameQualifier: /^(.+)\./,
    joinsClauses: true,
  },
  { id: 'zig', name: 'Zig', extensions: ['zig'], grammar: packaged('zig'), queries: ['zig'], selfOwner: 'return' },
  {
    id: 'haskell',
    name: 'Haskell',
    extensions: ['hs'],
    grammar: packaged('haskell'),
    queries: ['haskell'],
    interpreters: ['runhaskell', 'runghc'],
    nameNoise: /^\(|\)$/g,
    joinsClauses: true,
    mask: maskDirectives,
  },
  {
    id: 'ocaml',
    name: 'OCaml',
    extensions: ['ml', 'mli'],
    grammar: packaged('ocaml'),
    queries: ['ocaml'],
    interpreters: ['ocaml'],
  },
  {
    id: 'julia',
    name: 'Julia',
    extensions: ['jl'],
    grammar: packaged('julia'),
    queries: ['julia'],
    interpreters: ['julia'],
    nameNoise: /\{.*/,
    nameQualifier: /^([\w.]+)\.:?/,
  },
  {
    id: 'solidity',
    name: 'Solidity',
    extensions: ['sol'],
    grammar: packaged('solidity'),
    queries: ['solidity'],
    privateSignature: /\bprivate\b/,
  },
  {
    id: 'nix',
    name: 'Nix',
    extensions: ['nix'],
    grammar: packaged('nix'),
    queries: ['nix'],
    nameQualifier: /^([\w.]+)\./,
  },
  {
    id: 'powershell',
    name: 'PowerShell',
    extensions: ['ps1', 'psm1'],
    grammar: packaged('powershell'),
    queries: ['powershell'],
    mask: maskPowerShell,
    moduleNoise: /^\$PSScriptRoot[\\/]/i,
    interpreters: ['pwsh', 'powershell'],
    nameNoise: /^\$|^(global|script):/i,
  },
  {
    id: 'sql',
    name: 'SQL',
    extensions: ['sql'],
    grammar: packaged('sql'),
    queries: ['sql'],
    mask: maskSql,
    definitions: sqlDefinitions,
    moduleNoise: /^\\\w+\s+|[';\r]/g,
    nameNoise: /["`[\]]/g,
  },
  { id: 'vue', name: 'Vue', extensions: ['vue'], ...SCRIPT_BLOCKS },
  { id: 'svelte', name: 'Svelte', extensions: ['svelte'], ...SCRIPT_BLOCKS },
];

/** The language ids of files that have no grammar: prose and data, Markdown, and code that is outlined by pattern. */
export const PLAIN_TEXT = 'text';
export const MARKDOWN = 'markdown';
export const OTHER_CODE = 'other';

const BY_ID = new Map(LANGUAGES.map((language) => [language.id, language]));

export function languageById(id: string): Language | undefined {
  return BY_ID.get(id);
}

/** The name of a grammar's file in the package. Languages may share one. */
export function grammarFile({ grammar }: Language): string {
  return grammar.slice(grammar.lastIndexOf('/') + 1);
}
