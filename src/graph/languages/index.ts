import type { Rules } from '../rules.ts';
import { c, cpp } from './c-family.ts';
import { csharp } from './csharp.ts';
import { ecmascript } from './ecmascript.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { kotlin } from './kotlin.ts';
import { OTHERS } from './others.ts';
import { findBySuffix } from './paths.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';
import { swift } from './swift.ts';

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
  rust,
  c,
  cpp,
  kotlin,
  swift,
  php,
  ruby,
  ...OTHERS,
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
  standardMembers: [],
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
  let rules = complete.get(language);
  if (!rules) {
    rules = { ...DEFAULTS, family: language, ...PLUGINS[language] };
    complete.set(language, rules);
  }
  return rules;
}

/** Whether a file's code and that under these rules can name each other. */
export function isKin({ language }: { language: string }, { family }: Rules): boolean {
  return rulesFor(language).family === family;
}

/** Whether a language has module and receiver rules of its own, and not only a few settings. */
export function hasOwnRules(language: string): boolean {
  return Object.hasOwn(PLUGINS, language) && !Object.hasOwn(OTHERS, language);
}
