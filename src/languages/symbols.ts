import { clip } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';
import { type Captures, type Match, outerFirst } from './captures.ts';
import {
  CALLABLE_KINDS,
  type Span,
  type SymbolFact,
  type SymbolKind,
  TYPE_KINDS,
  textAt,
  unqualified,
} from './facts.ts';
import { Headers } from './headers.ts';
import type { Language } from './language.ts';

/** What encloses the construct being read. */
interface Frame {
  start: number;
  end: number;
  /** The nearest enclosing symbol, or -1. */
  symbol: number;
  /** The qualifier that members get here. */
  owner: string;
  /** What `this` stands for here. */
  self: string;
  /** Whether a function declared directly here is a method. */
  holdsMethods: boolean;
  inFunction: boolean;
  /** Inside a property, whose accessors are not symbols of their own. */
  isLeaf: boolean;
}

interface Naming {
  name: string;
  owner: string;
  /** The definition names its owner, and does not take it from its place. */
  hasOwnOwner: boolean;
}

const MAX_NAME_LENGTH = 120;
const DATA_KINDS = new Set<string>(['variable', 'constant', 'field']);
const QUALIFYING_KINDS = new Set<string>([...TYPE_KINDS, ...DATA_KINDS, 'module']);

/**
 * Turns captures into symbols. The roles read here:
 *
 * - `definition.KIND`, with `name` and optionally `body`, `doc`, `owner` and `value`. One whose value is a function
 *   becomes a function; `definition.binding` is a symbol only then. Variables inside functions are dropped.
 *   `definition.prototype` is a function declared without a body. `definition.extension` adds members to its `owner`,
 *   and its `name` is the keyword.
 * - `function`, with `body`: a function without a name.
 * - `container`, with `owner`: no symbol itself, but what it holds belongs to that owner.
 */
export function extractSymbols(language: Language, source: SourceText, captures: Captures): SymbolFact[] {
  return new SymbolReader(language, source, captures).read();
}

class SymbolReader {
  private readonly symbols: SymbolFact[] = [];
  private readonly headers: Headers;
  private readonly functionsByStart: Map<number, Match>;
  private readonly bindingsByStart: Map<number, Match>;

  constructor(
    private readonly language: Language,
    private readonly source: SourceText,
    private readonly captures: Captures,
  ) {
    this.headers = new Headers(source, captures);
    this.functionsByStart = new Map(captures.of('function').map((match) => [match.span[0], match]));
    const bindings = captures.of('definition').filter(({ parts }) => parts.value);
    this.bindingsByStart = new Map(bindings.map((match) => [match.span[0], match]));
  }

  read(): SymbolFact[] {
    const { captures } = this;
    const stack: Frame[] = [
      {
        start: 0,
        end: this.source.text.length + 1,
        symbol: -1,
        owner: '',
        self: '',
        holdsMethods: false,
        inFunction: false,
        isLeaf: false,
      },
    ];
    const namesSeen = new Set<number>();
    const matches = captures.of('definition').concat(captures.of('container'), captures.of('function'));
    for (const match of matches.sort(outerFirst)) {
      while (stack[stack.length - 1].end <= match.span[0]) stack.pop();
      const frame = stack[stack.length - 1];
      const end = match.span[1];
      const { name, owner } = match.parts;
      if (frame.isLeaf) continue;
      if (name) {
        const inner = namesSeen.has(name[0]) ? undefined : this.define(match, name, stack);
        if (!inner) continue;
        namesSeen.add(name[0]);
        stack.push(inner);
      } else if (owner) {
        const ownerName = this.ownerName(this.textOf(owner), frame);
        stack.push({ ...frame, end, owner: ownerName, self: ownerName, holdsMethods: ownerName !== '' });
      } else stack.push({ ...frame, end, owner: '', holdsMethods: false, inFunction: true });
    }
    return this.symbols;
  }

