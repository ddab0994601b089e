import { isParameter } from '../model/bindings.ts';
import { type Binding, type Expression, type FileModel, headerOf, type Scope, symbolOf } from '../model/model.ts';
import { enclosing } from '../model/scopes.ts';
import { valueOfBinding, valueOfReference } from './bindings.ts';
import { typeAt } from './evaluate.ts';
import { rootName, unlessInherited } from './library.ts';
import { memberOf } from './members.ts';
import { remember } from './memo.ts';
import { outerName } from './modules.ts';
import {
  external,
  instanceOf,
  OPAQUE,
  optionsOf,
  type Reference,
  unionOf,
  type Value,
  valueReference,
  type Wanted,
} from './values.ts';

/** What a bare name refers to at an offset. */
export function lookUp(name: string, at: number, from: Scope, wanted: Wanted): Reference | undefined {
  const { file } = from;
  const { rules } = file;
  if (rules.self.includes(name) || rules.selfTypes.includes(name)) return valueReference(selfAt(from));
  if (rules.parent.includes(name)) {
    const [self] = optionsOf(selfAt(from));
    return valueReference(self?.kind === 'instance' ? { ...self, role: 'parent' } : undefined);
  }
  let isDeferred = false;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const generic = wanted === 'call' ? undefined : scope.generics.find((binding) => binding.name === name);
    if (generic) return valueReference({ kind: 'generic', binding: generic });
    const found = inScope(scope, name, at, from, wanted, isDeferred);
    // A file's types share their names with those of other files that have other type parameters.
    if (found?.bindings[0]?.body && scope.kind === 'file' && rules.nestedPackages)
      return outerName(file, at, name, wanted) ?? found;
    if (found) return wanted === 'call' && rules.inherited ? unlessInherited(found, name, from, scope) : found;
    isDeferred ||= scope.kind === 'function';
  }
  if (rules.exportObject?.test(name)) return valueReference({ kind: 'module', path: file.path, from: file });
  return (
    outerName(file, at, name, wanted) ??
    (rules.modulePaths ? rootName(file, name, at) : undefined) ??
    unbound(file, name)
  );
}

function unbound(file: FileModel, name: string): Reference | undefined {
  const { unboundNames, packages } = file.rules;
  if (unboundNames === 'guess' || (unboundNames === 'scripts' && file.workspace.unitsNamed(file, name).has(name)))
    return undefined;
  // It may be the first word of a full name.
  return valueReference(packages === 'declared' ? { kind: 'package', name, from: file } : external(name));
}

function inScope(
  scope: Scope,
  name: string,
  at: number,
  from: Scope,
  wanted: Wanted,
  isDeferred: boolean,
): Reference | undefined {
  const { file, kind, binding } = scope;
  if (kind === 'object') return undefined;
  const isOutsideItsType = kind === 'function' && binding?.owner !== undefined && !scope.names?.has(name);
  if (file.rules.implicitSelf && (kind === 'class' || isOutsideItsType)) {
    // A type's bases are named from outside it.
    if (scope.bases.some(([start, end]) => start <= at && at < end)) return undefined;
    // Most types are nested in no other, and then no base need be read to look for them.
    if (wanted === 'type' && file.rules.namesBases && !isNestedName(file, name)) return undefined;
    return remember(file, `implicit ${scope.start} ${wanted} ${name}`, () => {
      const member = memberOf(selfAt(scope), name, wanted, file);
      const fits = member?.bindings.some((each) => wanted !== 'type' || each.body?.kind === 'class');
      return member && fits ? { ...member, reason: 'scope' as const } : undefined;
    });
  }
  const group = visibleAt(at, scope.names?.get(name));
  if (!group?.length) return undefined;
  const isType = kind === 'class' && (!binding || symbolOf(binding)?.kind !== 'module');
  if (isType && (isDeferred || !file.rules.assignmentDeclares || wanted === 'type') && group[0].body?.kind !== 'class')
    return undefined;
  const isLocal =
    kind !== 'file' &&
    group.every(({ body, imported, value }) => !body && !imported && !(value && file.rules.quotedTypes));
  if (isLocal && wanted === 'type' && !file.rules.exportObject) return undefined;
  if (wanted === 'call' && !file.rules.callsLocals && kind !== 'file') return undefined;
  const chosen = choose(group, wanted);
  if (chosen.every(({ body, imported }) => body || imported)) {
    // Of two functions that one block defines in turn, the earlier holds until the later.
    const earlier = kind === 'function' && !file.rules.overloads ? chosen.filter(({ start }) => start < at) : [];
    return { bindings: earlier.length ? earlier : chosen, reason: 'scope' };
  }
  return reaching(chosen, at, from, scope, isDeferred);
}

function isNestedName(file: FileModel, name: string): boolean {
  // A constructor is named as its type is.
  return [...file.workspace.unitsNamed(file, name).keys()].some(
    (each) => each.endsWith(`.${name}`) && each !== `${name}.${name}`,
  );
}

function visibleAt(at: number, group: Binding[] | undefined): Binding[] | undefined {
  const isVisible = group?.[0]?.scope.file.rules.isVisible;
  if (!isVisible) return group;
  return group.filter((each) => each.symbol < 0 || isVisible(each.scope.file.symbols[each.symbol], at)).slice(-1);
}

