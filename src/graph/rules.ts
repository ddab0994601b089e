import type { Span, SymbolFact } from '../languages/facts.ts';

/** The repository, as module lookup sees it. Paths are relative to the root. */
export interface ProjectFiles {
  has(path: string): boolean;
  hasFolder(path: string): boolean;
  /** Every path with this last part, in path order. */
  named(basename: string): string[];
  /** The text of a manifest. */
  read(path: string): string | undefined;
  /** Keeps what `compute` makes of the manifests until a file is added or removed, or one that was read changes. */
  derived<T>(compute: (project: ProjectFiles) => T): T;
}

/** A file (or a folder that only holds modules), or a package of many files. */
export type ModuleLocation = { file: string } | { package: string };

export type LiteralKind = 'string' | 'character' | 'integer' | 'float' | 'boolean';

/** What the resolver needs to know of a language, beyond its query. */
export interface Rules {
  /** Languages of one family see each other's symbols. */
  family: string;

  /** How files share names without imports: not at all, within a folder, or within the package that they declare. */
  packages: 'none' | 'folder' | 'declared';
  /** Whether code in package `a.b` also sees what `a` holds. */
  nestedPackages: boolean;
  /** Nothing means that the module is outside the repository. */
  findModule(project: ProjectFiles, fromPath: string, specifier: string): ModuleLocation | undefined;
  /** The module that `name` is inside the module at `path`, where no import says so. */
  submodule?(project: ProjectFiles, path: string, name: string): ModuleLocation | undefined;
  /** The name that an import without an alias binds, and the module that it stands for. Default: the last segment. */
  importedAs?(specifier: string): [name: string, specifier: string];
  /** Where specifiers are exact paths: those, without extension, by which an import can name the module at `path`. */
  modulesAt?(project: ProjectFiles, path: string): string[];
  /** The modules from which the one at `path` can be imported as a member. */
  packagesAround?(path: string): string[];
  /** Specifiers that reach a module without naming its file or one of its folders. */
  moduleAliases?(project: ProjectFiles): string[];
  /** Whether an import spells the package and the name that it leads to, with dots. */
  importsInFull?: boolean;
  /** The package whose names need no import. They count as built in, even where the repository holds them. */
  builtInPackage?: string;
  /** Whether a module can be named with no import, and a path can lead through the imports of others. */
  modulePaths?: boolean;
  /** The specifier of a wildcard import that names an enum, not a module. */
  enumPath?: RegExp;
  /** Whether a file can be the type of a value. */
  filesAreTypes?: boolean;
  /** Whether a type's declaration spells its full name, as in `defmodule A.B`. */
  spelledInFull?: boolean;
  /** Whether names come from included headers, and a prototype stands for a definition elsewhere. */
  linksDefinitions?: boolean;
  /** Assigning to this, or to a member of it, exports. */
  exportObject?: RegExp;
  /** A name with no definition in reach is built in, may be any symbol of that name, or may come from a script. */
  unboundNames: 'external' | 'guess' | 'scripts';

  /** Words for the current object, and for its base class. */
  self: string[];
  parent: string[];
  /** Words for the current type. */
  selfTypes: string[];
  /** What a method's first parameter holds, judged by its name and the text in front of the method's body. */
  firstParameter?(name: string, header: string): 'instance' | 'class' | undefined;
  /** Whether members can be named without `self`. */
  implicitSelf: boolean;
  /**
   * Where an inherited method hides one of the class around: those of the root type, those that many library types
   * have, and all of some library types.
   */
  inherited?: { byAll: string[]; byMany: string[]; byType: Record<string, string[]> };
  /** Matches the signature of a symbol that no other file can name or override. */
  privateToFile?: RegExp;
  /** Whether a variable can be called by its name. Where none can, a symbol never goes by another name. */
  callsLocals: boolean;
  /** Whether assigning to a name makes it a local of the function. */
  assignmentDeclares: boolean;
  /** Matches the text in front of the body of a method that is read like a field. */
  getter?: RegExp;
  /** Where a type and its instances can each have a method of one name: whether this one is the type's. */
  isTypeMethod?(text: string, symbol: SymbolFact): boolean;
  /** Where a definition holds only until the next of its name: whether it has begun to at an offset. */
  isVisible?(symbol: SymbolFact, at: number): boolean;
  /** Whether any file can add a method to a function, and the arguments choose one at run time. */
  openFunctions?: boolean;
  /** Whether every base is written by its name, or by an alias that an import gives it. */
  namesBases?: boolean;
  /** Whether types have members in other files. */
  openTypes: boolean;
  /** Whether types from outside can be given members: directly, or through traits, where others may have the name too. */
  extendsOutside?: 'directly' | 'traits';
  /** Whether having an interface's methods is enough to implement it. */
  structural: boolean;
  /** Whether a `bind.receiver` parameter makes a static method callable on its type. */
  extensionMethods: boolean;
  /** Methods of the standard library, which win over an extension of one of its types with the same name. */
  standardMembers: string[];
  /** The member that `a[i]` calls. */
  indexer: string;
  /** Methods that construction runs, other than symbols of the kind `constructor`. */
  constructors: string[];

  /** Whether functions of one name are told apart by their arguments. Construction then links to the constructor. */
  overloads: boolean;
  /** Whether a call's arguments need not line up with the parameters: macros, currying, `Type::method(self)`. */
  looseArguments?: boolean;
  /** Whether a function after a call's brackets is its last argument. */
  trailingLambdas?: boolean;
  /** Where labels are part of a function's name: whether those of a call fit. `header` is a parameter as written. */
  acceptsLabels?(parameters: { header: string; isOptional: boolean }[], labels: (string | undefined)[]): boolean;
  /** The type of each kind of literal. */
  literals: Partial<Record<LiteralKind, string>>;
  /** Second names of built-in types. */
  typeSynonyms: Record<string, string>;
  /** Built-in types that nothing derives from, each with the types that it converts to, the closest first. */
  conversions: Record<string, string[]>;
  /** The types that every value converts to. */
  topTypes: string[];
  /** The result types of well-known members outside the repository, by `name`, `Type.name` or `Type.*`. */
  knownResults: Record<string, string>;

  /** Generic types that have the members of their argument: `Optional[T]`, `Box<T>`. */
  transparent: string[];
  /** Members of outside containers that give an element, and those that give a container of the same elements. */
  elementMembers: string[];
  containerMembers: string[];
  /** Outside members that give their receiver, and outside functions (`Some`, `Box.new`) that wrap their argument. */
  sameTypeMembers?: string[];
  wrappers?: string[];
  /** Whether `x?` gives what `x` holds. */
  unwraps?: boolean;
  /** Outside functions whose first argument is the type of their result, and those that return their first argument. */
  typeFunctions: string[];
  identityFunctions: string[];
  /** Whether a loop's first variable is the index or key. */
  loopsGiveKeys: boolean;
  /** Whether a type may be written in quotes. */
  quotedTypes: boolean;
  /** Whether `(a T, b U)` is a list of types with names in front. */
  namedResults: boolean;
  /** Whether type arguments stand in `[]`. */
  squareGenerics: boolean;
  lineComment: string;
  /** Where a doc comment gives the type of a parameter or, without one, of the result or the variable. */
  documentedType?(comment: string, parameter?: string): Span | undefined;
  /** Functions whose result a framework passes for a parameter of the same name, and further files that hold them. */
  providers?: { marker: RegExp; files(project: ProjectFiles, fromPath: string): string[] };
}

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
