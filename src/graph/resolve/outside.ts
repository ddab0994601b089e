import type { Rules } from '../rules.ts';
import { lineageOf } from './members.ts';
import { type External, external, OPAQUE, unionOf, type Value } from './values.ts';

/** The name of a member of something outside. Its one argument is what reading or calling it gives, if that is known. */
export const MEMBER = '.member';

const PROMISE = /^(Promise|PromiseLike|Task|ValueTask|Awaitable|Coroutine|Future)$/;
const MAP = /(map|mapping|dict|dictionary|record)$/i;

/** A dotted name that led to nothing in the repository is something outside it. */
export function settled(value: Value | undefined, rules: Rules): Value | undefined {
  if (value?.kind !== 'package' || rules.packages === 'folder') return value;
  const dot = value.name.lastIndexOf('.');
  const name = value.name.slice(dot + 1);
  const written = value.name.split('.').at(-2) ?? '';
  const holder = own(rules.typeSynonyms, written) ?? written;
  const known = [`${holder}.${name}`, name, `${holder}.*`].map((key) => own(rules.knownResults, key)).find(Boolean);
  if (known && dot > 0) return external(MEMBER, external(known));
  const origin = { module: value.name.slice(0, Math.max(0, dot)), members: [name] };
  return { ...external(own(rules.typeSynonyms, name) ?? name), origin };
}

export function own<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function externalMember(holder: External, name: string, rules: Rules): Value {
  const { origin } = holder;
  if (holder.arguments.length) {
    if (rules.elementMembers.includes(name)) return external(MEMBER, elementOf(holder));
    if (rules.containerMembers.includes(name))
      return external(MEMBER, PROMISE.test(holder.name) ? holder : external('sequence', elementOf(holder)));
    if (name === 'items' || name === 'entries')
      return external(MEMBER, external('sequence', external('tuple', ...holder.arguments)));
  }
  const known = own(rules.knownResults, name);
  if (known) return external(MEMBER, external(known));
  if (!origin) return external(MEMBER);
  return { ...external(name), origin: { ...origin, members: [...origin.members, name] } };
}

/** Reading or calling a member of something outside gives what is known of its result, if anything. */
export function resultOf(value: Value | undefined): Value | undefined {
  return value?.kind === 'external' && value.name === MEMBER ? (value.arguments[0] ?? OPAQUE) : value;
}

/** The outside type that a value is, or derives from, and that has type arguments. */
export function containerOf(value: Value | undefined): External | undefined {
  const all = value?.kind === 'instance' ? lineageOf(value) : value?.kind === 'union' ? value.options : [value];
  return all.find((each): each is External => each?.kind === 'external' && each.arguments.length > 0);
}

/** What indexing gives. */
export function elementOf(value: Value | undefined, position?: number): Value | undefined {
  const container = containerOf(value);
  if (!container) return undefined;
  if (/^tuple$/i.test(container.name) && container.arguments.length > 1)
    return position === undefined ? unionOf(container.arguments) : container.arguments[position];
  const isKeyed = MAP.test(container.name) || /Entry$|Pair$/.test(container.name);
  return container.arguments.at(isKeyed ? -1 : 0);
}

/** What each turn of a loop gives. */
export function iterated(value: Value | undefined, rules: Rules): Value | undefined {
  const container = containerOf(value);
  if (!container) return undefined;
  const isMap = MAP.test(container.name);
  if (rules.loopsGiveKeys)
    return external('tuple', isMap ? container.arguments[0] : external('int'), elementOf(container));
  if (!isMap) return elementOf(container);
  return rules.quotedTypes
    ? container.arguments[0]
    : external(rules.overloads ? 'KeyValuePair' : 'tuple', ...container.arguments);
}

export function awaited(value: Value | undefined): Value | undefined {
  if (value?.kind === 'union') return unionOf(value.options.map(awaited));
  return value?.kind === 'external' && PROMISE.test(value.name) ? value.arguments.at(-1) : value;
}
