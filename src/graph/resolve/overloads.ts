import { sum } from '../../support/collections.ts';
import { type Binding, type Scope, type Site, symbolOf, textOf } from '../model/model.ts';
import { argumentsOf, parsedSite } from '../syntax/expressions.ts';
import { valueOfBinding } from './bindings.ts';
import { evaluate } from './evaluate.ts';
import { distance, EXACT, NO_FIT, TOP } from './fit.ts';
import { visiblePackages, wildcardsOf } from './modules.ts';
import { type Callable, OPAQUE, packageAt, type Reference, substitute, type Value } from './values.ts';

type Context = Partial<Pick<Callable, 'types' | 'receiver'>>;

const MAX_EXTENSIONS = 60;

/** The parameters that arguments fill. */
function openParameters({ parameters, file, binding }: Scope, { receiver }: Context): Binding[] {
  const isBound = file.rules.firstParameter ? binding && symbolOf(binding)?.kind === 'method' : receiver;
  const takesReceiver = file.rules.firstParameter || parameters[0]?.kind === 'receiver';
  const isStaticCall =
    receiver?.kind === 'instance' && receiver.scope === binding?.scope && file.rules.extensionMethods;
  return isBound && takesReceiver && !isStaticCall ? parameters.slice(1) : parameters;
}

export function parameterFor(
  scope: Scope,
  index: number,
  label: string | undefined,
  context: Context,
): Binding | undefined {
  const parameters = openParameters(scope, context);
  if (label) return parameters.find(({ name }) => name === label);
  return parameters[index] ?? parameters.find(({ kind }) => kind === 'rest');
}

/** The overloads that fit a call best: by the number of arguments, then by their types. None if none fits. */
export function bestOverloads(scopes: Scope[], site: Site, context: Context): Scope[] {
  const { file } = site.scope;
  const { rules } = file;
  const isMacro = scopes[0]?.binding && symbolOf(scopes[0].binding)?.kind === 'macro';
  if (rules.looseArguments && (scopes.length === 1 || isMacro)) return scopes.slice(0, 1);
  const given = argumentsOf(site);
  const typeArguments = site.kind === 'new' || rules.looseArguments ? 0 : parsedSite(site).typeArguments.length;
  const byCount = scopes.filter((scope) => {
    const parameters = openParameters(scope, context);
    if (rules.acceptsLabels) {
      const written = parameters.map(({ start, end, type, kind }) => ({
        header:
          /(?:\w+ +)?$/.exec(textOf(scope.file, [Math.max(0, start - 40), start]))?.[0] +
          textOf(scope.file, [start, type?.[1] ?? end]),
        isOptional: kind === 'optional',
      }));
      return rules.acceptsLabels(
        written,
        given.map(({ label }) => label),
      );
    }
    const required = parameters.filter(({ kind }) => kind !== 'optional' && kind !== 'rest').length;
    if (typeArguments && rules.overloads && scope.generics.length !== typeArguments) return false;
    if (!typeArguments && rules.extensionMethods && !isInferable(scope)) return false;
    return (
      given.length >= required && (given.length <= parameters.length || parameters.some(({ kind }) => kind === 'rest'))
    );
  });
  if (byCount.length < 2) return byCount;
  const values = given.map(({ value }) => evaluate(value, file));
  const areKnown = values.every((value) => value && (value.kind !== 'external' || value.name));
  const scored = byCount.map((scope) => {
    const types = given.map(({ label }, index) => {
      const parameter = parameterFor(scope, index, label, context);
      const type = parameter?.type && substitute(valueOfBinding(parameter), context.types);
      const isArray = values[index]?.kind === 'external' && values[index].name === 'array';
      return parameter?.kind === 'rest' && type?.kind === 'external' && !isArray ? type.arguments[0] : type;
    });
    const parameters = openParameters(scope, context);
    const isLoose = parameters.length !== given.length || parameters.some(({ kind }) => kind === 'rest');
    const penalty = +isLoose / 2 + +(areKnown && scope.generics.length > 0) / 64;
    return { scope, types, total: sum(types.map((type, index) => distance(values[index], type, rules))) + penalty };
  });
  const least = Math.min(...scored.map(({ total }) => total));
  const best = scored.filter(({ total }) => total === least && total < NO_FIT);
  // An override hides what it overrides, and of two branches of an `#if` the first stands for both.
  const hides = (nearer: (typeof best)[number], { scope, types }: (typeof best)[number]): boolean =>
    nearer.scope.parent !== scope.parent ||
    types.every((type, index) => distance(nearer.types[index], type, rules) === EXACT);
  return best
    .filter((each, index) => !best.slice(0, index).some((nearer) => hides(nearer, each)))
    .map(({ scope }) => scope);
}

/** A lambda says nothing of the types of its own parameters. */
function isInferable({ generics, parameters, file }: Scope): boolean {
  const written = generics.length
    ? parameters.flatMap(({ type }) =>
        type
          ? textOf(file, type)
              .replace(/Func<(\w+,\s*)+/, '')
              .split(/\W+/)
          : [],
      )
    : [];
  return generics.every(({ name }) => written.includes(name));
}

/** The static methods in reach that extend the receiver's type. */
export function extensionMethods(site: Site, given: Value | undefined): Reference | undefined {
  const { file } = site.scope;
  const { workspace } = file;
  const receiver = given ?? OPAQUE;
  const names = [...workspace.unitsNamed(file, site.name).keys()].filter((name) => name.endsWith(`.${site.name}`));
  if (receiver.kind === 'class' || names.length === 0) return undefined;
  const reach = [...visiblePackages(file, packageAt(file, site.at)), ...wildcardsOf(file).map(({ module }) => module)];
  const scored = names
    .slice(0, MAX_EXTENSIONS)
    .flatMap((name) => workspace.declarations(file, name))
    .flatMap((binding) => {
      const { body, scope, start } = binding;
      if (body?.parameters[0]?.kind !== 'receiver' || !reach.includes(packageAt(scope.file, start))) return [];
      const extended = valueOfBinding(body.parameters[0]);
      if (extended?.kind === 'external' && file.rules.standardMembers.includes(site.name)) return [];
      const far = distance(receiver, extended, file.rules);
      return far <= TOP + 2 && bestOverloads([body], site, { receiver }).length ? [{ binding, far }] : [];
    });
  const least = Math.min(...scored.map(({ far }) => far));
  const bindings = scored.filter(({ far }) => far === least).map(({ binding }) => binding);
  return bindings.length ? { bindings, reason: 'receiver', receiver } : undefined;
}
