import { CALLABLE_KINDS, TYPE_KINDS } from '../../languages/facts.ts';
import { isKin, rulesFor } from '../languages/index.ts';
import {
  type Binding,
  headerOf,
  isCall,
  isConstructorReference,
  type Scope,
  type Site,
  symbolOf,
} from '../model/model.ts';
import { parsedSite } from '../syntax/expressions.ts';
import { aliasedBy, followed, valueOfReference } from './bindings.ts';
import { calleeOf, constructorsOf } from './calls.ts';
import { evaluate } from './evaluate.ts';
import { extendsLibrary, onCalledSide } from './library.ts';
import { linkedTargets } from './linkage.ts';
import { lineageOf } from './members.ts';
import { settled } from './outside.ts';
import { bestOverloads } from './overloads.ts';
import { type Origin, optionsOf, type Reason, type Reference } from './values.ts';

/** What a site leads to. */
export interface Resolution {
  /** `local` is a call of a parameter or a local variable. */
  status: 'resolved' | 'ambiguous' | 'external' | 'local' | 'unresolved';
  /** The symbol that it leads to or, where it is ambiguous, the likeliest. */
  target?: Binding;
  /** Further symbols that it may lead to. */
  others: Binding[];
  confidence: number;
  reason?: Reason;
  origin?: Origin;
}

export const CONFIDENCE: Record<Reason, number> = {
  scope: 1,
  import: 1,
  package: 1,
  receiver: 0.9,
  dispatch: 0.7,
  union: 0.6,
  overload: 0.4,
  name: 0.3,
};

const MAX_ALIASES = 12;
const MAX_GUESSES = 4;

const UNRESOLVED: Resolution = { status: 'unresolved', others: [], confidence: 0 };
const EXTERNAL: Resolution = { ...UNRESOLVED, status: 'external' };
const LOCAL: Resolution = { ...UNRESOLVED, status: 'local' };

export function resolveSite(site: Site): Resolution {
  const { file } = site.scope;
  return file.workspace.memo.answer(file, site, () => resolve(site), UNRESOLVED);
}

function resolve(site: Site): Resolution {
  const { file } = site.scope;
  const reference = calleeOf(site);
  const resolution = reference && fromReference(site, reference);
  if (resolution) return isCall(site) || isUse(site, resolution) ? linked(site, resolution) : LOCAL;
  if (!isCall(site)) return LOCAL;
  const { callee } = parsedSite(site);
  if (callee.kind !== 'member') return guess(site, false);
  // In a checked language, a member that a known type does not declare comes from its built-in root.
  const { overloads, extendsOutside } = file.rules;
  return overloads && !extendsOutside && evaluate(callee.object, file)?.kind === 'instance'
    ? EXTERNAL
    : guess(site, true);
}

/** A call of a prototype leads to its definition. */
function linked(site: Site, resolution: Resolution): Resolution {
  if (!site.scope.file.rules.linksDefinitions || !resolution.target || resolution.reason === 'name') return resolution;
  const [target, ...others] = linkedTargets(site, resolution.target);
  if (!target) return isCall(site) ? guess(site, false) : LOCAL;
  if (others.length === 0) return { ...resolution, target };
  return {
    ...resolution,
    target,
    others,
    reason: 'union',
    confidence: Math.min(resolution.confidence, CONFIDENCE.union),
  };
}

function isUse({ kind, at, scope }: Site, { target }: Resolution): boolean {
  if (!target) return false;
  // The name in a type's own declaration is no use of it.
  if (kind === 'type') return target.body !== scope || at > (symbolOf(target)?.bodyStart ?? scope.bases[0]?.[0] ?? at);
  return target.body !== undefined || symbolOf(target)?.parent === -1;
}

function fromReference(site: Site, first: Reference): Resolution | undefined {
  const { rules } = site.scope.file;
  const reference = throughAliases(first);
  const { bindings, alternatives = [] } = reference;
  const symbols = onCalledSide(
    site,
    bindings.filter(({ symbol }) => symbol >= 0),
  );
  if (symbols.length) {
    const reason = first.reason === 'scope' ? reference.reason : first.reason;
    return amongDeclarations(
      site,
      symbols,
      reference,
      reason,
      alternatives.filter(({ symbol }) => symbol >= 0),
    );
  }
  const value = settled(valueOfReference(reference, 'call'), rules);
  if (value?.kind === 'external' && bindings.length === 0)
    return value.name && !isOpaque(site) ? { ...EXTERNAL, origin: value.origin } : undefined;
  const isBase = value?.kind === 'instance' && value.role === 'parent';
  if (isBase && (rules.firstParameter || !isCall(site))) return EXTERNAL;
  const type = isBase ? lineageOf(value)[1] : value;
  const isConstruction =
    type?.kind === 'class' || (type?.kind === 'instance' && type.role && !bindings.length) || isBase;
  if (isConstruction && isCall(site)) {
    const binding = type && 'scope' in type ? type.scope.binding : undefined;
    return binding ? amongDeclarations(site, [binding], reference, 'receiver', []) : EXTERNAL;
  }
  return bindings.length || value ? LOCAL : undefined;
}

/** Whether the receiver came out of an outside call, which can return anything that it was given. */
function isOpaque(site: Site): boolean {
  const { callee } = parsedSite(site);
  const receiver = callee.kind === 'member' ? evaluate(callee.object, site.scope.file) : undefined;
  return optionsOf(receiver).some((option) => option.kind === 'external' && !option.name);
}

