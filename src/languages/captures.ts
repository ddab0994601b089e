import { appendTo } from '../support/collections.ts';
import type { Span } from './facts.ts';

export type Part = 'name' | 'type' | 'value' | 'body' | 'receiver' | 'doc' | 'owner' | 'module' | 'alias';

/** One match of a query pattern. */
export interface Match {
  /** Its first capture covers the whole construct, and is named `role` or `role.variant`, as in `definition.class`. */
  role: string;
  variant: string;
  span: Span;
  /** The other captures, by name. */
  parts: Record<Part, Span | undefined>;
  /** The pattern's position in the query. Where two patterns match one construct, the earlier one wins. */
  pattern: number;
}

/** All matches have one shape, so that V8 optimises the code that reads them once. */
export function newMatch(role: string, variant: string, span: Span, pattern = 0): Match {
  const none = undefined;
  const parts = {
    name: none,
    type: none,
    value: none,
    body: none,
    receiver: none,
    doc: none,
    owner: none,
    module: none,
    alias: none,
  };
  return { role, variant, span, parts, pattern };
}

// V8 takes a field for constant until its first change, and then discards the optimised code of all its readers.
const { parts: unused } = newMatch('', '', [0, 0]);
for (const part of Object.keys(unused)) unused[part as Part] = [0, 0];

/** Matches by role (`definition`, `call`, `comment`, …), each list in source order with outer constructs first. */
export class Captures {
  private readonly byRole = new Map<string, Match[]>();

  constructor(matches: Match[]) {
    for (const match of matches) appendTo(this.byRole, match.role, match);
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
