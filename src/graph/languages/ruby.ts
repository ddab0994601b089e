import { type Rules, words } from '../rules.ts';

export const ruby: Partial<Rules> = {
  packages: 'declared',
  self: ['self'],
  selfTypes: [],
  implicitSelf: true,
  assignmentDeclares: true,
  openTypes: true,
  spelledInFull: true,
  // A method with no parameters is called by naming it.
  getter: /^[^(]*$/,
  sameTypeMembers: words('dup clone freeze tap'),
  lineComment: '#',
};