/** Follows `g = f` and `module.exports = f` as far as they lead to a symbol, or out of the repository. */
function throughAliases(first: Reference): Reference {
  let [best, current] = [first, first];
  for (let hop = 0; hop < MAX_ALIASES; hop++) {
    const { value, bindings } = current;
    const whole = value?.kind === 'module' ? value.from.workspace.model(value.path)?.exports.get('') : undefined;
    const alias = bindings.length === 1 ? aliasedBy(bindings[0]) : undefined;
    const next = whole ? { ...current, value: undefined, bindings: whole.slice(-1) } : followed(alias, 'call');
    if (!next) break;
    current = next;
    const isOutside = next.value?.kind === 'external' && next.value.origin;
    const isWeak = !(best.bindings[0]?.symbol >= 0) || best.bindings[0].steps;
    if (next.bindings.some(({ symbol }) => symbol >= 0) || (isOutside && isWeak)) best = next;
  }
  return best;
}

function amongDeclarations(
  site: Site,
  symbols: Binding[],
  reference: Reference,
  reason: Reason,
  others: Binding[],
): Resolution {
  const found = (target: Binding): Resolution => ({
    status: reason === 'name' ? 'ambiguous' : 'resolved',
    target,
    others,
    confidence: CONFIDENCE[reason],
    reason,
  });
  const { overloads, getter, openFunctions } = site.scope.file.rules;
  if (openFunctions && hasRivals(symbols[0]))
    return {
      ...found(symbols[0]),
      status: 'ambiguous',
      others: symbols.slice(1),
      confidence: CONFIDENCE.overload,
      reason: 'overload',
    };
  if (!overloads) {
    // Signatures for the type checker stand in front of the definition, and a property's setter after its getter.
    const isAssigned = ({ owner }: Binding): boolean => owner !== undefined && symbols[0].owner === undefined;
    const defined = symbols.filter(
      (binding) => binding.body && !isAssigned(binding) && symbolOf(binding)?.bodyStart !== undefined,
    );
    const sameFile = defined.filter(({ scope }) => scope.file === defined[0].scope.file);
    const property =
      sameFile.length > 1 ? sameFile.find(({ body }) => getter?.test(headerOf(body as Scope))) : undefined;
    return found(property ?? sameFile.at(-1) ?? symbols[0]);
  }
  const written = parsedSite(site).typeArguments.length;
  const types = symbols.filter(({ body }) => body?.kind === 'class');
  const type = types.find(({ body }) => body?.generics.length === written) ?? types[0];
  const callables = type ? constructorsOf(type.body as Scope) : symbols;
  const scopes = callables.flatMap(({ body }) => (body?.kind === 'function' && body.binding ? [body] : []));
  if (scopes.length === 0 || (type && !isCall(site))) return found(type ?? symbols[0]);
  if (type && isConstructorReference(site)) return found(scopes.length > 1 ? type : (scopes[0].binding as Binding));
  const best = isCall(site) ? bestOverloads(scopes, site, type ? {} : reference) : scopes;
  if (best.length === 0 && type) return found(type);
  const [first, ...rest] = (best.length ? best : scopes).map(({ binding }) => binding as Binding);
  if (best.length > 0 && rest.every(({ scope }) => scope !== first.scope)) return found(first);
  return { status: 'ambiguous', target: first, others: rest, confidence: CONFIDENCE.overload, reason: 'overload' };
}

/** Whether a function is one of several methods of its name. */
function hasRivals(binding: Binding): boolean {
  const { file } = binding.scope;
  const { kind, name, isLocal } = file.symbols[binding.symbol];
  if (!CALLABLE_KINDS.has(kind) || isLocal) return false;
  if (extendsLibrary(file, file.symbols[binding.symbol])) return true;
  if (kind !== 'function') return false;
  const named = [...file.workspace.unitsNamed(file, name)].filter(([each]) => `.${each}`.endsWith(`.${name}`));
  const units = named.flatMap(([, each]) => each);
  return units.filter((unit) => rulesFor(file.workspace.snapshot.fileOf(unit).language).openFunctions).length > 1;
}

/** Where nothing but the name is known: the few symbols that have it, as a guess below the default confidence. */
function guess(site: Site, isMember: boolean): Resolution {
  const { file } = site.scope;
  const { workspace, rules } = file;
  const mayBeMember = isMember || rules.unboundNames === 'guess';
  const asMember = `.${site.name}`;
  const units: number[] = [];
  for (const [name, each] of workspace.unitsNamed(file, site.name)) {
    if (name !== site.name && !(mayBeMember && name.endsWith(asMember))) continue;
    for (const unit of each) {
      if (isKin(workspace.snapshot.fileOf(unit), rules)) units.push(unit);
      // A name such as `get` has thousands.
      if (units.length > MAX_GUESSES) return UNRESOLVED;
    }
  }
  if (units.length === 0) return EXTERNAL;
  const [target, ...others] = units
    .map((unit) => workspace.declarationOf(unit))
    .filter((binding) => {
      const { kind, isLocal } = binding.scope.file.symbols[binding.symbol];
      const isInside = binding.scope.file === file && binding.start <= site.at && site.at < binding.end;
      const isInReach = (mayBeMember || !isModule(binding)) && (!isLocal || kind === 'method');
      return (CALLABLE_KINDS.has(kind) || TYPE_KINDS.has(kind)) && !isInside && isInReach;
    });
  if (!target) return isMember ? UNRESOLVED : EXTERNAL;
  return { status: 'ambiguous', target, others, confidence: CONFIDENCE.name, reason: 'name' };
}

function isModule({ scope: { file } }: Binding): boolean {
  return file.imports.length > 0 || file.exports.size > 0 || /^export\b/m.test(file.source.text);
}