  private define(match: Match, nameSpan: Span, stack: Frame[]): Frame | undefined {
    const { parts } = match;
    // In some grammars a body follows its declaration and is not part of it.
    const span: Span = [match.span[0], Math.max(match.span[1], parts.body?.[1] ?? 0)];
    const valueFunction = this.functionIn(parts.value);
    if (!valueFunction && match.variant === 'binding') return undefined;
    const bodyStart = (valueFunction?.parts.body ?? parts.body)?.[0];

    // In `a = b = function () {}` both names stand for the whole statement.
    let depth = stack.length - 1;
    const holder = stack[depth].symbol < 0 ? undefined : this.symbols[stack[depth].symbol];
    const holderKind = holder?.kind ?? '';
    const aliased = valueFunction && holder?.bodyStart === bodyStart ? holder : undefined;
    while (aliased && stack[depth].symbol !== aliased.parent) depth--;
    // In `int a, b` and `typedef struct a {} b`, one name is no member of the other.
    const isBeside = DATA_KINDS.has(holderKind) && stack[depth].end === span[1] && stack[depth].start === span[0];
    if (isBeside && !aliased) stack.length = depth--;
    const isAliased = (holderKind === 'type' || DATA_KINDS.has(holderKind)) && /^(struct|enum)$/.test(match.variant);
    const frame = isAliased && depth > 0 ? { ...stack[depth], owner: stack[depth - 1].owner } : stack[depth];

    const { name, owner, hasOwnOwner } = this.naming(match, nameSpan, frame);
    const variant = valueFunction ? 'function' : match.variant;
    const kind = refineKind(variant, hasOwnOwner ? owner !== '' : frame.holdsMethods, name, owner);
    const isData = DATA_KINDS.has(kind);
    if (!name || ((isData || variant === 'prototype') && frame.inFunction && !frame.holdsMethods)) return undefined;

    const firstLineEnd = Math.min(span[1], this.source.offsetOf(this.source.lineAt(nameSpan[1]) + 1));
    const header = this.headers.of(span[0], bodyStart ?? (isData ? firstLineEnd : span[1]));
    const qualifiedName = owner && kind !== 'extension' ? `${owner}.${name}` : name;
    const { privateName, privateSignature } = this.language;
    const symbol: SymbolFact = {
      name,
      qualifiedName,
      kind,
      parent: frame.symbol,
      line: header.line,
      endLine: this.source.lineAt(span[1] - 1),
      span: aliased?.span ?? [header.start, span[1]],
      signature: header.signature,
      doc: parts.doc ?? header.doc ?? aliased?.doc,
      bodyStart,
      isPrivate: privateName?.test(name) || privateSignature?.test(header.signature) || undefined,
      isLocal: (frame.inFunction && !hasOwnOwner) || undefined,
    };
    const isCallable = CALLABLE_KINDS.has(kind);
    return {
      start: span[0],
      end: span[1],
      symbol: this.add(symbol),
      owner: kind === 'extension' ? owner : QUALIFYING_KINDS.has(kind) ? qualifiedName : '',
      self: ((isCallable || kind === 'extension') && owner) || qualifiedName,
      holdsMethods: TYPE_KINDS.has(kind) || kind === 'extension',
      inFunction: frame.inFunction || isCallable,
      isLeaf: kind === 'property',
    };
  }

  private naming({ parts, variant, span }: Match, nameSpan: Span, frame: Frame): Naming {
    const { nameNoise, nameQualifier } = this.language;
    let name = this.textOf(nameSpan).replace(/\s+/g, ' ');
    // Brackets nest, so the noise goes from the inside out.
    for (let before = ''; nameNoise && name !== before; name = name.replace(nameNoise, '')) before = name;
    if (parts.owner) {
      const owner = this.ownerName(this.textOf(parts.owner), frame);
      if (variant === 'extension') name = `${name} ${owner}`.trim();
      return { name: clip(name, MAX_NAME_LENGTH), owner, hasOwnOwner: true };
    }
    const qualifier = nameQualifier?.exec(name);
    // What has the shape of a constructor but no type is made by a macro, as in `TEST(cart, adds) {}`.
    if (variant === 'constructor' && parts.body && !frame.holdsMethods && !qualifier && this.language.hasMacros) {
      name = this.textOf([span[0], parts.body[0]]).replace(/\s+/g, ' ').trim();
    }
    const written = qualifier ? this.ownerName(qualifier[1], frame) : '';
    return {
      name: clip(qualifier ? name.slice(qualifier[0].length) : name, MAX_NAME_LENGTH),
      owner: frame.owner && written ? `${frame.owner}.${written}` : frame.owner || written,
      hasOwnOwner: written !== '',
    };
  }

  /** Returns the symbol's index. A further clause of a function lengthens that function. */
  private add(symbol: SymbolFact): number {
    if (this.language.joinsClauses && CALLABLE_KINDS.has(symbol.kind)) {
      let index = this.symbols.length - 1;
      while (index > symbol.parent && this.symbols[index].parent !== symbol.parent) index = this.symbols[index].parent;
      const previous = index > symbol.parent ? this.symbols[index] : undefined;
      if (previous?.name === symbol.name && previous.kind === symbol.kind) {
        previous.span[1] = symbol.span[1];
        previous.endLine = symbol.endLine;
        previous.bodyStart ??= symbol.span[0];
        return index;
      }
    }
    return this.symbols.push(symbol) - 1;
  }

  /** The function that a value is, directly or at the end of a chain of assignments. */
  private functionIn(value: Span | undefined): Match | undefined {
    if (!value) return undefined;
    const direct = this.functionsByStart.get(value[0]);
    if (direct?.span[1] === value[1]) return direct;
    const chained = this.bindingsByStart.get(value[0]);
    return chained?.span[1] === value[1] ? this.functionIn(chained.parts.value) : undefined;
  }

  private ownerName(written: string, frame: Frame): string {
    const { ownerNoise, selfOwner } = this.language;
    if (written === selfOwner) return frame.self;
    const name = (ownerNoise ? written.replace(ownerNoise, '') : written).replaceAll('::', '.');
    return /^[\p{L}\p{N}_$.]{1,120}$/u.test(name) ? name : '';
  }

  private textOf(span: Span): string {
    return textAt(this.source.text, span);
  }
}

function refineKind(variant: string, isMember: boolean, name: string, owner: string): SymbolKind {
  if (variant === 'prototype' && isMember && name === unqualified(owner)) return 'constructor';
  if (variant === 'prototype' || (variant === 'constructor' && !isMember)) return isMember ? 'method' : 'function';
  if (isMember && variant === 'function') return 'method';
  return (isMember && variant === 'variable' ? 'field' : variant) as SymbolKind;
}
