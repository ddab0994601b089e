import type { Span } from '../../languages/facts.ts';
import { isParameter } from '../model/bindings.ts';
import { type Binding, type Expression, headerOf, type Scope, symbolOf, textOf } from '../model/model.ts';
import { readExpression } from '../syntax/expressions.ts';
import { invoke, returnedBy } from './calls.ts';
import { expectedParameter } from './contextual.ts';
import { evaluate, referenceOf, typeAt } from './evaluate.ts';
import { memberOf } from './members.ts';
import { remember } from './memo.ts';
import { importedReference } from './modules.ts';
import { selfAt } from './names.ts';
import { containerOf, elementOf, iterated, resultOf } from './outside.ts';
import {
  type Callable,
  external,
  instanceOf,
  NO_TYPES,
  type Reference,
  substitute,
  unionOf,
  type Value,
  type Wanted,
} from './values.ts';

const MAX_IMPORTS = 24;
const MAX_ASSIGNMENTS = 12;

/** Follows imports and re-exports to the declarations that they name. */
export function followed(first: Reference | undefined, wanted: Wanted): Reference | undefined {
  let reference = first;
  for (let hop = 0; hop < MAX_IMPORTS; hop++) {
    const imports = reference?.bindings.filter(({ imported }) => imported) ?? [];
    if (imports.length === 0 || reference?.bindings.some(({ body }) => body)) return reference;
    const found = imports.flatMap((binding) => importedReference(binding, wanted) ?? []);
    const next = found.find(({ bindings }) => bindings.length) ?? found[0];
    // Static imports of one name from several types are overloads of each other.
    const bindings = imports[0].scope.file.rules.overloads ? found.flatMap((each) => each.bindings) : next?.bindings;
    reference = next && { ...next, bindings, reason: 'import' };
  }
  return undefined;
}

/** What a variable that is only another name for something refers to: `g = f`, `{ f } = utils`. */
export function aliasedBy(binding: Binding): Reference | undefined {
  const { value, type, body, kind, scope, steps = [] } = binding;
  if (!value || type || body || kind === 'element' || isParameter(binding)) return undefined;
  return remember(scope.file, `alias ${binding.start} ${binding.name}`, () => {
    const expression = steps.reduce<Expression>(
      (object, step) => (typeof step === 'number' ? { kind: 'index', object } : { kind: 'member', object, name: step }),
      readExpression(scope.file, value),
    );
    if (expression.kind === 'scope') {
      const named = expression.scope.binding;
      return named && { bindings: [named], reason: 'scope' as const };
    }
    const isPath = expression.kind === 'name' || expression.kind === 'member' || expression.kind === 'import';
    return isPath ? referenceOf(expression, scope.file, 'call') : undefined;
  });
}

export function valueOfReference(first: Reference | undefined, wanted: Wanted): Value | undefined {
  const reference = first?.value ? first : followed(first, wanted);
  if (!reference || reference.value) return reference?.value;
  const { bindings, types = NO_TYPES, receiver } = reference;
  const scopes = bindings.flatMap(({ body }) => (body?.kind === 'function' ? [body] : []));
  if (scopes.length && !bindings.some(({ type, body }) => type && !body)) {
    const callable: Callable = { kind: 'function', scopes, types, receiver };
    const { file } = scopes[0];
    const isGetter = receiver && file.rules.getter?.test(headerOf(scopes[0]));
    return isGetter ? invoke({ ...callable, scopes: scopes.slice(0, 1) }, file) : callable;
  }
  const declared = bindings.find(({ type }) => type) ?? bindings.find(({ body }) => body);
  const values = (declared ? [declared] : bindings.slice(0, MAX_ASSIGNMENTS)).map(valueOfBinding);
  return substitute(values.length === 1 ? values[0] : unionOf(values), types);
}

export function valueOfBinding(binding: Binding): Value | undefined {
  const { body, extras, scope, steps = [] } = binding;
  if (body)
    return body.kind === 'class'
      ? { kind: 'class', scope: body }
      : { kind: 'function', scopes: [body], types: NO_TYPES };
  if (binding.imported) return valueOfReference({ bindings: [binding], reason: 'import' }, 'value');
  return remember(scope.file, binding, () => {
    const own = steps.reduce((whole, step) => partOf(whole, step, scope), wholeValue(binding));
    // What is assigned to the members of an instance does not change what its type says of them.
    const isTyped = own && ((own.kind === 'instance' && own.scope.kind !== 'object') || binding.type);
    return extras && !isTyped ? unionOf([instanceOf(extras), own]) : own;
  });
}

