import type { Span } from '../../languages/facts.ts';
import { escapeRegExp } from '../../support/text.ts';
import { type Rules, words } from '../rules.ts';
import { findNodeModule, nodeModuleAliases, nodeModulesAt } from './node-modules.ts';

const BRACED = '\\s*\\{((?:[^{}]|\\{[^{}]*\\})+)\\}';

function documentedType(comment: string, parameter?: string): Span | undefined {
  const tag = parameter ? `@param${BRACED}\\s*\\[?${escapeRegExp(parameter)}(?![\\w.])` : `@(?:returns?|type)${BRACED}`;
  return new RegExp(tag, 'd').exec(comment)?.indices?.[1];
}

export const ecmascript: Partial<Rules> = {
  family: 'ecmascript',
  findModule: findNodeModule,
  modulesAt: nodeModulesAt,
  moduleAliases: nodeModuleAliases,
  exportObject: /^(module\.)?exports$/,
  unboundNames: 'scripts',
  self: ['this'],
  selfTypes: ['this'],
  getter: /^\s*(\w+ )*[gs]et [\w#$]+\s*\(/m,
  transparent: words('Readonly Partial Required NonNullable Omit Pick Awaited'),
  elementMembers: words('get at pop shift find findLast'),
  containerMembers: words('filter slice concat sort toSorted reverse values splice'),
  identityFunctions: words('assign freeze seal create from'),
  documentedType,
};
