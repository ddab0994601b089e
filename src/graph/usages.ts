import type { IndexedFile } from '../index/snapshot.ts';
import { aliasKey, callKey, useKey } from '../languages/references.ts';
import { importersOf } from './importers.ts';
import type { Importer } from './imports.ts';
import { isKin } from './languages/index.ts';
import {
  allBindings,
  type Binding,
  type FileModel,
  isPrivateToFile,
  ownerName,
  type Site,
  symbolOf,
  textOf,
} from './model/model.ts';
import { isUnlinked } from './resolve/linkage.ts';
import { importedPath } from './resolve/modules.ts';
import type { Workspace } from './resolve/workspace.ts';
import type { Shortlist, Sought } from './shortlist.ts';

const MAX_NAMES = 40;

interface Search {
  shortlist: Shortlist;
  list: Sought['list'];
  /** Tells the files whose sites are wanted. Those of others may come too. */
  among?: (file: IndexedFile) => boolean;
  alsoNamed?: string[];
  /** What the symbol overrides. */
  bases?: Binding[];
}

function staysInFile(target: Binding): boolean {
  return isPrivateToFile(target) || isUnlinked(target);
}

/** The files that call or use a symbol's own name, and may mean it. */
export function filesNaming(target: Binding): IndexedFile[] {
  const { workspace, rules } = target.scope.file;
  const keys = staysInFile(target) ? [] : [callKey(target.name), useKey(target.name)];
  return keys.flatMap((key) => workspace.snapshot.filesWith(key)).filter((file) => isKin(file, rules));
}

/** Every site that could lead to a symbol: those with its name, or with a name that some file gives it. */
export function candidateSites(target: Binding, search: Search): Site[] {
  const { shortlist, list, among, alsoNamed = [], bases = [] } = search;
  const { file } = target.scope;
  const { workspace, rules } = file;
  const isPrivate = staysInFile(target);
  const mayUse = (other: IndexedFile): boolean => (isPrivate ? other.path === file.path : isKin(other, rules));
  const sought = { list, home: file, owners: [target, ...bases].map(ownerName) };
  const filesWith = (keys: string[], isWanted = (_: IndexedFile) => true): FileModel[] => {
    const holders = [...new Set(keys.flatMap((key) => workspace.snapshot.filesWith(key)))];
    const wanted = holders.filter((holder) => mayUse(holder) && isWanted(holder));
    return shortlist(wanted, sought).map(({ path }) => workspace.model(path) as FileModel);
  };
  const sites = new Set<Site>();
  const addSites = (from: FileModel, name: string): void => {
    for (const site of from.sites().named(name)) sites.add(site);
  };
  const isType = target.body?.kind === 'class' || alsoNamed.length > 0;
  const words = isType ? [...rules.self, ...rules.parent, ...rules.selfTypes, 'cls'] : [];

  const names = new Set([target.name, ...alsoNamed]);
  const seen = new Set<Binding>();
  const addAlias = (alias: Binding): void => {
    if (seen.has(alias)) return;
    seen.add(alias);
    const home = alias.scope.file;
    addSites(home, alias.name);
    if (isDefaultExport(alias))
      importersOf(home, (files) => shortlist(files, sought))
        .flatMap((importer) => wholeModuleNames(importer, workspace))
        .forEach(addAlias);
    else if (isShared(alias) && names.size < MAX_NAMES) names.add(alias.name);
  };
  addAlias(target);
  for (const word of words) addSites(file, word);
  for (const name of names) {
    for (const user of filesWith([callKey(name), useKey(name)], among))
      for (const each of [name, ...words]) addSites(user, each);
    for (const user of rules.callsLocals ? filesWith([aliasKey(name)]) : []) {
      for (const binding of allBindings(user)) if (standsFor(binding, name)) addAlias(binding);
    }
  }
  return [...sites];
}

function standsFor({ imported, value, steps, scope: { file } }: Binding, name: string): boolean {
  if (imported) return importedPath(imported, file)[1] === name;
  if (steps) return steps.at(-1) === name;
  if (!value || !file.source.text.startsWith(name, value[1] - name.length)) return false;
  return value[1] - value[0] === name.length || /[.:>]/.test(textOf(file, [value[1] - name.length - 1, value[1]])[0]);
}

function isDefaultExport(binding: Binding): boolean {
  return binding.name === 'default' || !!binding.scope.file.exports.get('')?.includes(binding);
}

/** Whether other files can use the name. */
function isShared(binding: Binding): boolean {
  const { scope, name } = binding;
  const isExported = scope.file.exports.get(name)?.includes(binding);
  const isPrivateImport = binding.imported && scope.file.rules.exportObject;
  const isMember = scope.kind === 'object' || scope.kind === 'class' || symbolOf(binding) !== undefined;
  return isExported || (!isPrivateImport && (scope.kind === 'file' || isMember));
}

/** The names that an importer gives to a module, or to its default export. */
function wholeModuleNames({ path, facts }: Importer, workspace: Workspace): Binding[] {
  const file = workspace.model(path) as FileModel;
  const spans = facts.map(({ span }) => span);
  return allBindings(file).filter(({ imported, value }) => {
    if (imported) return spans.includes(imported.span) && (importedPath(imported, file)[1] ?? 'default') === 'default';
    return value && spans.some(([start, end]) => value[0] <= start && end <= value[1]);
  });
}
