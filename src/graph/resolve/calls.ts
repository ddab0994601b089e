import { memoized } from '../../support/collections.ts';
import { type Binding, type FileModel, type Scope, type Site, symbolOf } from '../model/model.ts';
import { argumentsOf, parsedSite, readExpression } from '../syntax/expressions.ts';
import { followed, typeInDoc, valueOfBinding, valueOfReference } from './bindings.ts';
import { evaluate, referenceOf, typeAt } from './evaluate.ts';
import { blanketMember, passedOn } from './library.ts';
import { lineageOf, partsOf } from './members.ts';
import { remember } from './memo.ts';
import { wholeModule } from './modules.ts';
import { awaited, elementOf, MEMBER, own, resultOf, settled } from './outside.ts';
import { bestOverloads, extensionMethods, parameterFor } from './overloads.ts';
import {
  type Callable,
  external,
  type Instance,
  instanceOf,
  joinTypes,
  OPAQUE,
  optionsOf,
  type Reference,
  type Substitution,
  substitute,
  unionOf,
  type Value,
} from './values.ts';

const MAX_RESULTS = 8;
const MAPPING_MEMBERS = new Set(['map', 'Select', 'then']);

/** What a site's name refers to, before an overload is chosen. */
export function calleeOf(site: Site): Reference | undefined {
  const { file } = site.scope;
  return remember(file, site, () => {
    const { callee } = parsedSite(site);
    const isType = site.kind === 'type' || (site.kind === 'new' && file.rules.overloads);
    const isMethodReference = site.kind === 'value' && file.source.text[site.at - 1] === ':' && file.rules.overloads;
    const wanted = isType ? 'type' : site.kind === 'value' && !isMethodReference ? 'value' : 'call';
    const found = referenceOf(callee, file, wanted);
    const reference = found?.value ? found : followed(found, wanted);
    if (file.rules.extendsOutside && callee.kind === 'member' && wanted === 'call' && !reference?.bindings.length)
      return blanketMember(site, evaluate(callee.object, file)) ?? reference;
    if (!file.rules.extensionMethods || callee.kind !== 'member' || wanted !== 'call') return reference;
    const scopes = reference?.bindings.flatMap(({ body }) => body ?? []) ?? [];
    const applies = reference?.bindings.length && (!scopes.length || bestOverloads(scopes, site, reference).length);
    return (applies ? undefined : extensionMethods(site, evaluate(callee.object, file))) ?? reference;
  });
}

export function callResult(site: Site): Value | undefined {
  const { file } = site.scope;
  const { rules } = file;
  const parsed = parsedSite(site);
  return remember(file, parsed, () => {
    if (site.kind === 'new' && rules.overloads)
      return evaluate({ kind: 'type', of: parsed.callee, arguments: parsed.typeArguments }, file);
    const reference = calleeOf(site);
    const callee = settled(valueOfReference(reference, 'call'), rules);
    if (callee?.kind === 'instance' && callee.role) {
      if (callee.role === 'parent' || site.kind === 'new') return callee;
    }
    const isOutside = !reference?.bindings.length && (!callee || callee.kind === 'external');
    return (isOutside ? (passedOn(site) ?? outsideResult(site, callee)) : undefined) ?? invoke(callee, file, site);
  });
}

function outsideResult(site: Site, callee: Value | undefined): Value | undefined {
  const { file } = site.scope;
  const { rules } = file;
  const { argumentsAt, typeArguments } = parsedSite(site);
  const first = (): Value | undefined => argumentsOf(site)[0] && evaluate(argumentsOf(site)[0].value, file);
  const given = typeArguments.map((each) => evaluate(each, file));
  const origin = callee?.kind === 'external' ? callee.origin : undefined;
  if (site.kind === 'new') return { ...external(site.name, ...given), origin };
  if (rules.typeFunctions.includes(site.name) && argumentsAt >= 0) return typeAt(file, [argumentsAt, site.end]);
  if (
    rules.identityFunctions.includes(site.name) &&
    !(callee?.kind === 'external' && callee.name === MEMBER && rules.quotedTypes)
  )
    return first();
  if (given.length && rules.containerMembers.includes(site.name)) return external('sequence', ...given);
  if (site.name === 'enumerate') return external('sequence', external('tuple', external('int'), elementOf(first())));
  if (MAPPING_MEMBERS.has(site.name) && callee?.kind === 'external' && callee.name === MEMBER) {
    const mapped = invoke(first(), file);
    return site.name === 'then' ? external('Promise', awaited(mapped)) : external('sequence', mapped);
  }
  const known = own(rules.knownResults, site.name);
  return known ? external(known) : undefined;
}

