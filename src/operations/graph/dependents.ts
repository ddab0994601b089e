import { posix } from 'node:path';
import type * as z from 'zod';
import type { Graph } from '../../graph/graph.ts';
import { importersOf } from '../../graph/importers.ts';
import { type Importer, importsOf } from '../../graph/imports.ts';
import { rulesFor } from '../../graph/languages/index.ts';
import { folderOf } from '../../graph/languages/paths.ts';
import { filesAt } from '../../graph/lookup.ts';
import type { IndexedFile } from '../../index/snapshot.ts';
import type { SymbolFact } from '../../languages/facts.ts';
import { type ImportFact, importKey } from '../../languages/references.ts';
import { languageById, OTHER_CODE } from '../../languages/table.ts';
import { termsIn } from '../../search/ranking/paths.ts';
import { groupBy, inTurns } from '../../support/collections.ts';
import { PithError } from '../../support/error.ts';
import { clip } from '../../support/text.ts';
import { fromRoot } from '../../workspace/jail.ts';
import type { Call } from '../call.ts';
import type { Draft } from '../operation.ts';
import { locationData } from '../render.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { graphFor, isPartial } from './reach.ts';
import type { dependentsInput } from './tools.ts';

const MAX_FILES = 200;

const IMPORTED_BY: Section = { title: 'Imported by', field: 'imported_by' };
const USED_BY: Section = { title: 'Used with no import of its own by', field: 'used_by' };
const IMPORTS: Section = { title: 'Imports', field: 'imports' };
const SYMBOLS: Section = { title: 'Symbols', field: 'symbols' };

export async function dependents(
  { path, module, offset, repo_id }: z.output<typeof dependentsInput>,
  call: Call,
): Promise<Draft> {
  const given = path ?? module;
  if (given === undefined || (path && module)) throw new PithError('invalid_argument', 'Give either path or module.');
  const { snapshot, repository } = await call.open(repo_id);
  const written = fromRoot(repository.root, given);
  const graph = graphFor(call, snapshot);
  const files = filesNamed(graph, written);
  if (files.length > MAX_FILES)
    throw new PithError(
      'too_broad',
      `${clip(written, 100)} has ${files.length} files; the limit is ${MAX_FILES}. Name a part of it.`,
    );
  const own = new Set(files.map((file) => file.path));
  const importers = files.length
    ? files.flatMap((file) => importersOf(graph.model(file), graph.shortlist))
    : importersOfOutside(graph, written);
  if (files.length + importers.length === 0)
    throw new PithError(
      'not_found',
      `No indexed source file, folder or imported module is named "${clip(written, 100)}".`,
    );
  const byPath = groupBy(
    importers.filter((importer) => !own.has(importer.path)),
    (importer) => importer.path,
  );
  const importedBy = [...byPath].map(([path, found]): Item => {
    const facts = found.flatMap((importer) => importer.facts);
    const { line, module } = facts[0];
    const text = `${path}:${line}${details(facts)}`;
    return {
      section: IMPORTED_BY,
      text,
      data: { path, line, module, ...detailData(facts) },
      file: graph.snapshot.fileAt(path),
    };
  });
  const usedBy = usersOf(graph, files, ({ path }) => !own.has(path) && !byPath.has(path));
  return listingDraft({
    heading: [
      files.length === 1
        ? files[0].path
        : `${clip(written, 100)} (${files.length ? `${files.length} files` : 'outside the repository'})`,
    ],
    sections: [IMPORTED_BY, USED_BY, IMPORTS, SYMBOLS],
    items: inTurns(
      importedBy,
      usedBy.map((user): Item => ({ section: USED_BY, text: user, data: { path: user } })),
      importItems(graph, files, own),
      files.flatMap((file) => symbolItems(graph, file, files.length > 1)),
    ),
    notes: importersNotes(graph, files, importedBy.length),
    offset,
    files: files.slice(0, 1),
    data: (fields, omitted) => ({ path: files.length === 1 ? files[0].path : null, ...fields, omitted }),
  });
}

function importersNotes(graph: Graph, files: IndexedFile[], found: number): string[] {
  const unparsed = files.find(({ language }) => language === OTHER_CODE);
  if (unparsed) {
    const kind = posix.extname(unparsed.path) || posix.basename(unparsed.path);
    return [
      `No grammar for ${kind} files, so imports written in them are not read: search_source mode=exact finds those.`,
    ];
  }
  if (found) return [];
  return isPartial(graph, 'importers')
    ? ['None of the files that were read imports it; the unread ones may.']
    : ['No file imports it. An import whose name is computed cannot be followed.'];
}

