import { posix } from 'node:path';
import type { Rules } from '../rules.ts';
import { gdscript } from './gdscript.ts';
import { java } from './java.ts';
import { findBySuffix } from './paths.ts';

// These languages resolve by scope and import, and need only a few settings.

const HASH_COMMENTS = { lineComment: '#' };
const LUA: Partial<Rules> = { family: 'lua', unboundNames: 'scripts', lineComment: '--' };

export const OTHERS: Record<string, Partial<Rules>> = {
  bash: HASH_COMMENTS,
  powershell: HASH_COMMENTS,
  julia: { ...HASH_COMMENTS, self: [], openFunctions: true },
  gdscript,
  lua: LUA,
  luau: LUA,
  haskell: { lineComment: '--', self: [] },
  sql: { lineComment: '--', packages: 'declared' },
  solidity: { implicitSelf: true, overloads: true, looseArguments: true },
  zig: {
    self: [],
    filesAreTypes: true,
    findModule: (project, fromPath, specifier) =>
      specifier === '@This' ? { file: fromPath } : findBySuffix(project, fromPath, specifier),
  },
  scala: {
    packages: 'declared',
    findModule: java.findModule,
    implicitSelf: true,
    overloads: true,
    looseArguments: true,
    nestedPackages: true,
    openTypes: true,
    squareGenerics: true,
  },
  dart: {
    implicitSelf: true,
    findModule: (project, fromPath, specifier) =>
      findBySuffix(project, fromPath, specifier.replace(/^package:(\w+)\//, '$1/lib/')) ??
      (new RegExp(`^name: *${/^package:(\w+)/.exec(specifier)?.[1]}\\s`, 'm').test(project.read('pubspec.yaml') ?? '')
        ? findBySuffix(project, fromPath, specifier.replace(/^package:\w+/, 'lib'))
        : undefined),
  },
  elixir: {
    ...HASH_COMMENTS,
    packages: 'declared',
    findModule: java.findModule,
    spelledInFull: true,
    openTypes: true,
    self: [],
  },
  ocaml: {
    self: [],
    modulePaths: true,
    isVisible: ({ kind, span, signature }, at) =>
      (kind !== 'function' && kind !== 'variable') ||
      span[1] <= at ||
      /^and\b/.test(signature) ||
      (span[0] <= at && /^(let )?rec\b/.test(signature)),
    findModule: (project, fromPath, specifier) =>
      /^[A-Z]\w*$/.test(specifier)
        ? findBySuffix(project, fromPath, `${specifier[0].toLowerCase()}${specifier.slice(1)}.ml`)
        : undefined,
  },
  nix: {
    ...HASH_COMMENTS,
    self: [],
    findModule: (project, fromPath, specifier) =>
      findBySuffix(project, fromPath, posix.extname(specifier) ? specifier : `${specifier}/default.nix`),
  },
};
