import type { SymbolFact } from '../../languages/facts.ts';
import { type Rules, words } from '../rules.ts';

/** `def self.name`, or a method inside `class << self`. */
function isTypeMethod(text: string, { signature, span }: SymbolFact): boolean {
  if (/\bdef \w+\./.test(signature)) return true;
  const start = text.lastIndexOf('class << self', span[0]);
  if (start < 0) return false;
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
  return !text.slice(start, span[0]).includes(`\n${indent}end`);
}

export const ruby: Partial<Rules> = {
  packages: 'declared',
  self: ['self'],
  selfTypes: [],
  implicitSelf: true,
  assignmentDeclares: true,
  openTypes: true,
  isTypeMethod,
  spelledInFull: true,
  // A method with no parameters is called by naming it.
  getter: /^[^(]*$/,
  sameTypeMembers: words('dup clone freeze tap'),
  lineComment: '#',
};
