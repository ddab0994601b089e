import { definitionKey } from '../index/marks.ts';
import type { IndexedFile } from '../index/snapshot.ts';
import { SYMBOL_KINDS, TYPE_KINDS, unqualified } from '../languages/facts.ts';
import { aliasKey, callKey, subtypeKey } from '../languages/references.ts';
import type { Scope } from './model/model.ts';

// Past this many types, the search for them costs more than it saves.
const MAX_TYPES = 300;

/** A test that passes every file in which a type can derive from this one, however indirectly. No file is read. */
export function mayDeriveFrom({ file: home, binding }: Scope): (file: IndexedFile) => boolean {
  const { rules, workspace } = home;
  const { snapshot } = workspace;
  const anyFile = (): boolean => true;
  if (!rules.namesBases) return anyFile;
  const files = new Set([snapshot.fileAt(home.path)]);
  const searched = new Set<IndexedFile>();
  const names = new Set(binding && [binding.name]);
  for (const name of names) {
    if (names.size > MAX_TYPES || (rules.callsLocals && snapshot.count(aliasKey(name)))) return anyFile;
    // An anonymous class is written as a call, and a type can have parts that name no base.
    for (const file of snapshot.filesWith(rules.openTypes ? definitionKey(name) : callKey(name))) files.add(file);
    for (const file of snapshot.filesWith(subtypeKey(name))) {
      if (searched.has(file)) continue;
      searched.add(file);
      files.add(file);
      for (let unit = file.firstUnit; unit < file.firstUnit + file.content.symbolCount; unit++)
        if (TYPE_KINDS.has(SYMBOL_KINDS[snapshot.columns.kind[unit]])) names.add(unqualified(snapshot.nameOf(unit)));
    }
  }
  return (file) => files.has(file);
}
