import type { Rules } from '../rules.ts';
import { csharp } from './csharp.ts';
import { ecmascript } from './ecmascript.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { findBySuffix } from './paths.ts';
import { python } from './python.ts';

const PLUGINS: Record<string, Partial<Rules>> = {
  python,
  javascript: ecmascript,
  typescript: ecmascript,
  tsx: ecmascript,
  vue: ecmascript,
  svelte: ecmascript,
  html: ecmascript,
  java,
  csharp,
  go,
};

const DEFAULTS: Omit<Rules, 'family'> = {
  packages: 'none',
  nestedPackages: false,
  findModule: findBySuffix,
  unboundNames: 'guess',
  self: ['this', 'self', '$this'],
  parent: ['super'],
  selfTypes: ['Self'],
  implicitSelf: false,
  callsLocals: true,
  assignmentDeclares: false,
  openTypes: false,
  structural: false,
  extensionMethods: false,
  constructors: [],
  indexer: '[]',
  overloads: false,
  literals: {},
  typeSynonyms: {},
  conversions: {},
  topTypes: [],
  knownResults: {},
  transparent: [],
  elementMembers: [],
  containerMembers: [],
  typeFunctions: [],
  identityFunctions: [],
  loopsGiveKeys: false,
  quotedTypes: false,
  namedResults: false,
  squareGenerics: false,
  lineComment: '//',
};

const complete = new Map<string, Rules>();

export function rulesFor(language: string): Rules {
  const rules = complete.get(language) ?? { ...DEFAULTS, family: language, ...PLUGINS[language] };
  complete.set(language, rules);
  return rules;
}
