import type { QueryMatch } from 'web-tree-sitter';
import { appendTo } from '../support/collections.ts';
import type { Span } from './facts.ts';

/** One match of a query pattern. Its role is the name of its first capture, which covers the whole construct. */
export interface Match {
  /** What follows the dot in a role such as `definition.class`. */
  variant: string;
  span: Span;
  /** The other captures, by name. */
  parts: Record<string, Span | undefined>;
  /** The pattern's position in the query. Where two patterns match one construct, the earlier one wins. */
  pattern: number;
}

/** Matches by role (`definition`, `call`, `comment`, …), each list in source order with outer constructs first. */
export class Captures {
  private readonly byRole = new Map<string, Match[]>();

  constructor(matches: QueryMatch[]) {
    for (const { captures, patternIndex } of matches) {
      let match: Match | undefined;
      for (const { name, node } of captures) {
        // Captures that only feed a predicate start with an underscore.
        if (name[0] === '_') continue;
        const span: Span = [node.startIndex, node.endIndex];
        if (match) match.parts[name] = span;
        else {
          const dot = name.indexOf('.');
          match = { variant: dot < 0 ? '' : name.slice(dot + 1), span, parts: {}, pattern: patternIndex };
          appendTo(this.byRole, dot < 0 ? name : name.slice(0, dot), match);
        }
      }
    }
    for (const list of this.byRole.values()) list.sort(outerFirst);
  }

  /** Takes definitions from elsewhere. The grammar may have read their names as calls. */
  redefine(definitions: Match[]): void {
    const names = new Set(definitions.map(({ parts }) => parts.name?.[0]));
    const calls = this.of('call').filter(({ span }) => !names.has(span[0]));
    this.byRole.set('definition', definitions).set('call', calls);
  }

  of(role: string): Match[] {
    return this.byRole.get(role) ?? [];
  }
}

export function outerFirst(a: Match, b: Match): number {
  return a.span[0] - b.span[0] || b.span[1] - a.span[1] || a.pattern - b.pattern;
}
