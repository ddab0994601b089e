export const SYMBOL_KINDS = [
  'function',
  'method',
  'constructor',
  'class',
  'interface',
  'struct',
  'enum',
  'type',
  'module',
  'variable',
  'constant',
  'property',
  'field',
  'macro',
  'element',
  'selector',
  'heading',
  'extension',
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export const CALLABLE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(['function', 'method', 'constructor', 'macro']);
export const TYPE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(['class', 'interface', 'struct', 'enum', 'type']);

/** Start and end offsets in the decoded text, in UTF-16 code units. */
export type Span = [start: number, end: number];

export function textAt(text: string, span: Span): string {
  return text.slice(span[0], span[1]);
}

export interface SymbolFact {
  name: string;
  /** With its enclosing types and objects (`Outer.Inner.method`). Functions, packages and namespaces add nothing. */
  qualifiedName: string;
  kind: SymbolKind;
  /** The index of the symbol whose text holds this one, or -1. */
  parent: number;
  /** Where the declaration starts, after its doc comment and decorators. */
  line: number;
  endLine: number;
  /** The whole symbol, doc comment and decorators included. */
  span: Span;
  /** The declaration up to its body, on one line. */
  signature: string;
  doc?: Span;
  /** Where the body starts. A bare declaration has none. */
  bodyStart?: number;
  isPrivate?: true;
  /** Declared inside a function, so not reachable by name from elsewhere. */
  isLocal?: true;
  /** Found by a pattern, in a language with no grammar. */
  isGuessed?: true;
}

/** A run of lines outside every symbol. */
export interface SectionFact {
  line: number;
  endLine: number;
}

/** What a file declares. Depends only on its bytes and language, so it is cached by content hash. */
export interface Outline {
  /** In source order, parents first. */
  symbols: SymbolFact[];
  sections: SectionFact[];
  hasSyntaxErrors?: true;
}

/** `method` for `Outer.Inner.method`. */
export function unqualified(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.lastIndexOf('.') + 1);
}
