import type { SymbolFact } from '../../languages/facts.ts';
import { fromFileLevel } from '../../languages/imports.ts';
import { importKey, lastSegment } from '../../languages/references.ts';
import { nearest } from '../languages/paths.ts';
import { type Binding, type FileModel, type Scope, type Site, symbolOf, textOf } from '../model/model.ts';
import { enclosing } from '../model/scopes.ts';
import { argumentsOf, parsedSite } from '../syntax/expressions.ts';
import { valueOfReference } from './bindings.ts';
import { evaluate, typeAt } from './evaluate.ts';
import { holderOf, lineageOf, memberOf } from './members.ts';
import { remember } from './memo.ts';
import { moduleValue } from './modules.ts';
import { lookUp } from './names.ts';
import { own } from './outside.ts';
import { type External, external, instanceOf, type Reference, type Value, valueReference } from './values.ts';

/** The members that the repository adds to a type from outside it: `extension String`, `fun String.f()`. */
export function addedMembers(type: External, name: string, from: FileModel): Reference | undefined {
  if (!from.rules.extendsOutside || !type.name) return undefined;
  const bindings = from.workspace.declarations(from, `${type.name}.${name}`).filter((each) => !holderOf(each));
  const reason = from.rules.extendsOutside === 'traits' ? 'name' : 'union';
  return bindings.length ? { bindings, reason, receiver: type } : undefined;
}

/** A method found in `home`, which a class on the way there may hide with one that it inherits from a library. */
export function unlessInherited(found: Reference, name: string, from: Scope, home: Scope): Reference | undefined {
  const { byAll = [], byMany = [], byType = {} } = from.file.rules.inherited ?? {};
  let hasUnknownBase = false;
  for (let scope = from; scope !== home; scope = scope.parent as Scope) {
    if (scope.kind !== 'class') continue;
    const bases = lineageOf(instanceOf(scope)).filter((base) => base.kind === 'external');
    const members = bases.map((base) => own(byType, base.name));
    if ([byAll, ...members].some((names) => names?.includes(name))) return valueReference(external(name));
    hasUnknownBase ||= members.includes(undefined);
  }
  // Private and static helpers are written to be called from here, but a library's method of that name would still win.
  const isHelper = (each: Binding): boolean => /\b(private|static)\s/.test(symbolOf(each)?.signature ?? '');
  const isSure = !hasUnknownBase || home.kind !== 'class' || (found.bindings.some(isHelper) && !byMany.includes(name));
  return isSure ? found : { ...found, reason: 'name' };
}

