import { baseKey } from '../../languages/references.ts';
import { folderOf } from '../languages/paths.ts';
import { type Binding, type FileModel, type Scope, symbolOf } from '../model/model.ts';
import { readExpression, readType } from '../syntax/expressions.ts';
import { valueOfBinding } from './bindings.ts';
import { evaluate, typeAt } from './evaluate.ts';
import { addedMembers } from './library.ts';
import { withoutHiddenNamespace } from './linkage.ts';
import { remember } from './memo.ts';
import { moduleMember, packageMember, typeSpelledBy, visiblePackages } from './modules.ts';
import { choose, ownerOf } from './names.ts';
import { externalMember } from './outside.ts';
import {
  type Instance,
  instanceOf,
  isSameType,
  joinTypes,
  OPAQUE,
  optionsOf,
  type Reference,
  substitute,
  type Value,
  valueReference,
  type Wanted,
} from './values.ts';

const MAX_ANCESTORS = 64;

/** What `name` refers to after `value.`, in code of the file `from`. */
export function memberOf(
  value: Value | undefined,
  name: string,
  wanted: Wanted,
  from: FileModel,
): Reference | undefined {
  from.workspace.memo.spend(1);
  switch (value?.kind) {
    case undefined:
      return undefined;
    case 'instance':
      return instanceMember(value, name, wanted, from);
    case 'class':
    case 'function': {
      const instance = instanceOf(value.kind === 'class' ? value.scope : value.scopes[0]);
      if (name === 'prototype') return valueReference(instance);
      return instanceMember(instance, name, wanted, from);
    }
    case 'generic': {
      const { binding } = value;
      const { file } = binding.scope;
      return remember(file, `bound ${binding.start} ${wanted} ${name}`, () =>
        memberOf(valueOfBinding(binding), name, wanted, file),
      );
    }
    case 'module':
      return moduleMember(value.path, name, wanted, from);
    case 'package':
      return dottedMember(value, name, wanted, from);
    case 'external':
      return addedMembers(value, name, from) ?? valueReference(externalMember(value, name, from.rules));
    case 'union': {
      const found = value.options.flatMap((option) => memberOf(option, name, wanted, from) ?? []);
      const [first, ...others] = found.filter(({ bindings }) => bindings.length);
      if (!first) return found.length === value.options.length ? found[0] : undefined;
      const alternatives = others.map(({ bindings }) => bindings[0]).filter((other) => other !== first.bindings[0]);
      return alternatives.length ? { ...first, reason: 'union', alternatives } : first;
    }
  }
}

function dottedMember(
  value: Value & { kind: 'package' },
  name: string,
  wanted: Wanted,
  from: FileModel,
): Reference | undefined {
  const type = typeSpelledBy(value.from, value.name);
  if (type) return memberOf(type, name, wanted, from);
  // A name may be written from the namespace around it.
  const around = from.rules.nestedPackages ? visiblePackages(value.from, value.from.packages[0]?.name ?? '') : [''];
  const written = from.rules.linksDefinitions ? withoutHiddenNamespace(value.from, value.name) : value.name;
  for (const outer of around.reverse()) {
    const found = packageMember(value.from, [outer, written].filter(Boolean).join('.'), name, wanted);
    if (found) return found;
  }
  if (from.rules.packages === 'folder') return undefined;
  return valueReference({ ...value, name: value.name ? `${value.name}.${name}` : name });
}

function instanceMember(instance: Instance, name: string, wanted: Wanted, from: FileModel): Reference | undefined {
  const { scope, role } = instance;
  const receiver: Instance = role === 'parent' ? { ...instance, role: 'self' } : instance;
  const gathersOverloads = scope.file.rules.overloads && wanted === 'call';
  let found: Reference | undefined;
  let outside: Value | undefined;
  // Most members are the type's own, and then its bases need not be read.
  const own = role === 'parent' || gathersOverloads ? [] : choose(ownMembers(scope, name), wanted);
  if (own.some(({ kind }) => kind !== 'assign'))
    return { bindings: own, reason: 'receiver', types: instance.types, receiver };
  for (const holder of lineageOf(instance).slice(role === 'parent' ? 1 : 0)) {
    if (holder.kind !== 'instance') {
      const member = holder.kind === 'function' ? undefined : memberOf(holder, name, wanted, from);
      if (member?.bindings.length) return found ?? member;
      outside ??= member?.value;
      continue;
    }
    const bindings = choose(ownMembers(holder.scope, name), wanted);
    const isCallable = bindings[0]?.body?.kind === 'function';
    if (bindings.length === 0 || (gathersOverloads && !isCallable && (found || !from.rules.callsLocals))) continue;
    const member: Reference = { bindings, reason: 'receiver', types: joinTypes(holder.types, found?.types), receiver };
    // A subclass that only assigns to a field leaves the field's declaration to its base.
    if (bindings.every(({ kind }) => kind === 'assign')) found ??= member;
    else if (gathersOverloads && isCallable) found = { ...member, bindings: [...(found?.bindings ?? []), ...bindings] };
    else return !found || bindings.some(({ type, body }) => type || body) ? member : found;
  }
  return found ?? valueReference(outside);
}

