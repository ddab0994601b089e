/** How one term occurs in one unit, packed into 32 bits: a small, saturating count for each field, then its followers. */
export interface Field {
  shift: number;
  max: number;
}

export const CODE: Field = { shift: 0, max: 63 };
export const COMMENT: Field = { shift: 6, max: 7 };
export const DOC: Field = { shift: 9, max: 7 };
export const SIGNATURE: Field = { shift: 12, max: 1 };
export const NAME: Field = { shift: 13, max: 1 };
export const OWNER: Field = { shift: 14, max: 1 };
/** The first words of the doc comment. */
export const SUMMARY: Field = { shift: 15, max: 1 };

/**
 * The bit that a term sets in the marks of the word before it, stop words aside. These 16 bits stand in for word
 * positions: a missing bit proves that a phrase is not there, and a set one makes it likely.
 */
export function followerBit(termHash: number): number {
  return 0x10000 << (termHash & 15);
}

export function countIn(marks: number, field: Field): number {
  return (marks >>> field.shift) & field.max;
}

export function withOneMore(marks: number, field: Field): number {
  return countIn(marks, field) < field.max ? marks + (1 << field.shift) : marks;
}

/** The exact key of the symbols with this name, in any letter case. Keys hold a colon, which no word does. */
export function definitionKey(name: string): string {
  return `def:${name.toLowerCase()}`;
}
