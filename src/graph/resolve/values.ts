import { type Binding, type FileModel, type Scope, symbolOf } from '../model/model.ts';

/** What type parameters stand for. */
export type Substitution = ReadonlyMap<Binding, Value | undefined>;

export interface Instance {
  kind: 'instance';
  scope: Scope;
  types: Substitution;
  /** `self` becomes the receiver's type when a method returns it; `parent` has only inherited members. */
  role?: 'self' | 'parent';
}

export interface Callable {
  kind: 'function';
  /** More than one where it is overloaded. */
  scopes: Scope[];
  types: Substitution;
  receiver?: Value;
}

/** Something from the standard library or another package, or an instance of it. */
export interface External {
  kind: 'external';
  /** Empty for what came out of something external, which might be anything. */
  name: string;
  arguments: (Value | undefined)[];
  isNullable?: true;
  /** How it was imported. */
  origin?: Origin;
}

export interface Origin {
  module: string;
  members: string[];
}

/** What an expression stands for. Where that is unknown, there is no value. */
export type Value =
  | Instance
  | Callable
  | External
  | { kind: 'class'; scope: Scope }
  | { kind: 'generic'; binding: Binding }
  | { kind: 'module'; path: string; from: FileModel }
  | { kind: 'package'; name: string; from: FileModel }
  | { kind: 'union'; options: Value[] };

export type Reason = 'scope' | 'import' | 'package' | 'receiver' | 'union' | 'overload' | 'dispatch' | 'name';

/** What a name refers to: declarations in the repository, or else only a value. */
export interface Reference {
  bindings: Binding[];
  reason: Reason;
  value?: Value;
  types?: Substitution;
  receiver?: Value;
  /** What the name means for the other types of a union. */
  alternatives?: Binding[];
}

/** Whether a name is called, read, or written as a type. It decides between declarations that share the name. */
export type Wanted = 'call' | 'value' | 'type';

export const NO_TYPES: Substitution = new Map();
export const OPAQUE: External = { kind: 'external', name: '', arguments: [] };

const MAX_UNION = 8;
const MAX_TYPE_DEPTH = 5;
const NULL_NAMES = new Set(['null', 'None', 'undefined', 'void', 'never']);

export function external(name: string, ...typeArguments: (Value | undefined)[]): External {
  return { kind: 'external', name, arguments: typeArguments };
}

export function instanceOf(scope: Scope, typeArguments: (Value | undefined)[] = []): Instance {
  const given = scope.generics.slice(0, typeArguments.length);
  const types = given.length ? new Map(given.map((generic, index) => [generic, typeArguments[index]])) : NO_TYPES;
  return { kind: 'instance', scope, types };
}

export function valueReference(value: Value | undefined, reason: Reason = 'scope'): Reference | undefined {
  return value && { bindings: [], reason, value };
}

export function isNull(value: Value | undefined): boolean {
  return value?.kind === 'external' && NULL_NAMES.has(value.name);
}

/** Any of the known values. Null counts only where there is nothing else. */
export function unionOf(values: (Value | undefined)[]): Value | undefined {
  const options: Value[] = [];
  for (const value of values.flatMap(optionsOf)) {
    if (!isNull(value) && options.length < MAX_UNION && !options.some((other) => isSame(other, value)))
      options.push(value);
  }
  if (options.length === 0) return values.every(isNull) ? values[0] : undefined;
  return options.length > 1 ? { kind: 'union', options } : options[0];
}

export function optionsOf(value: Value | undefined): Value[] {
  return value?.kind === 'union' ? value.options : value ? [value] : [];
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === 'external' && b.kind === 'external')
    return a.name === b.name && a.arguments.length >= b.arguments.length;
  if (a.kind === 'function' && b.kind === 'function') return a.scopes[0] === b.scopes[0];
  if (a.kind === 'module' && b.kind === 'module') return a.path === b.path;
  return a.kind === b.kind && 'scope' in a && 'scope' in b && a.scope === b.scope;
}

/** Whether two scopes are one type, which they are as parts of a partial class too. */
export function isSameType(a: Scope, b: Scope): boolean {
  if (a === b) return true;
  if (!a.file.rules.openTypes || !a.binding || !b.binding || a.binding.name !== b.binding.name) return false;
  return (
    a.file.rules.packages === 'declared' &&
    a.generics.length === b.generics.length &&
    symbolOf(a.binding)?.qualifiedName === symbolOf(b.binding)?.qualifiedName &&
    packageAt(a.file, a.start) === packageAt(b.file, b.start)
  );
}

/** The package that a file declares for the code at an offset. */
export function packageAt({ packages }: FileModel, at: number): string {
  return packages.findLast(({ start, end }) => start <= at && at < end)?.name ?? '';
}

export function joinTypes(a: Substitution | undefined, b: Substitution | undefined): Substitution {
  if (!a?.size || !b?.size) return (a?.size ? a : b) ?? NO_TYPES;
  return new Map([...a, ...b]);
}

export function substitute(value: Value | undefined, types: Substitution | undefined, depth = 0): Value | undefined {
  if (!value || !types?.size) return value;
  if (depth > MAX_TYPE_DEPTH) return undefined;
  const inner = (each: Value | undefined): Value | undefined => substitute(each, types, depth + 1);
  switch (value.kind) {
    case 'generic':
      return types.get(value.binding) ?? value;
    case 'external':
      return value.arguments.length ? { ...value, arguments: value.arguments.map(inner) } : value;
    case 'union':
      return unionOf(value.options.map(inner));
    case 'instance':
    case 'function': {
      const own = new Map([...value.types].map(([generic, type]) => [generic, inner(type)]));
      // A function or a type with no name of its own uses the type parameters around it.
      const isNamed = value.kind === 'instance' && value.scope.binding && !value.role;
      return { ...value, types: isNamed ? own : joinTypes(types, own) };
    }
    default:
      return value;
  }
}