/** Whether a method is added to a library's function: `Base.show(…) = …`, or `show(…) = …` after `import Base: show`. */
export function extendsLibrary(file: FileModel, { name, signature }: SymbolFact): boolean {
  const { workspace } = file;
  const isOutside = (module: string): boolean => !workspace.unitsNamed(file, lastSegment(module)).size;
  const qualifier = /^[^(]*?(\w+)\.[^.(]*\(/.exec(signature)?.[1];
  if (qualifier) return isOutside(qualifier);
  return workspace.filesWith(file, importKey(name)).some(({ rules, imports }) =>
    imports.some(({ module, name: member }) => {
      const path = member ? `${module}.${member}` : module;
      return rules.openFunctions && path.endsWith(`.${name}`) && isOutside(path.slice(0, -name.length - 1));
    }),
  );
}

/** The result of a library call that only passes a value on: `x.clone()`, `Some(x)`, `Arc::new(x)`. */
export function passedOn(site: Site): Value | undefined {
  const { file } = site.scope;
  const { sameTypeMembers = [], wrappers = [], transparent } = file.rules;
  const { callee } = parsedSite(site);
  const object = callee.kind === 'member' ? callee.object : undefined;
  const holder = object?.kind === 'name' || object?.kind === 'member' ? object.name : undefined;
  if (wrappers.includes(object ? `${holder}.${site.name}` : site.name)) {
    const [argument] = argumentsOf(site);
    const value = argument && evaluate(argument.value, file);
    return transparent.includes(holder ?? '') ? value : external(holder ?? site.name, value);
  }
  const receiver = object && sameTypeMembers.includes(site.name) ? evaluate(object, file) : undefined;
  return receiver?.kind === 'class' ? instanceOf(receiver.scope) : receiver;
}

/** What a name with no declaration in scope means where `modulePaths` holds: a module, or a macro of any file. */
export function rootName(file: FileModel, name: string, at: number): Reference | undefined {
  if (file.source.text[at + name.length] === '!') {
    const macros = file.workspace.declarations(file, name).filter((each) => symbolOf(each)?.kind === 'macro');
    const closest = nearest(file.path, macros, ({ scope }) => scope.file.path);
    return closest && { bindings: [closest], reason: 'package' };
  }
  const module = moduleValue(file, fromFileLevel(`${name}::`, at, file.symbols).replace(/::$/, ''));
  return module.kind === 'module' ? valueReference(module, 'import') : undefined;
}

/** A path that is not that of a file: it leads through a re-export, a module written inline or an enum. */
export function walkedPath(from: FileModel, specifier: string): Value | undefined {
  const [, head, last] = /^(?:(.*)::)?(\w+)$/.exec(specifier) ?? [];
  if (!last) return undefined;
  return remember(from, `path ${specifier}`, () => {
    const declared = from.top.names?.get(last)?.filter(({ imported }) => imported?.module !== specifier);
    const local: Reference | undefined = declared?.length ? { bindings: declared, reason: 'import' } : undefined;
    const value = valueOfReference(head ? memberOf(moduleValue(from, head), last, 'type', from) : local, 'type');
    return value?.kind === 'module' || value?.kind === 'class' ? value : undefined;
  });
}

/** A method that a trait in scope gives to every type: `impl<T: Read> ReadExt for T {}`. */
export function blanketMember(site: Site, receiver: Value | undefined): Reference | undefined {
  const { file } = site.scope;
  if (file.rules.extendsOutside !== 'traits' || (receiver?.kind !== 'instance' && receiver?.kind !== 'generic'))
    return undefined;
  for (const qualifiedName of file.workspace.unitsNamed(file, site.name).keys()) {
    const [name, member] = qualifiedName.split('.').slice(-2);
    if (member !== site.name || !file.imports.some(({ module }) => module.endsWith(`::${name}`))) continue;
    const trait = valueOfReference(lookUp(name, site.at, site.scope, 'type'), 'type');
    if (trait?.kind !== 'class') continue;
    const home = trait.scope.file;
    const isBlanket = home.detachedBases.some(
      (each) => textOf(home, each.type).startsWith(name) && typeAt(home, each.name)?.kind === 'generic',
    );
    const found = isBlanket ? memberOf(trait, site.name, 'call', file) : undefined;
    if (found?.bindings.length) return { ...found, reason: 'union' };
  }
  return undefined;
}

/** Of methods with one name, the type's own for a call on the type, and else those of its instances. */
export function onCalledSide(site: Site, methods: Binding[]): Binding[] {
  const { file } = site.scope;
  const { isTypeMethod } = file.rules;
  if (!isTypeMethod || methods.length < 2) return methods;
  const isOfType = (binding: Binding): boolean =>
    isTypeMethod(binding.scope.file.source.text, symbolOf(binding) as SymbolFact);
  const { callee } = parsedSite(site);
  const receiver = callee.kind === 'member' ? evaluate(callee.object, file) : undefined;
  const caller = enclosing(site.scope, 'function', 'class');
  const isOnSelf = !receiver || (receiver.kind === 'instance' && receiver.role);
  const isOnType = isOnSelf
    ? caller.kind === 'class' || (!!caller.binding && isOfType(caller.binding))
    : receiver.kind === 'class';
  const fitting = methods.filter((method) => isOfType(method) === isOnType);
  return fitting.length > 0 ? fitting : methods;
}
