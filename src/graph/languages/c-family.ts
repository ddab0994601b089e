import { type Rules, words } from '../rules.ts';
import { findBySuffix } from './paths.ts';

export const c: Partial<Rules> = {
  family: 'c',
  packages: 'declared',
  nestedPackages: true,
  // What has a dot or a slash is a header, and anything else a namespace.
  findModule: (project, fromPath, specifier) =>
    /[./]/.test(specifier) ? findBySuffix(project, fromPath, specifier) : { package: specifier.replaceAll('::', '.') },
  linksDefinitions: true,
  self: [],
  parent: [],
  selfTypes: [],
};

export const cpp: Partial<Rules> = {
  ...c,
  unboundNames: 'external',
  self: ['this'],
  implicitSelf: true,
  openTypes: true,
  overloads: true,
  looseArguments: true,
  indexer: 'operator[]',
  literals: { string: 'char', character: 'char', integer: 'int', float: 'double', boolean: 'bool' },
  transparent: words('unique_ptr shared_ptr optional reference_wrapper'),
  elementMembers: words('at front back top'),
};
