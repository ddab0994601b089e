import type { Span, SymbolFact } from '../../languages/facts.ts';
import type { ImportFact } from '../../languages/references.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import type { Workspace } from '../resolve/workspace.ts';
import type { LiteralKind, Rules } from '../rules.ts';
import type { Scope } from './scopes.ts';
import type { Sites } from './sites.ts';

export type { Scope };

/** One file's scopes, names and sites. Built from its stored facts when a question first reaches it. */
export interface FileModel {
  workspace: Workspace;
  path: string;
  rules: Rules;
  source: SourceText;
  symbols: SymbolFact[];
  imports: ImportFact[];
  top: Scope;
  /** In source order, outer ones first. */
  scopes: Scope[];
  scopeStarts: number[];
  sites: () => Sites;
  /** The symbols, the imports, and what lies outside the functions of `locals`. */
  bindings: Binding[];
  /** For each function that is read only when a question reaches it: its parameters and variables. */
  locals: (() => Binding[])[];
  /** By symbol index. */
  declarations: Binding[];
  /** What the whole module is set to goes by the empty name. */
  exports: Map<string, Binding[]>;
  packages: { name: string; start: number; end: number }[];
  /** By the text of what is narrowed. */
  narrowings: Map<string, { type: Span; start: number; end: number }[]>;
  /** Bases that are declared away from their type. */
  detachedBases: { name: Span; type: Span }[];
  /** The functions, objects and imports that the text readers take whole, by where they start. */
  landmarks: Map<number, Landmark[]>;
}

export interface Landmark {
  end: number;
  expression: Expression;
}

export interface Binding {
  name: string;
  /** A variant of `bind`, or `symbol` or `import`. */
  kind: string;
  /** The innermost scope around its name. */
  scope: Scope;
  start: number;
  end: number;
  /** Its index in the outline, or -1. */
  symbol: number;
  type?: Span;
  value?: Span;
  /** The members and positions that lead from the value to what a pattern binds. */
  steps?: (string | number)[];
  /** Whether its name holds in the whole function, whatever block declares it. */
  isHoisted?: boolean;
  imported?: ImportFact;
  /** The function or type that it declares. */
  body?: Scope;
  /** Holds the members that are assigned to a variable. */
  extras?: Scope;
  /** The type that a member is declared for, away from that type's own text. */
  owner?: string;
}

export type SiteKind = 'call' | 'new' | 'decorator' | 'component' | 'value' | 'type';

/** A place where a name is called or used. */
export interface Site {
  kind: SiteKind;
  name: string;
  /** Where the name starts. */
  at: number;
  start: number;
  end: number;
  scope: Scope;
  receiver?: Span;
  parsed?: { callee: Expression; typeArguments: Expression[]; argumentsAt: number };
  arguments?: Argument[];
}

export interface Argument {
  value: Expression;
  label?: string;
}

/** Expressions and types, as far as they decide what a name means. A type stands for an instance of it. */
export type Expression =
  | { kind: 'name'; name: string; at: number; scope: Scope }
  | { kind: 'member'; object: Expression; name: string }
  | { kind: 'call'; site: Site }
  | { kind: 'invoke'; callee: Expression }
  | { kind: 'index'; object: Expression; position?: number }
  | { kind: 'await' | 'nullable'; value: Expression }
  | { kind: 'arithmetic'; left: Expression; right: Expression }
  | { kind: 'scope'; scope: Scope }
  | { kind: 'import'; file: FileModel; module: string }
  | { kind: 'either'; options: Expression[] }
  | { kind: 'literal'; type: LiteralKind }
  | { kind: 'builtin'; name: string; arguments: Expression[] }
  | { kind: 'type'; of: Expression; arguments: Expression[] }
  | { kind: 'unknown' };

export const UNKNOWN: Expression = { kind: 'unknown' };

export function builtin(name: string, ...typeArguments: Expression[]): Expression {
  return { kind: 'builtin', name, arguments: typeArguments };
}

export function symbolOf({ scope, symbol }: Binding): SymbolFact | undefined {
  return symbol < 0 ? undefined : scope.file.symbols[symbol];
}

export function allBindings({ bindings, locals }: FileModel): Binding[] {
  return [...bindings, ...locals.flatMap((read) => read())];
}

/** The longest call, function, object or import that starts at an offset and ends by `end`. */
export function landmarkAt(file: FileModel, start: number, end = Infinity): Landmark | undefined {
  const site = file.sites().callFrom(start, end);
  let longest: Landmark | undefined;
  for (const each of file.landmarks.get(start) ?? [])
    if (each.end <= end && each.end > (longest?.end ?? 0)) longest = each;
  return site && site.end > (longest?.end ?? 0) ? { end: site.end, expression: { kind: 'call', site } } : longest;
}

/** The type that holds a member; any other symbol's own name. */
export function ownerName(binding: Binding): string {
  const isType = binding.body?.kind === 'class';
  return (isType ? undefined : symbolOf(binding)?.qualifiedName.split('.').at(-2)) ?? binding.name;
}

export function isPrivateToFile(binding: Binding): boolean {
  return !!binding.scope.file.rules.privateToFile?.test(symbolOf(binding)?.signature ?? '');
}

export function textOf({ source }: FileModel, [start, end]: Span): string {
  return source.text.slice(start, end);
}

/** A function's decorators and signature. */
export function headerOf({ file, start, binding }: Scope): string {
  const symbol = binding && symbolOf(binding);
  const from = symbol?.doc?.[0] === start ? symbol.doc[1] : start;
  return symbol ? textOf(file, [from, symbol.bodyStart ?? symbol.span[1]]) : '';
}

/** `Type::new`, which is given its arguments elsewhere. */
export function isConstructorReference({ kind, scope, end }: Site): boolean {
  return kind === 'new' && /::\s*new$/.test(textOf(scope.file, [Math.max(0, end - 8), end]));
}

export function isCall({ kind }: Pick<Site, 'kind'>): boolean {
  return kind !== 'value' && kind !== 'type';
}
