import { posix } from 'node:path';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { TYPE_KINDS } from '../languages/facts.ts';
import { type ImportFact, importInsideKey, importKey } from '../languages/references.ts';
import { termsIn } from '../search/ranking/paths.ts';
import { importsOf } from './imports.ts';
import { isKin } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import { importedPath } from './resolve/modules.ts';
import { packageAt } from './resolve/values.ts';
import type { Shortlist } from './shortlist.ts';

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
  if (rules.importsInFull && packages[0]) return importersInFull(target, packages[0]);
  const topNames = symbols.filter(({ parent }) => parent < 0).map(({ name }) => name);
  const folders = rules.linksDefinitions ? [] : path.split('/').slice(0, -1);
  const spellings = [`/${path}`, ...folders, '', ...packages, ...topNames];
  const keys = new Set([...spellings, ...(rules.moduleAliases?.(workspace.files) ?? [])].map(importKey));
  const candidates = [
    ...new Set([...[...keys].flatMap((key) => snapshot.filesWith(key)), ...namingBare(snapshot, name)]),
  ]
    .filter((indexed) => indexed.path !== path && isKin(indexed, rules))
    .sort((a, b) => a.id - b.id);
  const isTopName = new Set(topNames);
  // Where packages are declared, an import spells what it leads to, and the others need not be followed.
  const spellsTarget = ({ module, name: member = module }: ImportFact): boolean =>
    module === name ||
    [module, member].some((written) => keys.has(importKey(written))) ||
    module.split(/\W+/).some((word) => isTopName.has(word));
  const written = candidates.map((file) => ({ file, imports: snapshot.references(file).imports }));
  // An include names a file and nothing in it, so no source need be read to follow it.
  const isInclude = ({ variant }: ImportFact): boolean => !!rules.linksDefinitions && variant === '';
  const includesTarget = (fact: ImportFact, file: IndexedFile): boolean => {
    const location = isInclude(fact) && spellsTarget(fact) ? workspace.files.moduleAt(file, fact.module) : undefined;
    return !!location && 'file' in location && location.file === path;
  };
  const mayLeadHere = rules.packages === 'declared' ? spellsTarget : mayLeadTo(target, written);
  const isToFollow = (fact: ImportFact, file: IndexedFile): boolean => !isInclude(fact) && mayLeadHere(fact, file);
  const likely = written.flatMap(({ file, imports }) => (imports.some((fact) => isToFollow(fact, file)) ? file : []));
  const listed = new Set(shortlist(likely, { list: 'importers', home: target, owners: topNames }));
  return written.flatMap(({ file, imports }) => {
    const resolved = listed.has(file)
      ? importsOf(workspace.model(file.path) as FileModel, (fact) => isToFollow(fact, file))
      : [];
    const followed = resolved
      .filter((each) => each.paths.includes(path) || (each.package !== undefined && packages.includes(each.package)))
      .map(({ fact }) => fact);
    const facts = [...imports.filter((fact) => includesTarget(fact, file)), ...followed].sort(
      (a, b) => a.line - b.line,
    );
    return facts.length ? [{ path: file.path, facts }] : [];
  });
}

/** A test that passes every import that can lead to a file: one of the file itself, or of a name that it may hold. */
function mayLeadTo(
  { workspace, rules, path, source, top, exports }: FileModel,
  written: { file: IndexedFile; imports: ImportFact[] }[],
): (fact: ImportFact, importer: IndexedFile) => boolean {
  if (rules.modulePaths) return () => true;
  const declared = [...(top.names ?? []), ...exports].filter(([, group]) => group.some(({ imported }) => !imported));
  const moduleName = posix.basename(path.replace(/(\/(__init__|index|init))?\.[^/]+$/, ''));
  const names = new Set([moduleName, ...declared.map(([name]) => name || 'default')]);
  const mayLead = (fact: ImportFact, importer: IndexedFile): boolean => {
    const [specifier, member] = importedPath(fact, { rules });
    // What a whole module is set to can have any member.
    if (member !== undefined && (names.has(member) || (exports.has('') && source.text.includes(member)))) return true;
    const location = workspace.files.moduleAt(importer, member === undefined ? fact.module : specifier);
    return !!location && (!('file' in location) || location.file === path);
  };
  // Other modules may pass these on under other names.
  for (let known = 0; known < names.size; ) {
    known = names.size;
    for (const { file, imports } of written)
      for (const fact of imports) if (fact.alias && mayLead(fact, file)) names.add(fact.alias);
  }
  return mayLead;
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
