import { Document } from '../../context/document.ts';
import { changedUnits, changesSince, type FileChange } from '../../graph/changes.ts';
import { graphOf, type Link } from '../../graph/graph.ts';
import { type SliceOptions, sliceAround, testsReaching } from '../../graph/impact.ts';
import { reasonToSkipBytes } from '../../index/content-rules.ts';
import { languageIdOf } from '../../languages/detect.ts';
import { callKey } from '../../languages/references.ts';
import { languageById } from '../../languages/table.ts';
import { roleOf } from '../../search/file-roles.ts';
import { groupBy, inTurns } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import { blobAt } from '../../workspace/git.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import type { Call, OpenRepository } from '../call.ts';
import type { Draft } from '../operation.ts';
import { lineRange } from '../render.ts';
import { addEdgesAcross, edgeLists } from './edges.ts';
import { limitNote, MAX_CHANGED_SYMBOLS, noTestsNote, TESTS, testItems, untracedNote } from './impact-parts.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { graphFor } from './reach.ts';
import { siteItem, symbolAt, symbolData } from './symbols.ts';

const MAX_OLD_FILES = 100;

interface Removed {
  path: string;
  name: string;
  symbol: string;
}

/** What differs from a git revision, what that reaches, and the calls that it leaves dangling. */
export async function ofDiff(
  call: Call,
  opened: OpenRepository,
  since: string,
  options: SliceOptions,
  offset: number,
): Promise<Draft> {
  const { snapshot, repository } = opened;
  const graph = graphFor(call, snapshot);
  const { commit, files: all } = await changesSince(snapshot, repository.root, since);
  const files = all.filter(({ path }) => !isSecretFile(path));
  const removed = await removedSymbols(call, opened, commit, files);
  const unitsByFile = files.map((file) => ({ ...file, units: changedUnits(snapshot, file) }));
  const units = unitsByFile.flatMap((file) => file.units);
  const roots = units.slice(0, MAX_CHANGED_SYMBOLS);
  const slice = sliceAround(graph, roots, options);
  const edges = edgeLists(snapshot, slice, '', true);
  await addEdgesAcross(call, opened, roots, options, edges);

  const changed: Section = { title: 'Changed symbols', field: 'changed' };
  const gone: Section = { title: 'Removed symbols', field: 'removed' };
  const broken: Section = { title: 'Calls of removed names that now lead nowhere', field: 'unresolved' };
  const others: Section = { title: 'Other changed files', field: 'other_files' };
  const changedItems = units.map((unit): Item => {
    const [file, symbol] = [snapshot.fileOf(unit), symbolAt(snapshot, unit)];
    const text = ` ${lineRange(symbol)} ${symbol.qualifiedName}`;
    return { section: changed, group: file.path, text, data: symbolData(snapshot, unit), file };
  });
  const dangling = danglingCalls(opened, removed, new Set(units.map((unit) => snapshot.nameOf(unit))));
  const testFiles = files.flatMap(({ path }) => (roleOf(path) === 'test' && snapshot.fileAt(path)) || []);
  const reached = testsReaching(graph, [...roots, ...dangling.map(({ from }) => from)]);
  const tests = testItems(opened, [
    ...reached,
    ...testFiles
      .filter((file) => file.content.unitCount && !reached.some((unit) => snapshot.fileOf(unit) === file))
      .map(({ firstUnit }) => firstUnit),
  ]);
  return listingDraft({
    heading: [`Since ${commit.slice(0, 12)}: ${plural(files.length, 'changed file')}`],
    sections: [changed, gone, broken, ...edges.sections, TESTS, others],
    items: inTurns(
      changedItems,
      removed.map(
        ({ path, symbol }): Item => ({ section: gone, group: path, text: ` ${symbol}`, data: { path, symbol } }),
      ),
      dangling.map((link) => siteItem(snapshot, link, broken)),
      edges.callers,
      edges.callees,
      edges.unresolved,
      tests,
      unitsByFile.flatMap(({ path, units: { length } }): Item[] =>
        length ? [] : [{ section: others, text: path, data: path }],
      ),
    ),
    notes: [
      ...limitNote(slice.omitted),
      ...untracedNote(units.length - roots.length, 'changed symbol'),
      ...(files.length ? noTestsNote(tests) : []),
    ],
    offset,
    data: (fields, omitted) => ({ since: commit, ...fields, omitted }),
  });
}

async function removedSymbols(
  call: Call,
  { snapshot, repository }: OpenRepository,
  commit: string,
  files: FileChange[],
): Promise<Removed[]> {
  const removed = [];
  const { languages, max_file_bytes } = call.config.index;
  const languageOf = (path: string): string =>
    snapshot.fileAt(path)?.language ?? languageIdOf(path, undefined, languages);
  const shrunk = files.filter(({ path, lostLines }) => lostLines && languageById(languageOf(path)));
  if (shrunk.length > MAX_OLD_FILES)
    call.warnings.set(
      'diff_too_large',
      `Removed symbols were looked for in the first ${MAX_OLD_FILES} of ${shrunk.length} files.`,
    );
  for (const { path } of shrunk.slice(0, MAX_OLD_FILES)) {
    const bytes = await blobAt(repository.root, commit, path);
    if (!bytes || bytes.length > max_file_bytes || reasonToSkipBytes(path, bytes)) continue;
    const { symbols } = (await new Document(path, bytes, { pool: call.engine.pool, languages }).parse()).outline;
    const file = snapshot.fileAt(path);
    const kept = new Set(file && snapshot.outline(file).symbols.map(({ qualifiedName }) => qualifiedName));
    for (const { name, qualifiedName, isLocal } of symbols)
      if (!isLocal && !kept.has(qualifiedName)) removed.push({ path, name, symbol: qualifiedName });
  }
  return removed;
}

function danglingCalls({ snapshot }: OpenRepository, removed: Removed[], changed: Set<string>): Link[] {
  const graph = graphOf(snapshot);
  return [...groupBy(removed, ({ name }) => name)]
    .flatMap(([name, gone]) => {
      // A member that moved with its owner is still there for a receiver of unknown type.
      const isLost = gone.some(({ symbol }) => symbol === name || !changed.has(symbol));
      const deleted = gone.filter(({ path }) => !snapshot.fileAt(path));
      return snapshot
        .filesWith(callKey(name))
        .flatMap((file) => graph.callsNamed(file, name))
        .filter(({ status, origin }) =>
          origin?.module
            ? deleted.some(({ path }) => namesFile(origin.module, path))
            : isLost && status !== 'resolved' && status !== 'local',
        );
    })
    .sort((a, b) => snapshot.fileOf(a.from).id - snapshot.fileOf(b.from).id || a.line - b.line);
}

/** The import of a deleted file looks like that of a library, so only its spelling tells them apart. */
function namesFile(module: string, path: string): boolean {
  const stem = (name: string): string => name.replace(/\/(index|__init__|mod)$/, '').replace(/\.|::/g, '/');
  const written = module.replace(/^([./]+|[@~]\/|crate::)/, '');
  const tail = stem(written.replace(/\.[cm]?[jt]sx?$/, ''));
  const file = stem(path.replace(/\.\w+$/, ''));
  // A lone word, such as `path` or `json`, is a library unless the file stood at the root.
  return file === tail || ((written !== module || tail.includes('/')) && file.endsWith(`/${tail}`));
}
