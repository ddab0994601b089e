import { posix } from 'node:path';
import type { IndexedFile } from '../index/snapshot.ts';
import { EXPORT_LIST_KEY, type ImportFact, importKey, WHOLE_IMPORT_KEY } from '../languages/references.ts';
import { appendTo } from '../support/collections.ts';
import { importCandidates } from './import-candidates.ts';
import { type Importer, importsOf, moduleOf } from './imports.ts';
import { folderOf } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import { importedPath } from './resolve/modules.ts';
import type { Shortlist } from './shortlist.ts';

interface Written {
  file: IndexedFile;
  fact: ImportFact;
}

/**
 * The importers of a file, where a specifier alone says which module is meant. Source is read only to learn whether a
 * name from another module comes from this file.
 */
export function importersOfModule(target: FileModel, shortlist: Shortlist): Importer[] {
  const { workspace, rules, path } = target;
  const { files, names } = reachOf(target);
  const found = new Map<IndexedFile, ImportFact[]>();
  // Those who take one name from one module all get the same thing.
  const alike = new Map<string, Written[]>();
  for (const file of files) {
    for (const fact of workspace.snapshot.imports(file)) {
      const module = moduleOf(workspace, file, fact);
      const [, member] = importedPath(fact, target);
      if (module === (rules.packages === 'folder' ? folderOf(path) : path)) appendTo(found, file, fact);
      else if (module !== undefined && member !== undefined && names.has(member))
        appendTo(alike, `${module}\n${member}\n${fact.name ?? fact.module}\n${module === file.path}`, { file, fact });
    }
  }
  const samples = [...alike.values()].map((group) => group.reduce((a, b) => (b.file.size < a.file.size ? b : a)));
  const sampled = [...new Set(samples.map(({ file }) => file))];
  const listed = new Set(shortlist(sampled, { list: 'importers', home: target, owners: [...names] }));
  for (const [index, group] of [...alike.values()].entries()) {
    const { file, fact } = samples[index];
    if (!listed.has(file)) continue;
    const isSample = ({ span, name }: ImportFact): boolean => span[0] === fact.span[0] && name === fact.name;
    if (importsOf(workspace.model(file.path) as FileModel, isSample).some(({ paths }) => paths.includes(path)))
      for (const each of group) appendTo(found, each.file, each.fact);
  }
  return [...found]
    .sort(([a], [b]) => a.id - b.id)
    .map(([file, facts]) => ({ path: file.path, facts: facts.sort((a, b) => a.line - b.line) }));
}

/** The files that may import a file or what others pass on from it, and all the names that those things go by. */
function reachOf(target: FileModel): { files: Set<IndexedFile>; names: Set<string> } {
  const { workspace, rules, path } = target;
  const { snapshot } = workspace;
  const candidatesOf = importCandidates(target);
  const files = new Set(candidatesOf(path));
  const names = namesHeldBy(target);
  const passers = new Set([path, ...(rules.packagesAround?.(path) ?? [])]);
  const takesAll = new Set(snapshot.filesWith(WHOLE_IMPORT_KEY));
  const listsExports = new Set(snapshot.filesWith(EXPORT_LIST_KEY));

  const notePassing = (file: IndexedFile): void => {
    const imports = snapshot.imports(file);
    for (const fact of imports) {
      const module = moduleOf(workspace, file, fact);
      if (module === undefined || !passers.has(module)) continue;
      const [, member] = importedPath(fact, target);
      const isWhole = fact.variant === 'all' || fact.variant === 'value';
      if (module !== path && !isWhole && !names.has(member ?? '')) continue;
      const renamings = renamingsOf(fact, imports);
      const mayPassOn = !rules.exportObject || isWhole || fact.isExport || listsExports.has(file);
      if (!mayPassOn && renamings.length === 0) continue;
      passers.add(file.path);
      for (const { name, alias = name } of [fact, ...renamings]) if (alias) names.add(alias);
    }
  };

  for (let known = 0; known < names.size + passers.size; ) {
    known = names.size + passers.size;
    for (const file of files) notePassing(file);
    const naming = new Set([...names].flatMap((name) => snapshot.filesWith(importKey(name))));
    if ([...naming].every((file) => files.has(file))) continue;
    for (const passer of passers) {
      for (const file of candidatesOf(passer, (each) => !files.has(each) && (naming.has(each) || takesAll.has(each)))) {
        files.add(file);
        notePassing(file);
      }
    }
  }
  files.delete(snapshot.fileAt(path) as IndexedFile);
  return { files, names };
}

function namesHeldBy({ rules, path, top, exports, bindings }: FileModel): Set<string> {
  if (rules.packages === 'folder') return new Set();
  const declared = [...(top.names ?? []), ...exports].filter(([, group]) =>
    group.some(({ imported }) => !imported?.module),
  );
  return new Set([
    posix.basename(path.replace(/(\/(__init__|index|init))?\.[^/]+$/, '')),
    ...declared.map(([name]) => name || 'default'),
    // What a whole module is set to can have any member.
    ...(exports.has('') ? bindings.map(({ name }) => name) : []),
  ]);
}

/** Each `export { a as b }` of what `fact` brings in. */
function renamingsOf(fact: ImportFact, imports: ImportFact[]): ImportFact[] {
  return imports.filter(({ isExport, module, name }) => isExport && !module && name === (fact.alias ?? fact.name));
}