/** The result of calling a value. A site supplies the arguments. */
export function invoke(callee: Value | undefined, from: FileModel, site?: Site): Value | undefined {
  from.workspace.memo.spend(1);
  switch (callee?.kind) {
    case 'class': {
      const written = site ? parsedSite(site).typeArguments : [];
      return instanceOf(
        callee.scope,
        written.map((each) => evaluate(each, from)),
      );
    }
    case 'function': {
      const [scope] = chosenScopes(callee, site);
      if (site?.kind === 'new' && !scope.resultType && (scope.attached || !scope.results.length))
        return instanceOf(scope);
      const result = returnedBy(scope);
      const isReceiver = result?.kind === 'instance' && result.role === 'self' && callee.receiver?.kind === 'instance';
      return isReceiver ? callee.receiver : substitute(result, result && typesAt(callee, scope, site));
    }
    case 'instance':
      return invoke(signaturesOf(callee), from, site);
    case 'module': {
      const file = from.workspace.model(callee.path);
      const whole = file && wholeModule(file);
      return whole?.kind === 'module' || whole?.kind === 'union' ? undefined : invoke(whole, from, site);
    }
    case 'union':
      return unionOf(callee.options.map((option) => invoke(option, from, site)));
    case 'external':
      if (/^(Callable|Func|Function|Supplier)$/.test(callee.name)) return callee.arguments.at(-1);
      if (callee.name === MEMBER) return resultOf(callee);
      if (own(from.rules.knownResults, callee.name)) return external(from.rules.knownResults[callee.name]);
      // In Python a capital marks a class, whose instances are as foreign as it is.
      return from.rules.quotedTypes && /^[A-Z]|^(list|dict|set|str|open)$/.test(callee.name) ? callee : OPAQUE;
    default:
      return undefined;
  }
}

/** How an instance can be called: as the function type that it is, or through its call signatures. */
export function signaturesOf(instance: Instance): Callable | undefined {
  for (const ancestor of lineageOf(instance)) {
    if (ancestor.kind === 'function') return ancestor;
    if (ancestor.kind !== 'instance') continue;
    const { signatures, names } = ancestor.scope;
    const scopes = signatures ?? names?.get('__call__')?.flatMap(({ body }) => body ?? []);
    if (scopes?.length) return { kind: 'function', scopes, types: ancestor.types };
  }
  return undefined;
}

export function chosenScopes(callee: Callable, site: Site | undefined): Scope[] {
  const best = site && callee.scopes.length > 1 ? bestOverloads(callee.scopes, site, callee) : [];
  return best.length ? best : callee.scopes;
}

/** A function's declared result type, or else what it returns. */
export function returnedBy(scope: Scope): Value | undefined {
  const { file } = scope;
  return remember(file, scope.results, () => {
    const declared = scope.resultType ?? typeInDoc(scope.binding);
    if (declared) return typeAt(file, declared);
    return unionOf(scope.results.slice(0, MAX_RESULTS).map((span) => evaluate(readExpression(file, span), file)));
  });
}

/** What the type parameters stand for in one call: as written, or as the arguments imply. */
export function typesAt(callee: Callable, scope: Scope, site: Site | undefined): Substitution {
  if (!site || scope.generics.length === 0) return callee.types;
  const { file } = site.scope;
  const written = parsedSite(site).typeArguments.slice(0, scope.generics.length);
  const types = new Map(written.map((type, index) => [scope.generics[index], evaluate(type, file)]));
  if (types.size === 0) {
    const receiver = scope.parameters.find(({ kind }) => kind === 'receiver');
    if (receiver) infer(valueOfBinding(receiver), callee.receiver, scope, types);
    for (const [index, { value, label }] of argumentsOf(site).entries()) {
      const parameter = parameterFor(scope, index, label, callee);
      if (parameter?.type) infer(valueOfBinding(parameter), evaluate(value, file), scope, types);
    }
  }
  return joinTypes(callee.types, types);
}

function infer(
  declared: Value | undefined,
  given: Value | undefined,
  scope: Scope,
  types: Map<Binding, Value | undefined>,
): void {
  if (!given) return;
  for (const option of optionsOf(declared)) {
    if (option.kind === 'generic') {
      if (option.binding.scope === scope && !types.has(option.binding)) types.set(option.binding, given);
    } else if (option.kind === 'external' && given.kind === 'external') {
      for (const [index, each] of option.arguments.entries()) infer(each, given.arguments[index], scope, types);
    } else if (option.kind === 'instance' && given.kind === 'instance') {
      const same = lineageOf(given).find((each) => each.kind === 'instance' && each.scope === option.scope);
      for (const [generic, each] of option.types) infer(each, (same as Instance)?.types.get(generic), scope, types);
    }
  }
}

function isInstanceConstructor(member: Binding): boolean {
  const symbol = symbolOf(member);
  return symbol?.kind === 'constructor' && !symbol.signature.startsWith('static ');
}

export function constructorsOf(type: Scope): Binding[] {
  return partsOf(type).flatMap(ownConstructors);
}

const ownConstructors = memoized(({ names, file }: Scope) =>
  [...(names?.values() ?? [])]
    .flat()
    .filter((member) => isInstanceConstructor(member) || file.rules.constructors.includes(member.name)),
);
