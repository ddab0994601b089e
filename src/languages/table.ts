/** All that Pith knows of a language outside its query files. */
export interface Language {
  id: string;
  name: string;
  extensions: string[];
  /** The grammar's WebAssembly file, as a path under `node_modules`. The build copies it into the package. */
  grammar: string;
  /** Files in `queries/`, without `.scm`, that are joined into one query. */
  queries: string[];
  /** Matches the name of a private symbol. */
  privateName?: RegExp;
  /** Matches the signature of a private symbol. */
  privateSignature?: RegExp;
  /** What to delete from the text of an `@owner` to leave the owner's name. */
  ownerNoise?: RegExp;
  /** The `@owner` that stands for the enclosing class or constructor function. */
  selfOwner?: string;
}

function packaged(grammar: string): string {
  return `tree-sitter-wasm/out/${grammar}/tree-sitter-${grammar}.wasm`;
}

const PRIVATE_KEYWORD = /^[^(=]*\bprivate\s/;

const ECMASCRIPT = {
  privateName: /^[_#]/,
  privateSignature: PRIVATE_KEYWORD,
  ownerNoise: /\.prototype$|^(module\.)?exports(\.|$)|^(module|window|globalThis)$/g,
  selfOwner: 'this',
};

export const LANGUAGES: readonly Language[] = [
  {
    id: 'python',
    name: 'Python',
    extensions: ['py', 'pyi', 'pyw'],
    grammar: packaged('python'),
    queries: ['python'],
    privateName: /^_(?!_.*__$)/,
  },
  {
    id: 'javascript',
    name: 'JavaScript',
    extensions: ['js', 'jsx', 'mjs', 'cjs'],
    grammar: packaged('javascript'),
    queries: ['ecmascript', 'javascript'],
    ...ECMASCRIPT,
  },
  {
    id: 'typescript',
    name: 'TypeScript',
    extensions: ['ts', 'mts', 'cts'],
    grammar: packaged('typescript'),
    queries: ['ecmascript', 'typescript'],
    ...ECMASCRIPT,
  },
  {
    id: 'tsx',
    name: 'TSX',
    extensions: ['tsx'],
    grammar: packaged('tsx'),
    queries: ['ecmascript', 'typescript'],
    ...ECMASCRIPT,
  },
  {
    id: 'java',
    name: 'Java',
    extensions: ['java'],
    grammar: packaged('java'),
    queries: ['java'],
    privateSignature: PRIVATE_KEYWORD,
  },
  {
    id: 'csharp',
    name: 'C#',
    extensions: ['cs', 'csx'],
    grammar: packaged('c_sharp'),
    queries: ['csharp'],
    privateSignature: PRIVATE_KEYWORD,
  },
  {
    id: 'go',
    name: 'Go',
    extensions: ['go'],
    grammar: packaged('go'),
    queries: ['go'],
    privateName: /^[\p{Ll}_]/u,
    ownerNoise: /^\*|\[.*$/g,
  },
  { id: 'html', name: 'HTML', extensions: ['html', 'htm'], grammar: packaged('html'), queries: ['html'] },
  { id: 'css', name: 'CSS', extensions: ['css'], grammar: packaged('css'), queries: ['css'] },
];

/** The language id of a file that has no grammar. */
export const PLAIN_TEXT = 'text';

const BY_ID = new Map(LANGUAGES.map((language) => [language.id, language]));
const BY_EXTENSION = new Map(LANGUAGES.flatMap(({ id, extensions }) => extensions.map((extension) => [extension, id])));

export function languageById(id: string): Language | undefined {
  return BY_ID.get(id);
}

export function languageIdOf(path: string): string {
  return BY_EXTENSION.get(/\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? '') ?? PLAIN_TEXT;
}
