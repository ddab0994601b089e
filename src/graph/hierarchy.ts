import { definitionKey } from '../index/marks.ts';
import { isKin } from './languages/index.ts';
import { type Binding, isPrivateToFile, ownerName, type Scope, symbolOf } from './model/model.ts';
import { valueOfBinding } from './resolve/bindings.ts';
import { distance } from './resolve/fit.ts';
import { holderOf, lineageOf, ownMembers } from './resolve/members.ts';
import { instanceOf, isSameType } from './resolve/values.ts';
import type { Shortlist } from './shortlist.ts';
import { mayDeriveFrom } from './subtypes.ts';

// How many files are searched for the interfaces that a method satisfies without naming them.
const MAX_CONTRACT_FILES = 2000;

/** What a method overrides or implements, or what a type derives from, the nearest first. */
export function overriddenBy(binding: Binding): Binding[] {
  const { file } = binding.scope;
  const found = file.workspace.memo.ask(file, () => {
    if (binding.body?.kind === 'class') return ancestors(binding.body).flatMap((type) => type.binding ?? []);
    const holder = holderOf(binding);
    if (!holder || symbolOf(binding)?.kind === 'constructor') return [];
    const inherited = ancestors(holder).flatMap((type) => ownMembers(type, binding.name));
    const declared = inherited.filter((member) => member.symbol >= 0 && hasSameParameters(binding, member));
    if (!file.rules.structural) return declared;
    return [
      ...declared,
      ...namesakes(binding, (files) => files.slice(0, MAX_CONTRACT_FILES)).filter(
        (other) => isInterfaceMethod(other) && satisfies(holder, other.scope),
      ),
    ];
  });
  return [...new Set(found)].filter((other) => other !== binding);
}

/** The methods that override or implement a method. */
export function overridesOf(method: Binding, shortlist: Shortlist): Binding[] {
  const { file } = method.scope;
  if ((!method.scope.parent && method.owner === undefined) || isPrivateToFile(method)) return [];
  const others = namesakes(method, (files, sought) =>
    shortlist(files.length > 1 ? files.filter(mayDeriveFrom(method.scope)) : files, sought),
  );
  if (!file.rules.structural) return others.filter((other) => overriddenBy(other).includes(method));
  return others.filter((other) => {
    if (!isInterfaceMethod(method) || isInterfaceMethod(other)) return false;
    return file.workspace.memo.ask(file, () => satisfies(holderOf(other), method.scope));
  });
}

/** The types that have all the methods of an interface, where that is enough. */
export function structuralImplementations({ body, scope: { file } }: Binding, shortlist: Shortlist): Binding[] {
  const method = file.rules.structural ? [...(body?.names?.values() ?? [])].flat().find(isInterfaceMethod) : undefined;
  const methods = method ? overridesOf(method, shortlist) : [];
  return methods.flatMap((each) => file.workspace.memo.ask(file, () => holderOf(each)?.binding) ?? []);
}

function ancestors(type: Scope): Scope[] {
  return lineageOf(instanceOf(type)).flatMap((value) =>
    value.kind === 'instance' && !isSameType(value.scope, type) ? [value.scope] : [],
  );
}

function namesakes(binding: Binding, shortlist: Shortlist): Binding[] {
  const { file } = binding.scope;
  const { workspace, rules } = file;
  const { snapshot } = workspace;
  const key = definitionKey(binding.name);
  const holders = snapshot.filesWith(key).filter((holder) => isKin(holder, rules));
  const files = new Set(shortlist(holders, { list: 'implementations', home: file, owners: [ownerName(binding)] }));
  return [...snapshot.postings(key).units.toSorted()]
    .filter((unit) => files.has(snapshot.fileOf(unit)))
    .map((unit) => workspace.declarationOf(unit))
    .filter((other) => other !== binding && other.name === binding.name);
}

function isInterfaceMethod({ scope, body }: Binding): boolean {
  return !!body && !!scope.binding && symbolOf(scope.binding)?.kind === 'interface';
}

function satisfies(type: Scope | undefined, contract: Scope): boolean {
  if (!type || type === contract) return false;
  const holders = [type, ...ancestors(type)];
  return [contract, ...ancestors(contract)]
    .flatMap(({ names }) => [...(names?.keys() ?? [])])
    .every((name) => holders.some((holder) => ownMembers(holder, name).length > 0));
}

function hasSameParameters({ body, scope }: Binding, other: Binding): boolean {
  const { rules } = scope.file;
  if (!rules.overloads || !body || !other.body) return true;
  const { parameters } = other.body;
  return (
    body.parameters.length === parameters.length &&
    body.parameters.every((parameter, index) => {
      const [own, inherited] = [valueOfBinding(parameter), valueOfBinding(parameters[index])];
      return !own || !inherited || inherited.kind === 'generic' || distance(own, inherited, rules) < 1;
    })
  );
}
