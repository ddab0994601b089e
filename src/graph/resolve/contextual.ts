import { memoized } from '../../support/collections.ts';
import { allBindings, type Binding, type FileModel, isCall, type Scope, type Site, symbolOf } from '../model/model.ts';
import { enclosing } from '../model/scopes.ts';
import { argumentsOf, parsedSite } from '../syntax/expressions.ts';
import { valueOfBinding, valueOfReference } from './bindings.ts';
import { calleeOf, chosenScopes, constructorsOf, returnedBy, signaturesOf, typesAt } from './calls.ts';
import { evaluate, typeAt } from './evaluate.ts';
import { lineageOf, memberOf } from './members.ts';
import { remember } from './memo.ts';
import { awaited, containerOf, elementOf } from './outside.ts';
import { parameterFor } from './overloads.ts';
import { type Callable, external, NO_TYPES, optionsOf, substitute, unionOf, type Value } from './values.ts';

const FUNCTION_TYPE = /^(Func|Action|Comparison|Comparator|\w*(Consumer|Function|Predicate|Operator))$/;
const MAX_SITES_BACK = 400;

const bindingsByValue = memoized(
  (file: FileModel) => new Map(allBindings(file).map((each) => [each.value?.[0], each])),
);

/** The type that an unannotated parameter gets from the place where its function stands. */
export function expectedParameter(parameter: Binding): Value | undefined {
  const lambda = enclosing(parameter.scope, 'function');
  const index = lambda.parameters.findIndex(({ start }) => start === parameter.start);
  return unionOf(optionsOf(expectedType(lambda)).map((type) => parameterOfType(type, index)));
}

function parameterOfType(type: Value, index: number): Value | undefined {
  if (type.kind === 'external') {
    if (type.name === 'Expression') return type.arguments[0] && parameterOfType(type.arguments[0], index);
    return FUNCTION_TYPE.test(type.name) ? type.arguments[index] : undefined;
  }
  const callable = asCallable(type);
  const parameter = callable && parameterFor(callable.scopes[0], index, undefined, callable);
  return parameter?.type ? substitute(valueOfBinding(parameter), callable?.types) : undefined;
}

/** A function type, or an interface with one method. */
function asCallable(type: Value): Callable | undefined {
  if (type.kind !== 'instance') return type.kind === 'function' ? type : undefined;
  const signatures = signaturesOf(type);
  if (signatures || !type.scope.file.rules.overloads) return signatures;
  for (const ancestor of lineageOf(type)) {
    if (ancestor.kind !== 'instance') continue;
    const members = [...(ancestor.scope.names?.values() ?? [])].flat();
    const body = members.find((member) => member.body && symbolOf(member)?.bodyStart === undefined)?.body;
    if (body) return { kind: 'function', scopes: [body], types: ancestor.types };
  }
  return undefined;
}

/** The type that the surroundings of a function or an object literal ask for. */
function expectedType(literal: Scope): Value | undefined {
  const { file, parent, binding, start, end } = literal;
  if (!parent || (binding && !binding.value && parent.kind !== 'object')) return undefined;
  return remember(file, literal.parameters, () => {
    const holder = binding ?? bindingsByValue(file).get(start);
    if (holder?.type) return typeAt(file, holder.type);
    if (holder && parent.kind === 'object')
      return valueOfReference(memberOf(expectedType(parent), holder.name, 'value', file), 'value');
    const outer = enclosing(parent, 'function');
    if (outer.results.some((span) => span[0] === start && span[1] === end)) {
      if (outer.resultType) return awaited(returnedBy(outer));
      const callables = optionsOf(expectedType(outer)).flatMap((type) => asCallable(type) ?? []);
      return unionOf(callables.map(({ scopes, types }) => substitute(returnedBy(scopes[0]), types)));
    }
    const site = callAround(literal, parent);
    return site && expectedArgument(site, literal);
  });
}

function callAround({ file, start, end }: Scope, parent: Scope): Site | undefined {
  const last = file.sites().lastBefore(start);
  for (let index = last; index >= 0 && index > last - MAX_SITES_BACK; index--) {
    const site = file.sites().at(index);
    if (site.at < parent.start) return undefined;
    if (site.end >= end && isCall(site)) return site;
  }
  return undefined;
}

function expectedArgument(site: Site, literal: Scope): Value | undefined {
  const { file } = literal;
  const given = argumentsOf(site);
  const index = given.findIndex(({ value }) => value.kind === 'scope' && value.scope === literal);
  if (index < 0) return undefined;
  const reference = calleeOf(site);
  const { callee } = parsedSite(site);
  if (!reference?.bindings.length) {
    const container = callee.kind === 'member' ? containerOf(evaluate(callee.object, file)) : undefined;
    return container && site.name !== 'reduce' ? external('Consumer', elementOf(container)) : undefined;
  }
  return unionOf(
    optionsOf(valueOfReference(reference, 'call')).map((value) => {
      const scopes = value.kind === 'class' ? constructorsOf(value.scope).flatMap(({ body }) => body ?? []) : [];
      const callable: Callable | undefined = scopes.length
        ? { kind: 'function', scopes, types: NO_TYPES }
        : asCallable(value);
      if (!callable) return undefined;
      const [scope] = chosenScopes(callable, site);
      const parameter = parameterFor(scope, index, given[index].label, callable);
      const type = parameter?.type && substitute(valueOfBinding(parameter), typesAt(callable, scope, site));
      return parameter?.kind === 'rest' ? elementOf(type) : type;
    }),
  );
}