/** The assignments that can have given a variable its value at an offset. */
function reaching(group: Binding[], at: number, from: Scope, home: Scope, isDeferred: boolean): Reference | undefined {
  const earlier = group.filter(
    (binding) => binding.end <= at || (binding.body && binding.start <= at) || isParameter(binding),
  );
  if (earlier.length === 0 && !isDeferred) {
    // The loop variable of a comprehension stands after its uses.
    const ahead = group.filter(
      ({ kind, start, body }) => at < start && (kind === 'element' || body || home.kind === 'file'),
    );
    if (ahead.length) return { bindings: ahead, reason: 'scope' };
    const hidesOuterName = home.kind !== 'file' && group.some(({ isHoisted }) => isHoisted);
    return hidesOuterName ? { bindings: group, reason: 'scope', value: OPAQUE } : undefined;
  }
  if (group.length === 1) return { bindings: group, reason: 'scope' };
  const certain = earlier.findLast(({ scope }) => scope.start <= at && at < scope.end);
  const bindings = earlier.slice(Math.max(0, earlier.indexOf(certain as Binding)));
  const loop = enclosing(from, 'loop');
  const comesAround = ({ start }: Binding): boolean =>
    loop.kind === 'loop' && start > at && start < loop.end && (certain?.start ?? 0) < loop.start;
  const runsLater = isDeferred && !(certain && enclosing(certain.scope, 'function') === enclosing(from, 'function'));
  for (const binding of group)
    if ((runsLater || comesAround(binding)) && !bindings.includes(binding)) bindings.push(binding);
  const declaration = earlier.findLast(({ kind }) => kind !== 'assign');
  const declared = declaration?.type && valueOfBinding(declaration);
  if (declared && declared.kind !== 'union' && !home.file.rules.assignmentDeclares)
    return { bindings: [declaration], reason: 'scope' };
  if (bindings.length === 1 && !declared) return { bindings, reason: 'scope' };
  // A variable that is given values of several types, or an unknown one, has only its declared type.
  const values = bindings.filter((binding) => binding.value || binding.kind !== 'variable').map(valueOfBinding);
  const agreed = values.includes(undefined) ? undefined : unionOf(values);
  const isSettled = agreed && agreed.kind !== 'union' && (!declared || agreed.kind !== 'external');
  return { bindings, reason: 'scope', value: (isSettled ? agreed : declared) || OPAQUE };
}

/** Of declarations that share a name, those that fit the way in which it is used. */
export function choose(group: Binding[], wanted: Wanted): Binding[] {
  if (group.length < 2) return group;
  const fits = (binding: Binding): boolean => {
    const { body, scope, imported } = binding;
    if (wanted === 'type') return body?.kind === 'class';
    if (scope.file.rules.overloads) return !!imported || (body?.kind === 'function') === (wanted === 'call');
    const kind = symbolOf(binding)?.kind;
    return kind !== 'interface' && kind !== 'type' && kind !== 'module';
  };
  const fitting = group.filter(fits);
  return fitting.length ? fitting : group;
}

/** What `self` is inside a scope. */
export function selfAt(from: Scope): Value | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const { binding, parent } = scope;
    if (scope.kind === 'class') return { ...instanceOf(scope), role: 'self' };
    if (scope.kind !== 'function' || !binding) continue;
    if (binding.owner !== undefined) return ownerOf(binding);
    if (parent?.kind === 'object' && !/=>\s*$/.test(headerOf(scope))) return instanceOf(parent);
    if (scope.attached) return instanceOf(scope);
  }
  return undefined;
}

/** The type, or the object, that a member declared away from it belongs to. */
export function ownerOf({ owner = '', scope, start }: Binding): Value | undefined {
  return remember(scope.file, `owner ${owner} ${scope.start}`, () => {
    const [first, ...members] = owner.split('.');
    let value = valueOfReference(lookUp(first, start, scope, 'type'), 'type');
    for (const member of members) value = valueOfReference(memberOf(value, member, 'type', scope.file), 'type');
    const type = value?.kind === 'class' ? value.scope : value?.kind === 'function' ? value.scopes[0] : undefined;
    return type ? { ...instanceOf(type), role: 'self' as const } : value;
  });
}

/** The type that a test such as `isinstance` gives a variable, or a member of one, where it is used. */
export function narrowedType(expression: Expression): Value | undefined {
  const root = expression.kind === 'member' ? expression.object : expression;
  if (root.kind !== 'name' || root.scope.file.narrowings.size === 0) return undefined;
  const { at, scope } = root;
  const { file } = scope;
  const text = expression.kind === 'member' ? `${root.name}.${expression.name}` : root.name;
  const narrowing = file.narrowings.get(text)?.findLast(({ start, end }) => start <= at && at < end);
  if (!narrowing) return undefined;
  const assigned = lookUp(root.name, at, scope, 'value')?.bindings;
  if (assigned?.some(({ start, end }) => start >= narrowing.start && end <= at)) return undefined;
  const type = remember(file, narrowing, () => typeAt(file, narrowing.type));
  return type?.kind === 'external' && type.name === 'tuple' && type.arguments.length ? unionOf(type.arguments) : type;
}