/** The members that a type declares itself, in any of its files. */
export function ownMembers(scope: Scope, name: string): Binding[] {
  const { file, binding } = scope;
  const written = scope.kind === 'function' ? undefined : scope.names?.get(name);
  const declared = file.rules.overloads ? written?.filter(isReachedByName) : written;
  const attached = scope.attached?.get(name);
  const here = declared && attached ? [...new Set([...declared, ...attached])] : (declared ?? attached ?? []);
  if (!binding || !file.rules.openTypes || (here.length && !file.rules.overloads)) return here;
  const elsewhere = remember(file, `members ${scope.start} ${name}`, () => {
    const inFolder = file.rules.packages === 'folder' ? file.workspace.mayBeIn(file, folderOf(file.path)) : undefined;
    return file.workspace
      .declarations(file, `${symbolOf(binding)?.qualifiedName}.${name}`, inFolder)
      .filter((member) => {
        if (here.includes(member) || !isReachedByName(member)) return false;
        const holder = holderOf(member);
        return holder !== undefined && isSameType(holder, scope);
      });
  });
  return elsewhere?.length ? [...here, ...elsewhere] : here;
}

/** Neither a constructor nor `void IList.Add()`, which only the interface reaches. */
function isReachedByName(member: Binding): boolean {
  const symbol = symbolOf(member);
  return (
    symbol?.kind !== 'constructor' &&
    !(member.owner === undefined && symbol?.signature.includes(`.${member.name}(`) && member.body)
  );
}

/** The type that a member belongs to. */
export function holderOf(member: Binding): Scope | undefined {
  if (member.owner === undefined) return member.scope.kind === 'class' ? member.scope : undefined;
  const owner = ownerOf(member);
  return owner?.kind === 'instance' ? owner.scope : undefined;
}

/** A type's own text and, for a partial class, its other parts. */
export function partsOf(scope: Scope): Scope[] {
  const { file, binding } = scope;
  if (!binding || !file.rules.openTypes || file.rules.packages !== 'declared') return [scope];
  const all = file.workspace.declarations(file, symbolOf(binding)?.qualifiedName ?? '');
  return [
    scope,
    ...all.flatMap(({ body }) => (body?.kind === 'class' && body !== scope && isSameType(body, scope) ? [body] : [])),
  ];
}

/** An instance as itself, then as each of its ancestors, the nearest first. */
export function lineageOf(instance: Instance): Value[] {
  const ancestors = remember(instance.scope.file, instance.scope.bases, () => ancestorsOf(instance.scope)) ?? [];
  if (instance.types.size === 0) return [instance, ...ancestors];
  return [instance, ...ancestors.flatMap((ancestor) => optionsOf(substitute(ancestor, instance.types)))];
}

function ancestorsOf(scope: Scope): Value[] {
  const bases = basesOf(scope);
  const all = bases.flatMap((base) => (base.kind === 'instance' ? lineageOf(base) : [base])).slice(0, MAX_ANCESTORS);
  // A base that two parents share comes after both.
  const isRepeated = (ancestor: Value, index: number): boolean =>
    ancestor.kind === 'instance' &&
    all.some((later, at) => at > index && later.kind === 'instance' && later.scope === ancestor.scope);
  return all.filter((ancestor, index) => !isRepeated(ancestor, index));
}

function basesOf(scope: Scope): Value[] {
  const read = scope.kind === 'object' ? readExpression : readType;
  const written = partsOf(scope).flatMap(({ file, bases }) => bases.map((span) => evaluate(read(file, span), file)));
  const prototypes = scope.attached?.get('prototype')?.map(valueOfBinding) ?? [];
  const bases = [...written, ...detachedBases(scope), ...anonymousBase(scope), ...prototypes];
  return bases.flatMap((base) => optionsOf(base ?? OPAQUE));
}

/** `impl Trait for Type`, in any file. */
function detachedBases({ file, binding }: Scope): (Value | undefined)[] {
  if (!binding || !file.rules.openTypes) return [];
  return file.workspace.filesWith(file, baseKey(binding.name)).flatMap((other) =>
    other.detachedBases.flatMap(({ name, type }) => {
      const subject = typeAt(other, name);
      return subject?.kind === 'instance' && subject.scope === binding.body ? [typeAt(other, type)] : [];
    }),
  );
}

/** `new Base() { … }`, or the body of an enum constant. */
function anonymousBase({ kind, binding, file, parent, start, end }: Scope): (Value | undefined)[] {
  if (kind !== 'class' || binding || !file.rules.overloads) return [];
  const site = file
    .sites()
    .between(parent?.start, start)
    .find((each) => each.kind === 'new' && each.end === end);
  return [site ? typeAt(file, [site.start + 'new '.length, start]) : parent && instanceOf(parent)];
}
