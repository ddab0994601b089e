import type { IndexedFile } from '../index/snapshot.ts';
import type { ImportFact } from '../languages/references.ts';
import { memoized } from '../support/collections.ts';
import { rulesFor } from './languages/index.ts';
import type { FileModel } from './model/model.ts';
import { followed } from './resolve/bindings.ts';
import { importedPath, moduleValue, typeSpelledBy } from './resolve/modules.ts';
import type { Value } from './resolve/values.ts';
import type { Workspace } from './resolve/workspace.ts';

export interface ResolvedImport {
  fact: ImportFact;
  /** The files that it reads from: the module, and where a name comes from if the module only passes it on. */
  paths: string[];
  /** The folder or namespace, where it names a whole package. */
  package?: string;
}

export interface Importer {
  path: string;
  facts: ImportFact[];
}

/** The file or package that an import reads from, as far as its specifier tells. No source is read. */
export function moduleOf({ files }: Workspace, importer: IndexedFile, fact: ImportFact): string | undefined {
  if (!fact.module) return undefined;
  const [specifier, member] = importedPath(fact, { rules: rulesFor(importer.language) });
  const location = files.moduleAt(importer, member === undefined ? fact.module : specifier);
  return location && ('file' in location ? location.file : location.package);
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
