import type { Span } from '../../languages/facts.ts';
import type { Rules } from '../rules.ts';
import { findBySuffix } from './paths.ts';

function documentedType(comment: string, parameter?: string): Span | undefined {
  for (const match of comment.matchAll(/@(param|return|var)\s+([\w\\|?<>[\]]+)(?:[ \t]+(\$\w+))?/dg)) {
    if (parameter ? match[3] === parameter : match[1] !== 'param') return match.indices?.[2];
  }
  return undefined;
}

export const php: Partial<Rules> = {
  packages: 'declared',
  nestedPackages: true,
  findModule: (project, fromPath, specifier) =>
    specifier.includes('.') ? findBySuffix(project, fromPath, specifier) : { package: specifier.replaceAll('\\', '.') },
  unboundNames: 'external',
  self: ['$this'],
  parent: ['parent'],
  selfTypes: ['self', 'static'],
  assignmentDeclares: true,
  documentedType,
};
