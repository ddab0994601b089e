import type { Span } from '../../languages/facts.ts';
import { type Expression, type FileModel, symbolOf } from '../model/model.ts';
import { readType } from '../syntax/expressions.ts';
import { followed, valueOfReference } from './bindings.ts';
import { callResult, invoke } from './calls.ts';
import { memberOf } from './members.ts';
import { remember } from './memo.ts';
import { moduleValue, wholeModule } from './modules.ts';
import { lookUp, narrowedType } from './names.ts';
import { awaited, elementOf, MEMBER, own, resultOf, settled } from './outside.ts';
import {
  type External,
  external,
  instanceOf,
  NO_TYPES,
  optionsOf,
  type Reference,
  unionOf,
  type Value,
  valueReference,
  type Wanted,
} from './values.ts';

const ANY = new Set(['var', 'any', 'Any', 'auto', 'unknown', 'dynamic']);

/** What an expression of `file` stands for. */
export function evaluate(expression: Expression, file: FileModel): Value | undefined {
  return resultOf(settled(evaluatePath(expression, file, 'value'), file.rules));
}

export function typeAt(file: FileModel, span: Span): Value | undefined {
  return evaluate(readType(file, span), file);
}

/** What a name, or a member, refers to. Any other expression has only a value. */
export function referenceOf(expression: Expression, file: FileModel, wanted: Wanted): Reference | undefined {
  if (expression.kind === 'name') return lookUp(expression.name, expression.at, expression.scope, wanted);
  if (expression.kind !== 'member') return valueReference(evaluatePath(expression, file, wanted));
  const isQualifier = wanted === 'type' && file.rules.overloads;
  const object = evaluatePath(expression.object, file, isQualifier ? 'type' : 'value');
  if (expression.name === 'class' && file.rules.knownResults.class)
    return valueReference(external('Class', object && asInstance(object)));
  // `Outer.this`
  if (object?.kind === 'class' && file.rules.self.includes(expression.name))
    return valueReference(instanceOf(object.scope));
  return memberOf(object, expression.name, wanted, file);
}

/** A package stays one here, since a member may follow. */
function evaluatePath(expression: Expression, file: FileModel, wanted: Wanted): Value | undefined {
  switch (expression.kind) {
    case 'name':
    case 'member':
      return narrowedType(expression) ?? resultOf(valueOfReference(referenceOf(expression, file, wanted), wanted));
    case 'call':
      return callResult(expression.site);
    case 'invoke':
      return invoke(evaluate(expression.callee, file), file);
    case 'index': {
      const object = evaluate(expression.object, file);
      if (object?.kind === 'class' || object?.kind === 'function') return object;
      const indexer = object?.kind === 'instance' ? memberOf(object, file.rules.indexer, 'call', file) : undefined;
      if (!indexer?.bindings.length) return elementOf(object, expression.position);
      const member = valueOfReference(indexer, 'call');
      return member?.kind === 'function' ? invoke(member, file) : member;
    }
    case 'arithmetic': {
      const [left, right] = [evaluate(expression.left, file), evaluate(expression.right, file)];
      const converts =
        left?.kind === 'external' &&
        right?.kind === 'external' &&
        (right.name === file.rules.literals.string || own(file.rules.conversions, left.name)?.includes(right.name));
      return converts ? right : left;
    }
    case 'nullable': {
      const type = evaluate(expression.value, file);
      return type?.kind === 'external' ? { ...type, isNullable: true } : type;
    }
    case 'await':
      return awaited(evaluate(expression.value, file));
    case 'scope': {
      const { scope } = expression;
      if (scope.kind === 'function') return { kind: 'function', scopes: [scope], types: NO_TYPES };
      return scope.kind === 'class' ? { kind: 'class', scope } : instanceOf(scope);
    }
    case 'import':
      return moduleValue(expression.file, expression.module);
    case 'either':
      return unionOf(expression.options.map((option) => evaluate(option, file)));
    case 'literal':
      return external(file.rules.literals[expression.type] ?? expression.type);
    case 'builtin':
      return external(expression.name, ...expression.arguments.slice(0, 16).map((each) => evaluate(each, file)));
    case 'type':
      return evaluateType(expression, file);
    case 'unknown':
      return undefined;
  }
}

function evaluateType({ of, arguments: written }: Expression & { kind: 'type' }, file: FileModel): Value | undefined {
  const name = of.kind === 'name' || of.kind === 'member' ? of.name : '';
  if (ANY.has(name)) return undefined;
  const reference = followed(referenceOf(of, file, 'type'), 'type');
  const typeArguments = written.map((each) => evaluate(each, file));
  const bindings = reference?.bindings ?? [];
  const types = bindings.filter(({ body }) => body?.kind === 'class');
  const type = types.find(({ body }) => body?.generics.length === written.length) ?? types[0];
  if (type?.body) return instanceOf(type.body, typeArguments);
  const [alias] = bindings;
  if (alias?.value && !alias.body && file.rules.quotedTypes) {
    const { value, scope } = alias;
    return remember(scope.file, value, () => typeAt(scope.file, value));
  }
  const value = settled(valueOfReference(reference, 'type'), file.rules);
  if (value && value.kind !== 'external') return unionOf(optionsOf(value).map(asInstance));
  if (!value && (reference || of.kind !== 'name')) return undefined;
  return outsideType(value?.name && value.name !== MEMBER ? value : external(name), typeArguments, file);
}

function asInstance(type: Value): Value | undefined {
  if (type.kind === 'module') {
    if (type.from.rules.filesAreTypes) return type;
    const file = type.from.workspace.model(type.path);
    const whole = file && wholeModule(file);
    return whole && whole.kind !== 'module' ? asInstance(whole) : undefined;
  }
  if (type.kind === 'class') return instanceOf(type.scope);
  const [scope] = type.kind === 'function' ? type.scopes : [];
  return scope?.binding && symbolOf(scope.binding)?.kind === 'function' ? instanceOf(scope) : type;
}

function outsideType(type: External, typeArguments: (Value | undefined)[], file: FileModel): Value | undefined {
  const [first] = typeArguments;
  if (typeArguments.length === 0) return type;
  if (file.rules.transparent.includes(type.name)) return first;
  if (type.name === 'Union') return unionOf(typeArguments);
  if (type.name === 'ReturnType' || type.name === 'InstanceType') return invoke(first, file);
  if (/^type$/i.test(type.name) && first?.kind === 'instance') return { kind: 'class', scope: first.scope };
  return { ...type, arguments: typeArguments };
}