/** A file, a folder, or the module that an import of this name leads to. */
function filesNamed({ snapshot, workspace }: Graph, written: string): IndexedFile[] {
  const exact = filesAt(snapshot, written);
  if (exact.length) return exact;
  const sources = snapshot.files.filter(({ language }) => languageById(language));
  if (written === '.' || written === './') return sources;
  const folder = `${written.replace(/^\.\/|\/$/g, '')}/`;
  const inFolder = sources.filter(({ path }) => path.startsWith(folder));
  if (written.includes('/') && inFolder.length) return inFolder;
  for (const language of new Set(sources.map((file) => file.language))) {
    const { findModule, packages } = rulesFor(language);
    const location = findModule(workspace.files, '', written) ?? findModule(workspace.files, '', `./${written}`);
    const file = location && 'file' in location ? snapshot.fileAt(location.file) : undefined;
    if (file) return [file];
    const inPackage = location && 'package' in location && packages === 'folder';
    if (inPackage) return sources.filter(({ path }) => folderOf(path) === location.package);
  }
  const tail = `/${written.replaceAll('.', '/')}`;
  const named = sources.filter(({ path }) =>
    [path.replace(/\.\w+$/, ''), folderOf(path)].some((stem) => `/${stem}`.endsWith(tail)),
  );
  return inFolder.length ? inFolder : named;
}

function importersOfOutside({ snapshot }: Graph, module: string): Importer[] {
  // An import is indexed by its last part, so one of `pkg/sub` is found by the rarest word of `pkg`.
  const [naming = []] = termsIn(module)
    .map((term) => snapshot.filesWith(term))
    .sort((a, b) => a.length - b.length);
  const candidates = [...new Set([...snapshot.filesWith(importKey(module)), ...naming])].sort((a, b) => a.id - b.id);
  return candidates.flatMap((file) => {
    const prefix = module + (file.language === 'python' ? '.' : '/');
    const facts = snapshot.imports(file).filter((fact) => fact.module === module || fact.module.startsWith(prefix));
    return facts.length ? [{ path: file.path, facts }] : [];
  });
}

/** Files of one package use each other without imports. */
function usersOf(graph: Graph, files: IndexedFile[], among: (file: IndexedFile) => boolean): string[] {
  const { snapshot } = graph;
  const units = files
    .filter(({ language }) => rulesFor(language).packages !== 'none')
    .flatMap((file) =>
      snapshot.outline(file).symbols.flatMap((symbol, index) => (isTopLevel(symbol) ? [file.firstUnit + index] : [])),
    );
  return graph.usersOf(units, among).map(({ path }) => path);
}

function importItems(graph: Graph, files: IndexedFile[], own: Set<string>): Item[] {
  const all = files.flatMap((file) => importsOf(graph.model(file))).filter(({ paths }) => !own.has(paths[0]));
  return [...groupBy(all, ({ fact }) => fact.module)].map(([module, group]) => {
    const facts = group.map(({ fact }) => fact);
    const [path] = group.flatMap(({ paths }) => paths);
    const text = ` ${facts[0].line} ${module}${path ? ` → ${path}` : ''}${details(facts)}`;
    return { section: IMPORTS, text, data: { module, line: facts[0].line, path: path ?? null, ...detailData(facts) } };
  });
}

function symbolItems({ snapshot }: Graph, file: IndexedFile, namesFile: boolean): Item[] {
  const symbols = snapshot.outline(file).symbols.filter(isTopLevel);
  return symbols.map((symbol) => ({
    section: SYMBOLS,
    group: namesFile ? file.path : undefined,
    text: ` ${symbol.line} ${symbol.kind} ${symbol.qualifiedName}`,
    data: { ...locationData(file.path, symbol, symbol), kind: symbol.kind },
  }));
}

/** A Go method stands at the top level of its file, but belongs to its type. */
function isTopLevel({ parent, kind }: SymbolFact): boolean {
  return parent < 0 && kind !== 'method';
}

function detailData(facts: ImportFact[]): { names: string[]; dynamic: boolean } {
  return {
    names: [...new Set(facts.flatMap(({ name }) => name ?? []))],
    dynamic: facts.some(({ variant }) => variant === 'dynamic'),
  };
}

function details(facts: ImportFact[]): string {
  const { names, dynamic } = detailData(facts);
  return `${names.length ? ` (${clip(names.join(', '), 120)})` : ''}${dynamic ? ' [dynamic]' : ''}`;
}
