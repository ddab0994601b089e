import type { Match } from './captures.ts';

/** All that Pith knows of a language outside its query files. */
export interface Language {
  id: string;
  name: string;
  extensions: string[];
  /** Whole names of files that have no telling extension. */
  fileNames?: string[];
  /** Programs that a `#!` line may name, without their version. */
  interpreters?: string[];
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
  /** What to delete from the text of a `@name`. */
  nameNoise?: RegExp;
  /** Matches the start of a name that says whose member it is. Group 1 is the owner. */
  nameQualifier?: RegExp;
  /** What to delete from the text of an imported module. */
  moduleNoise?: RegExp;
  /** A macro can stand for a function's whole head. */
  hasMacros?: true;
  /** Adjacent definitions of one name are clauses of one function. */
  joinsClauses?: true;
  /** Rewrites what the grammar cannot read. Every other character keeps its offset. */
  mask?: (text: string) => string;
  /** Finds the definitions, in source order, where the grammar cannot be relied on for them. */
  definitions?: (text: string) => Match[];
  /** A second language in the same file, and the mask that leaves only its text. */
  embeds?: { language: string; mask: (text: string) => string };
}
