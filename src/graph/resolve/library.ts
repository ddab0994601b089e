import type { FileModel, Site } from '../model/model.ts';
import { argumentsOf, parsedSite } from '../syntax/expressions.ts';
import { evaluate } from './evaluate.ts';
import { holderOf } from './members.ts';
import { type External, external, instanceOf, type Reference, type Value } from './values.ts';

/** The members that the repository adds to a type from outside it: `extension String`, `fun String.f()`. */
export function addedMembers(type: External, name: string, from: FileModel): Reference | undefined {
  if (!from.rules.extendsOutside || !type.name) return undefined;
  const bindings = from.workspace.declarations(from, `${type.name}.${name}`).filter((each) => !holderOf(each));
  return bindings.length ? { bindings, reason: 'union', receiver: type } : undefined;
}

/** The result of a library call that only passes a value on: `x.clone()`, `Some(x)`, `Arc::new(x)`. */
export function passedOn(site: Site): Value | undefined {
  const { file } = site.scope;
  const { sameTypeMembers, wrappers, transparent } = file.rules;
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