function partOf(whole: Value | undefined, step: string | number, { file }: Scope): Value | undefined {
  if (typeof step === 'string') return resultOf(valueOfReference(memberOf(whole, step, 'value', file), 'value'));
  // In `value, ok := x.(T)` the first name gets the value itself.
  if (file.rules.namedResults && containerOf(whole)?.name !== 'tuple') return step === 0 ? whole : undefined;
  return elementOf(whole, step);
}

/** The value before any pattern takes it apart. */
function wholeValue(binding: Binding): Value | undefined {
  const { scope, kind, value } = binding;
  const { file } = scope;
  const type = binding.type ?? (isParameter(binding) ? typeInDoc(scope.binding, binding.name) : typeInDoc(binding));
  const declared = type && typeAt(file, type);
  if (declared) return kind === 'rest' && isElementType(binding, declared) ? external('array', declared) : declared;
  if (isParameter(binding)) {
    const given = type ? undefined : (receiverValue(binding) ?? expectedParameter(binding) ?? providedValue(binding));
    if (given) return given;
  }
  if (symbolOf(binding)?.kind === 'constant' && !value && scope.kind === 'class') return instanceOf(scope);
  if (!value || (type && /\b(any|Any|unknown)\b/.test(textOf(file, type)))) return undefined;
  const assigned = evaluate(readExpression(file, value), file);
  // In `with open() as file` the name follows its value.
  if (kind !== 'element') return value[1] < binding.start && kind === 'assign' ? entered(assigned, scope) : assigned;
  const element = iterated(assigned, file.rules);
  return file.rules.loopsGiveKeys && !binding.steps ? elementOf(element, 0) : element;
}

/** Languages differ in whether a rest parameter is written with the type of one argument, or of all. */
function isElementType({ scope }: Binding, declared: Value): boolean {
  return !scope.file.rules.exportObject && !(declared.kind === 'external' && declared.name === 'array');
}

function entered(value: Value | undefined, { file }: Scope): Value | undefined {
  // `except Error as error`
  if (value?.kind === 'class') return instanceOf(value.scope);
  if (value?.kind !== 'instance') return elementOf(value) ?? value;
  const enter = ['__enter__', '__aenter__']
    .map((name) => memberOf(value, name, 'call', file))
    .find((found) => found?.bindings.length);
  return (enter && invoke(valueOfReference(enter, 'call'), file)) ?? value;
}

function receiverValue(parameter: Binding): Value | undefined {
  const { scope, name } = parameter;
  const isMethod = scope.binding && symbolOf(scope.binding)?.kind === 'method';
  if (!isMethod || scope.parameters[0] !== parameter) return undefined;
  const held = scope.file.rules.firstParameter?.(name, headerOf(scope));
  const self = held && selfAt(scope);
  return held === 'class' && self?.kind === 'instance' ? { kind: 'class', scope: self.scope } : self;
}

function providedValue({ scope, name }: Binding): Value | undefined {
  const { file } = scope;
  const { rules, workspace } = file;
  const { providers } = rules;
  if (!providers || !(scope.binding?.name.startsWith('test') || providers.marker.test(headerOf(scope))))
    return undefined;
  for (const path of [file.path, ...workspace.fromFiles(file, '', (project) => providers.files(project, file.path))]) {
    const provider = workspace.model(path)?.top.names?.get(name)?.[0].body;
    if (provider && provider !== scope && providers.marker.test(headerOf(provider))) return returnedBy(provider);
  }
  return undefined;
}

/** The type that a symbol's doc comment gives a parameter, or else its result or value. */
export function typeInDoc(binding: Binding | undefined, parameter?: string): Span | undefined {
  const doc = binding && symbolOf(binding)?.doc;
  if (!doc) return undefined;
  const { file } = binding.scope;
  const found = file.rules.documentedType?.(textOf(file, doc), parameter);
  return found && [doc[0] + found[0], doc[0] + found[1]];
}
