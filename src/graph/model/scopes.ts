import { CALLABLE_KINDS, type Span, type SymbolKind, TYPE_KINDS } from '../../languages/facts.ts';
import { type PackedRows, rowsOf } from '../../languages/rows.ts';
import { appendTo, floorIndex } from '../../support/collections.ts';
import type { Binding, FileModel } from './model.ts';

export class Scope {
  /** What it is the body of. */
  binding?: Binding;
  /** Members given from outside: `this.x = …`, `X.prototype.m = …`. */
  attached?: Map<string, Binding[]>;
  readonly bases: Span[] = [];
  resultType?: Span;
  readonly results: Span[] = [];
  /** The ways in which an instance can be called. */
  signatures?: Scope[];
  /** The entry of the file's `locals` that holds its bindings, if any does. */
  readLocals?: () => unknown;
  private ownNames?: Map<string, Binding[]>;
  private ownGenerics?: Binding[];
  private ownParameters?: Binding[];

  constructor(
    readonly file: FileModel,
    /** A `branch` has no names of its own. An `extension` adds members to a type that is declared elsewhere. */
    readonly kind: 'file' | 'function' | 'class' | 'extension' | 'object' | 'block' | 'loop' | 'branch',
    readonly start: number,
    readonly end: number,
    public parent?: Scope,
  ) {}

  get names(): Map<string, Binding[]> | undefined {
    this.readLocals?.();
    return this.ownNames;
  }

  set names(names: Map<string, Binding[]>) {
    this.ownNames = names;
  }

  get generics(): Binding[] {
    this.readLocals?.();
    this.ownGenerics ??= [];
    return this.ownGenerics;
  }

  get parameters(): Binding[] {
    this.readLocals?.();
    this.ownParameters ??= [];
    return this.ownParameters;
  }
}

function bodyKind(kind: SymbolKind): Scope['kind'] | undefined {
  if (kind === 'extension') return kind;
  if (TYPE_KINDS.has(kind) || kind === 'module') return 'class';
  return CALLABLE_KINDS.has(kind) ? 'function' : undefined;
}

/** Nests the file's scopes. Returns the body of each symbol that has one, by symbol index. */
export function addScopes(file: FileModel, packed: PackedRows): (Scope | undefined)[] {
  const { symbols, source } = file;
  const scopes: Scope[] = [];
  const byEnd = new Map<number, Scope[]>();
  const bodies = symbols.map(({ kind, span, bodyStart }, index) => {
    const scopeKind = bodyKind(kind);
    if (!scopeKind) return undefined;
    // In `a = b = function () {}` two symbols have one body.
    const shared = bodyStart !== undefined && symbols[index - 1]?.bodyStart === bodyStart && scopes.at(-1);
    if (shared && shared.start === span[0]) return shared;
    const scope = new Scope(file, scopeKind, span[0], span[1]);
    scopes.push(scope);
    appendTo(byEnd, scope.end, scope);
    return scope;
  });
  const bodyStarts = new Map(bodies.map((scope, index) => [scope, symbols[index].bodyStart]));

  const signatures: Scope[] = [];
  for (const { variant, start, end, body } of [...rowsOf(packed, 'function'), ...rowsOf(packed, 'scope')]) {
    const kind = variant === '' || variant === 'signature' ? 'function' : (variant as Scope['kind']);
    const isOwnBody = (scope: Scope): boolean => {
      const bodyStart = bodyStarts.get(scope);
      if (kind === 'function') return scope.kind === kind && bodyStart !== undefined && bodyStart === body?.[0];
      if (kind === 'block') return bodyStart === start;
      return (
        scope.kind === 'class' &&
        (kind === 'class' || (kind === 'object' && bodyStart !== undefined && bodyStart >= start))
      );
    };
    const own = byEnd.get(end)?.find(isOwnBody);
    const scope = own ?? new Scope(file, kind, start, end);
    if (!own) scopes.push(scope);
    if (variant === 'signature') signatures.push(scope);
    if (body && kind === 'function' && source.text[body[0]] !== '{') scope.results.push(body);
    if (kind === 'function' || kind === 'class' || (kind === 'object' && !own))
      appendTo(file.landmarks, start, { end, expression: { kind: 'scope', scope } });
  }

  let current = file.top;
  for (const scope of scopes.sort((a, b) => a.start - b.start || b.end - a.end)) {
    while (current.parent && current.end <= scope.start) current = current.parent;
    scope.parent = current;
    file.scopes.push(scope);
    file.scopeStarts.push(scope.start);
    current = scope;
  }
  for (const signature of signatures) {
    const holder = signature.parent as Scope;
    holder.signatures = [...(holder.signatures ?? []), signature];
  }
  return bodies;
}

/** The innermost scope that holds an offset, and also `end` if that is given. */
export function scopeAt(file: FileModel, at: number, end = at): Scope {
  let scope = file.scopes[floorIndex(file.scopeStarts, at)] ?? file.top;
  while (scope.parent && (scope.end <= at || scope.end < end)) scope = scope.parent;
  return scope;
}

/** The innermost scope around a span, which is not a function or an object that the span itself is. */
export function scopeAround(file: FileModel, start: number, end: number): Scope {
  const scope = scopeAt(file, start, end);
  const isItself = scope.start === start && scope.end === end && scope.kind !== 'branch' && scope.kind !== 'block';
  return isItself ? (scope.parent ?? scope) : scope;
}

/** The scope itself, or the nearest one around it, that is of one of these kinds; else the file's. */
export function enclosing(from: Scope, ...kinds: Scope['kind'][]): Scope {
  let scope = from;
  while (scope.parent && !kinds.includes(scope.kind)) scope = scope.parent;
  return scope;
}
