import { posix } from 'node:path';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { type ImportFact, importInsideKey, importKey } from '../languages/references.ts';
import { termsIn } from '../search/ranking/paths.ts';
import { memoized } from '../support/collections.ts';
import { rulesFor } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import { followed } from './resolve/bindings.ts';
import { importedPath, moduleValue, typeSpelledBy } from './resolve/modules.ts';
import { packageAt, type Value } from './resolve/values.ts';
import type { Shortlist } from './shortlist.ts';

export interface ResolvedImport {
  fact: ImportFact;
  /** The files that it reads from: the module, and where a name comes from if the module only passes it on. */
  paths: string[];
  /** The folder or namespace, where it names a whole package. */
  package?: string;
}

const bindingsByImport = memoized(
  (file: FileModel) =>
    new Map(file.bindings.flatMap((binding) => (binding.imported ? [[binding.imported, binding]] : []))),
);

export function importsOf(file: FileModel, isWanted: (fact: ImportFact) => boolean = () => true): ResolvedImport[] {
  const bindings = bindingsByImport(file);
  const resolve = (fact: ImportFact): ResolvedImport => {
    const [specifier, member] = importedPath(fact, file);
    const module = moduleValue(file, member === undefined ? fact.module : specifier);
    // `#include <string_view>` names a header of a library, and no namespace or type.
    if (file.rules.linksDefinitions && fact.variant === '' && module.kind === 'package') return { fact, paths: [] };
    const binding = member === undefined ? undefined : bindings.get(fact);
    const named = binding && followed({ bindings: [binding], reason: 'import' }, 'value');
    const type = module.kind === 'package' ? typeSpelledBy(file, module.name) : undefined;
    const paths = [...pathOf(module), ...pathOf(type), ...pathOf(named?.value)];
    if (named?.bindings.length) paths.push(named.bindings[0].scope.file.path);
    const isWholePackage = module.kind === 'package' && member === undefined && !type;
    return { fact, paths: [...new Set(paths)], package: isWholePackage ? module.name : undefined };
  };
  return file.imports
    .filter((fact) => fact.module && isWanted(fact))
    .map((fact) => file.workspace.memo.answer(file, fact, () => resolve(fact), { fact, paths: [] }));
}

function pathOf(value: Value | undefined): string[] {
  if (value?.kind === 'class') return [value.scope.file.path];
  return value?.kind === 'module' && value.from.workspace.files.has(value.path) ? [value.path] : [];
}

export interface Importer {
  path: string;
  facts: ImportFact[];
}

/** The files that import a file, or its whole package, with where they do. */
export function importersOf(target: FileModel, shortlist: Shortlist): Importer[] {
  const { workspace, rules, path, symbols } = target;
  const { snapshot } = workspace;
  const name = posix.basename(path);
  const packages =
    rules.packages === 'folder' ? [folderOf(path)] : symbols.map(({ span }) => packageAt(target, span[0]));
  const topNames = symbols.filter(({ parent }) => parent < 0).map(({ name }) => name);
  if (rules.importsInFull && packages[0]) return importersInFull(target, packages[0], topNames);
  const spellings = [`/${path}`, ...path.split('/').slice(0, -1), '', ...packages, ...topNames];
  const keys = new Set([...spellings, ...(rules.moduleAliases?.(workspace.files) ?? [])].map(importKey));
  const candidates = [
    ...new Set([...[...keys].flatMap((key) => snapshot.filesWith(key)), ...namingBare(snapshot, name)]),
  ]
    .filter((indexed) => indexed.path !== path && rulesFor(indexed.language).family === rules.family)
    .sort((a, b) => a.id - b.id);
  // Where packages are declared, an import spells what it leads to, and the others need not be followed.
  const mayLeadHere = ({ module, name: member = module }: ImportFact): boolean =>
    rules.packages !== 'declared' ||
    module === name ||
    [module, member].some((written) => keys.has(importKey(written))) ||
    module.split(/\W+/).some((word) => topNames.includes(word));
  return shortlist(candidates, { list: 'importers', home: target, owners: topNames }).flatMap((indexed) => {
    const file = workspace.model(indexed.path) as FileModel;
    const facts = importsOf(file, mayLeadHere)
      .filter((each) => each.paths.includes(path) || (each.package !== undefined && packages.includes(each.package)))
      .map(({ fact }) => fact);
    return facts.length ? [{ path: file.path, facts }] : [];
  });
}

/** The stored imports tell by themselves, so no source is read unless another file declares the same name. */
function importersInFull(target: FileModel, packageName: string, topNames: string[]): Importer[] {
  const { workspace, rules, path } = target;
  const { snapshot } = workspace;
  const keys = [importKey(packageName), ...topNames.map(importKey), ...topNames.map(importInsideKey)];
  const candidates = new Set(keys.flatMap((key) => snapshot.filesWith(key)));
  const hasTwin = (name: string): boolean =>
    workspace
      .declarations(target, name, packageName)
      .some(({ scope: { file }, start }) => file !== target && packageAt(file, start) === packageName);
  const shared = new Set(topNames.filter(hasTwin));
  const leadsHere = (fact: ImportFact, file: IndexedFile): boolean => {
    if (!fact.module.startsWith(`${packageName}.`)) return fact.module === packageName;
    const [name] = fact.module.slice(packageName.length + 1).split('.');
    if (!shared.has(name)) return topNames.includes(name);
    const resolved = importsOf(workspace.model(file.path) as FileModel, ({ span }) => span[0] === fact.span[0]);
    return resolved.some(({ paths }) => paths.includes(path));
  };
  return [...candidates]
    .filter((file) => file.path !== path && rulesFor(file.language).family === rules.family)
    .sort((a, b) => a.id - b.id)
    .map((file) => ({
      path: file.path,
      facts: snapshot.references(file).imports.filter((fact) => leadsHere(fact, file)),
    }))
    .filter(({ facts }) => facts.length > 0);
}

/** The key of an import with no folder, such as `"cart.h"`, tells only its extension. Its words tell the rest. */
function namingBare(snapshot: Snapshot, name: string): IndexedFile[] {
  const files = snapshot.filesWith(importKey(name));
  if (files.length === 0) return files;
  const holders = termsIn(name).map((term) => new Set(snapshot.filesWith(term)));
  return files.filter((file) => holders.every((holding) => holding.has(file)));
}
