import { posix } from 'node:path';
import type { IndexedFile } from '../index/snapshot.ts';
import { TYPE_KINDS } from '../languages/facts.ts';
import { type ImportFact, importInsideKey, importKey } from '../languages/references.ts';
import { foreignCandidates, importCandidates, spellingsOf } from './import-candidates.ts';
import { type Importer, importsOf, moduleOf } from './imports.ts';
import { isKin } from './languages/index.ts';
import type { FileModel } from './model/model.ts';
import { importersOfModule } from './module-importers.ts';
import { packageAt } from './resolve/values.ts';
import type { Shortlist } from './shortlist.ts';

/** The files that import a file, or its whole package, with where they do. */
export function importersOf(target: FileModel, shortlist: Shortlist): Importer[] {
  return [...kinImporters(target, shortlist), ...foreignImporters(target)];
}

function foreignImporters(target: FileModel): Importer[] {
  const { workspace, path } = target;
  return foreignCandidates(target).flatMap((file) => {
    const facts = workspace.snapshot.imports(file).filter((fact) => moduleOf(workspace, file, fact) === path);
    return facts.length ? [{ path: file.path, facts }] : [];
  });
}

function kinImporters(target: FileModel, shortlist: Shortlist): Importer[] {
  const { rules, symbols } = target;
  if (rules.packages !== 'declared' && !rules.modulePaths) return importersOfModule(target, shortlist);
  const packages = symbols.map(({ span }) => packageAt(target, span[0]));
  if (rules.importsInFull && packages[0]) return importersInFull(target, packages[0]);
  return importersByName(target, packages, shortlist);
}

/** What an import leads to depends on the file that it stands in, so those that may name this one are read. */
function importersByName(target: FileModel, packages: string[], shortlist: Shortlist): Importer[] {
  const { workspace, rules, path, symbols } = target;
  const { snapshot } = workspace;
  const topNames = new Set(symbols.filter(({ parent }) => parent < 0).map(({ name }) => name));
  const nameKeys = new Set([...packages, ...topNames].map(importKey));
  const named = [...nameKeys].flatMap((key) => snapshot.filesWith(key)).filter((file) => isKin(file, rules));
  const candidates = [...new Set([...importCandidates(target)(path), ...named])]
    .filter((file) => file.path !== path)
    .sort((a, b) => a.id - b.id);
  const keys = new Set([...nameKeys, ...spellingsOf(path, rules).map(importKey)]);
  // Where packages are declared, an import spells what it leads to, and the others need not be followed.
  const spellsTarget = ({ module, name: member = module }: ImportFact): boolean =>
    module === posix.basename(path) ||
    [module, member].some((written) => keys.has(importKey(written))) ||
    module.split(/\W+/).some((word) => topNames.has(word));
  // An include names a file and nothing in it, so no source need be read to follow it.
  const isInclude = ({ variant }: ImportFact): boolean => !!rules.linksDefinitions && variant === '';
  const isToFollow = (fact: ImportFact): boolean => !isInclude(fact) && (rules.modulePaths || spellsTarget(fact));
  const likely = candidates.filter((file) => snapshot.imports(file).some(isToFollow));
  const listed = new Set(shortlist(likely, { list: 'importers', home: target, owners: [...topNames] }));
  return candidates.flatMap((file) => {
    const included = snapshot
      .imports(file)
      .filter((fact) => isInclude(fact) && spellsTarget(fact) && moduleOf(workspace, file, fact) === path);
    const followed = (listed.has(file) ? importsOf(workspace.model(file.path) as FileModel, isToFollow) : [])
      .filter((each) => each.paths.includes(path) || (each.package !== undefined && packages.includes(each.package)))
      .map(({ fact }) => fact);
    const facts = [...included, ...followed].sort((a, b) => a.line - b.line);
    return facts.length ? [{ path: file.path, facts }] : [];
  });
}

/** The stored imports tell by themselves, so no source is read unless another file declares the same name. */
function importersInFull(target: FileModel, packageName: string): Importer[] {
  const { workspace, rules, path, symbols } = target;
  const { snapshot } = workspace;
  const importable = symbols.filter(({ parent, isPrivate }) => parent < 0 && !isPrivate);
  const names = importable.map(({ name }) => name);
  const typeNames = importable.filter(({ kind }) => TYPE_KINDS.has(kind)).map(({ name }) => name);
  const keys = [importKey(packageName), ...names.map(importKey), ...typeNames.map(importInsideKey)];
  const candidates = new Set(keys.flatMap((key) => snapshot.filesWith(key)));
  const hasTwin = (name: string): boolean =>
    workspace
      .declarations(target, name, workspace.mayBeIn(target, packageName))
      .some(({ scope: { file }, start }) => file !== target && packageAt(file, start) === packageName);
  const shared = new Set(names.filter(hasTwin));
  const leadsHere = (fact: ImportFact, file: IndexedFile): boolean => {
    const isWildcard = fact.variant === 'all';
    if (!fact.module.startsWith(`${packageName}.`)) return isWildcard && fact.module === packageName;
    const [name, member] = fact.module.slice(packageName.length + 1).split('.');
    // Only a type has members to import. A function may be named as a package is.
    if (!(member || isWildcard ? typeNames : names).includes(name)) return false;
    if (!shared.has(name)) return true;
    const resolved = importsOf(workspace.model(file.path) as FileModel, ({ span }) => span[0] === fact.span[0]);
    return resolved.some(({ paths }) => paths.includes(path));
  };
  return [...candidates]
    .filter((file) => file.path !== path && isKin(file, rules))
    .sort((a, b) => a.id - b.id)
    .map((file) => ({
      path: file.path,
      facts: snapshot.imports(file).filter((fact) => leadsHere(fact, file)),
    }))
    .filter(({ facts }) => facts.length > 0);
}
