import type { Rules } from '../rules.ts';
import { valueOfBinding } from './bindings.ts';
import { signaturesOf } from './calls.ts';
import { lineageOf } from './members.ts';
import { own } from './outside.ts';
import { type Callable, type External, type Instance, instanceOf, isNull, isSameType, type Value } from './values.ts';

// How far an argument is from a parameter's type. The overload with the least total wins.
export const EXACT = 0;
const PLAUSIBLE = 12;
const GENERIC = 16;
export const TOP = 24;
const DOUBTFUL = 40;
const UNLIKELY = 100;
export const NO_FIT = Infinity;

const PRIMITIVE = /^(?!string|array)[a-z]/;

export function distance(value: Value | undefined, type: Value | undefined, rules: Rules): number {
  if (value?.kind === 'union') return Math.min(...value.options.map((option) => distance(option, type, rules)));
  if (type?.kind === 'union') return Math.min(...type.options.map((option) => distance(value, option, rules)));
  if (!type || !value || (value.kind === 'external' && !value.name)) return PLAUSIBLE;
  // Where type arguments are kept at run time, an inferred one is the argument's own type.
  if (type.kind === 'generic')
    return value.kind === 'generic' ? EXACT : rules.extensionMethods && !isNull(value) ? 0.5 : GENERIC;
  if (type.kind === 'external' && rules.topTypes.includes(type.name))
    return value.kind === 'external' && value.name === type.name ? EXACT : TOP;
  const isClosed = type.kind === 'external' && own(rules.conversions, type.name) !== undefined;
  if (isNull(value)) return isClosed && !type.isNullable && PRIMITIVE.test(type.name) ? UNLIKELY : PLAUSIBLE;
  switch (value.kind) {
    case 'generic': {
      const bound = valueOfBinding(value.binding);
      return bound && bound.kind !== 'generic' && bound.kind !== 'union' ? distance(bound, type, rules) : DOUBTFUL;
    }
    case 'function':
      return isClosed ? NO_FIT : functionDistance(value, type);
    case 'class':
    case 'instance':
      return instanceDistance(value.kind === 'class' ? instanceOf(value.scope) : value, type, isClosed, rules);
    case 'external':
      if (type.kind === 'external') return externalDistance(value, type, isClosed, rules);
      // It may have a conversion of its own.
      return UNLIKELY;
    default:
      return PLAUSIBLE;
  }
}

function instanceDistance(value: Instance, type: Value, isClosed: boolean, rules: Rules): number {
  const lineage = lineageOf(value);
  const steps = lineage.findIndex((ancestor) =>
    ancestor.kind === 'instance'
      ? type.kind === 'instance' && isSameType(ancestor.scope, type.scope)
      : ancestor.kind === 'external' && type.kind === 'external' && ancestor.name === type.name,
  );
  if (steps >= 0) return Math.min(steps, PLAUSIBLE - 1);
  if (!rules.overloads) return DOUBTFUL;
  if (type.kind !== 'external' || isClosed) return NO_FIT;
  const outside = lineage.flatMap((base) => (base.kind === 'external' && base.name ? [base] : []));
  return Math.min(UNLIKELY, ...outside.map((base) => 1 + externalDistance(base, type, false, rules)));
}

function externalDistance(value: External, type: External, isClosed: boolean, rules: Rules): number {
  const areGeneric = type.arguments.length > 0 && value.arguments.length > 0;
  const inner = areGeneric ? Math.min(UNLIKELY, distance(value.arguments[0], type.arguments[0], rules)) : 0;
  const losesArguments = value.arguments.length > 0 && type.arguments.length === 0;
  if (value.isNullable && !type.isNullable && isClosed && PRIMITIVE.test(type.name)) return UNLIKELY;
  const wrapping = value.isNullable === type.isNullable ? 0 : 0.3;
  const nested = wrapping + (losesArguments ? 0.6 : inner > TOP ? inner : inner / 32);
  if (value.name === type.name) return nested;
  const conversions = own(rules.conversions, value.name);
  if (conversions?.includes(type.name)) return 1 + conversions.indexOf(type.name) + nested;
  if (conversions || rules.topTypes.includes(value.name)) return 2 * UNLIKELY;
  // `StringReader` is a `Reader`.
  if (value.name.endsWith(type.name.replace(/^I(?=[A-Z])|^Text/, ''))) return PLAUSIBLE / 2 + nested;
  // The name of a constant from outside says nothing of its type.
  if (value.origin && /^[A-Z_\d]+$|Value$|Empty$/.test(value.name)) return PLAUSIBLE;
  return isClosed ? UNLIKELY : areGeneric ? PLAUSIBLE + nested : TOP + 1;
}

function functionDistance(value: Callable, type: Value): number {
  const [lambda] = value.scopes;
  if (type.kind === 'instance') {
    const signature = signaturesOf(type)?.scopes[0];
    if (!signature) return lambda.file.rules.extensionMethods ? NO_FIT : PLAUSIBLE;
    return signature.parameters.length === lambda.parameters.length ? PLAUSIBLE : DOUBTFUL;
  }
  if (type.kind !== 'external') return type.kind === 'function' ? EXACT : PLAUSIBLE;
  if (type.name === 'Expression' && type.arguments[0]) return functionDistance(value, type.arguments[0]);
  const expected = own({ Func: type.arguments.length - 1, Action: type.arguments.length }, type.name);
  return expected === undefined ? PLAUSIBLE : expected === lambda.parameters.length ? EXACT : NO_FIT;
}
