import type { Span } from '../../languages/facts.ts';
import {
  type Argument,
  builtin,
  type Expression,
  type FileModel,
  isCall,
  landmarkAt,
  type Site,
  UNKNOWN,
} from '../model/model.ts';
import { scopeAround } from '../model/scopes.ts';
import { NAME } from './scanner.ts';
import { TypeReader } from './types.ts';

const CONNECTOR = /[?!&]?\.(?!\.)|\??->|::|\\/y;
const TRAILING_CONNECTOR = /(?:[?&]?\.|\??->|::?|\\)\s*(?:<[^()]*>\s*)?$/;
const NUMBER = /\d[\w.]*|\.\d\w*/y;
const REGULAR_EXPRESSION = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const CAST =
  /\((?=[\p{L}_][\p{L}\p{N}_.<>[\],? ]*\)\s*(?!(?:as|is|in|if|and|or|else|for|instanceof)\b)(?:[\p{L}\p{N}_("'@$]|-\d))/uy;
const COMPARISON = /[=!]==?|[<>]=|<(?!<)|>(?!>)|(?:instanceof|is|not|in)\b/y;
const ARITHMETIC = /\*\*|\/\/|<<|>>>?|[-+*/%|&^]/y;
const LABEL = /[\p{L}_][\p{L}\p{N}_]*\s*(?:=(?![=>])|:(?![:=]))/uy;
const NULLS = new Set(['null', 'nil', 'None', 'undefined', 'nullptr']);
const BOOLEANS = new Set(['true', 'false', 'True', 'False']);
const BOOLEAN: Expression = { kind: 'literal', type: 'boolean' };
const NUMBER_SUFFIXES: Record<string, string | undefined> = {
  l: 'long',
  f: 'float',
  d: 'double',
  m: 'decimal',
  u: 'uint',
};
const MAX_CHAIN = 60;

export function readExpression(file: FileModel, [start, end]: Span): Expression {
  const items = new ExpressionReader(scopeAround(file, start, end), start, end).sequence();
  return items.length === 1 ? items[0] : builtin('tuple', ...items);
}

export function readType(file: FileModel, [start, end]: Span): Expression {
  return new TypeReader(scopeAround(file, start, end), start, end).type();
}

/** What a site names, with its receiver, and where its arguments start. */
export function parsedSite(site: Site): NonNullable<Site['parsed']> {
  if (site.parsed) return site.parsed;
  const { scope, name, at } = site;
  const { text } = scope.file.source;
  const connector = at > site.start ? TRAILING_CONNECTOR.exec(text.slice(Math.max(site.start, at - 80), at)) : null;
  const start = site.kind === 'new' && text.startsWith('new ', site.start) ? site.start + 4 : site.start;
  const receiver =
    site.receiver ??
    (connector &&
      ([start, at - connector[0].length + +(connector[0][0] === '?' && !!scope.file.rules.unwraps)] satisfies Span));
  const object = receiver && receiver[0] < receiver[1] && new ExpressionReader(scope, ...receiver).receiver();
  const after = new TypeReader(scope, at + name.length, site.end);
  if (site.receiver && text[after.at] === text[at - 1] && /['"]/.test(text[at - 1])) after.eat(`${text[at - 1]}]`);
  after.eat('!');
  after.eat('?.');
  after.eat('::');
  const typeArguments = after.typeArguments();
  // In `Type name = new(…)` the name stands before the call.
  if (at < site.start) after.at = site.start + 'new'.length;
  const callee: Expression = object ? { kind: 'member', object, name } : { kind: 'name', name, at, scope };
  site.parsed = { callee, typeArguments, argumentsAt: isCall(site) && after.eat('(') ? after.at : -1 };
  return site.parsed;
}

export function argumentsOf(site: Site): Argument[] {
  const { argumentsAt } = parsedSite(site);
  if (site.arguments) return site.arguments;
  const reader = new ExpressionReader(site.scope, argumentsAt < 0 ? site.at + site.name.length : argumentsAt, site.end);
  site.arguments = argumentsAt < 0 ? [] : reader.arguments();
  if (site.scope.file.rules.trailingLambdas) site.arguments.push(...trailingLambda(site, reader.at));
  return site.arguments;
}

function trailingLambda({ scope: { file }, end }: Site, from: number): Argument[] {
  const gap = /^(?:<.*>)? *(?=\{)/.exec(file.source.text.slice(from, Math.min(from + 200, end + 2)))?.[0];
  const lambda = gap === undefined ? undefined : landmarkAt(file, from + gap.length);
  return lambda?.expression.kind === 'scope' ? [{ value: lambda.expression }] : [];
}

/** Reads an expression as any of the supported languages writes it, as far as it decides a type. */
class ExpressionReader extends TypeReader {
  private depth = 0;

  sequence(): Expression[] {
    return this.list(() => this.expression());
  }

  arguments(): Argument[] {
    return this.list(() => {
      const label = this.take(LABEL)?.replace(/\s*[=:]$/, '');
      if (this.take(/out\s+(?=[\w.<>[\]?]+\s+\w+\s*[,)])/y)) return { label, value: this.type() };
      this.take(/(?:out|ref|in) (?=\w)/y);
      return { label, value: this.expression() };
    });
  }

  /** What stands in front of a member's name. An `await` there belongs to the whole call. */
  receiver(): Expression {
    this.take(/await\s/y);
    const receiver = this.postfixed();
    return this.peek() ? UNKNOWN : receiver;
  }

  private expression(): Expression {
    if (this.depth >= MAX_CHAIN) return UNKNOWN;
    this.depth++;
    const expression = this.operators(this.unary());
    this.depth--;
    return expression;
  }

  private operators(first: Expression): Expression {
    let left = first;
    for (let next = this.peek(); next && !',)]};'.includes(next); next = this.peek()) {
      if (this.take(/as\s+const\b/y)) continue;
      if (this.take(/as\b[?!]?/y)) left = this.type();
      else if (this.take(/satisfies\b/y)) this.type();
      else if (this.take(/\?\?=?|\|\|=?|\?:|or\b/y)) return { kind: 'either', options: [left, this.expression()] };
      else if (this.take(/&&|and\b|:?=(?![=>])/y)) return this.expression();
      else if (this.eat('?')) {
        const chosen = this.expression();
        return this.eat(':') ? { kind: 'either', options: [chosen, this.expression()] } : UNKNOWN;
      } else if (this.take(/if\b/y)) {
        this.expression();
        return this.take(/else\b/y) ? { kind: 'either', options: [left, this.expression()] } : UNKNOWN;
      } else if (this.take(COMPARISON)) {
        this.take(/not\b|in\b/y);
        this.unary();
        left = BOOLEAN;
      } else if (this.take(ARITHMETIC)) {
        const right = this.unary();
        const isSettled = left.kind === 'literal' && left.type === 'string';
        if (right.kind === 'literal' && right.type === 'string') left = right;
        else if (!isSettled) left = { kind: 'arithmetic', left: left.kind === 'arithmetic' ? left.left : left, right };
      } else return next === ':' || this.text.startsWith('else', this.at) ? left : UNKNOWN;
    }
    return left;
  }

  private unary(): Expression {
    const prefix = this.take(/(?:(?:await|not|try|typeof|mut)\s+|[!&*+~-]\s*)+/y) ?? '';
    const value = this.postfixed();
    if (/^(!|not)/.test(prefix)) return BOOLEAN;
    if (prefix.startsWith('typeof')) return { kind: 'literal', type: 'string' };
    return prefix.includes('await') ? { kind: 'await', value } : value;
  }

  private postfixed(): Expression {
    let value = this.primary();
    for (let length = 0; length < MAX_CHAIN; length++) {
      const next = this.peek();
      if (!next || next === ',' || next === ')') return value;
      if (this.take(/\.await\b/y)) value = { kind: 'await', value };
      else if (this.file.rules.unwraps && this.eat('?')) value = { kind: 'index', object: value };
      else if (this.take(/(?<!\?)\.\(/y)) value = this.list(() => this.type())[0] ?? UNKNOWN;
      else if (this.take(CONNECTOR)) {
        const name = this.take(NAME);
        if (name) value = { kind: 'member', object: value, name };
      } else if (next === '(' || (next === '{' && /name|member|index/.test(value.kind))) {
        this.skipBrackets();
        value = { kind: 'invoke', callee: value };
      } else if (next === '[') value = this.indexed(value);
      else if (!this.take(/!(?!=)|\?(?=[.;)[])|\+\+|--/y) && !(next === '<' && this.possibleTypeArguments()))
        return value;
    }
    return UNKNOWN;
  }

  private indexed(object: Expression): Expression {
    const start = this.at;
    this.skipBrackets();
    const inside = this.text.slice(start + 1, Math.min(this.at - 1, start + 80));
    if (/^[^'"?]*:/.test(inside)) return object;
    return { kind: 'index', object, position: /^\d+$/.test(inside) ? Number(inside) : undefined };
  }

  private primary(): Expression {
    const landmark = this.takeLandmark();
    if (landmark) return landmark;
    const string = this.takeString();
    if (string) {
      const isCharacter = string[0] === "'" && this.file.rules.literals.character;
      return { kind: 'literal', type: isCharacter ? 'character' : 'string' };
    }
    if (this.take(/new\s*(?=\{)/y)) return this.constructed(builtin('anonymous'));
    if (this.take(/new\s*\[\]\s*\{/y)) return builtin('array', ...this.sequence().slice(0, 1));
    if (this.take(/new\b(?!\()/y)) return this.constructed(this.suffixed());
    if (this.take(/(?=\[[\w.]*\][\w*[]|map\[)/y) !== undefined && this.file.rules.namedResults)
      return this.constructed(this.suffixed());
    this.eat('\\');
    const name = this.name();
    if (name?.kind !== 'name') return this.unnamed();
    if (NULLS.has(name.name)) return builtin('null');
    if (BOOLEANS.has(name.name)) return BOOLEAN;
    if (name.name[0] !== '@') return name;
    return { kind: 'member', object: { ...name, name: this.file.rules.self[0] }, name: name.name.slice(1) };
  }

  private unnamed(): Expression {
    const number = this.take(NUMBER);
    if (number) return numberType(number);
    if (this.take(REGULAR_EXPRESSION)) return builtin('RegExp');
    if (this.file.rules.overloads && this.depth < MAX_CHAIN && this.take(CAST)) {
      const [type] = this.list(() => this.type());
      this.depth++;
      this.unary();
      this.depth--;
      return type ?? UNKNOWN;
    }
    if (this.eat('(')) {
      const items = this.sequence();
      return items.length === 1 ? items[0] : builtin('tuple', ...items);
    }
    if (this.eat('[')) return builtin('array', ...this.sequence().slice(0, 1));
    return this.peek() === '{' ? this.constructed(builtin('map')) : UNKNOWN;
  }

  private constructed(type: Expression): Expression {
    while (this.peek() === '(' || this.peek() === '{') this.skipBrackets();
    return type.kind === 'index' ? builtin('array', type.object) : type;
  }
}

function numberType(text: string): Expression {
  const isHexadecimal = /^0x/i.test(text);
  const suffixed = NUMBER_SUFFIXES[text[text.length - 1].toLowerCase()];
  if (suffixed && !(isHexadecimal && /[df]$/i.test(text))) return builtin(/ul$/i.test(text) ? 'ulong' : suffixed);
  return { kind: 'literal', type: !isHexadecimal && /[.e]/i.test(text) ? 'float' : 'integer' };
}
