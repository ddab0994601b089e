import type * as z from 'zod';
import { Document } from '../../context/document.ts';
import { changedUnits, changesSince, type FileChange } from '../../graph/changes.ts';
import { graphOf, type Link } from '../../graph/graph.ts';
import { MAX_TEST_DEPTH, type SliceOptions, sliceAround, testsReaching } from '../../graph/impact.ts';
import { filesAt } from '../../graph/lookup.ts';
import { reasonToSkipBytes } from '../../index/content-rules.ts';
import type { IndexedFile } from '../../index/snapshot.ts';
import { languageIdOf } from '../../languages/detect.ts';
import { callKey } from '../../languages/references.ts';
import { languageById } from '../../languages/table.ts';
import { roleOf } from '../../search/file-roles.ts';
import { groupBy, inTurns } from '../../support/collections.ts';
import { PithError } from '../../support/error.ts';
import { plural } from '../../support/text.ts';
import { runGit } from '../../workspace/git.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import type { Call, OpenRepository } from '../call.ts';
import type { Draft } from '../operation.ts';
import { lineRange } from '../render.ts';
import { addEdgesAcross, edgeLists } from './edges.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { mentionsOf } from './mentions.ts';
import { graphFor } from './reach.ts';
import {
  candidateItem,
  candidatesDraft,
  definitionsNamed,
  noCallersNote,
  signatureItem,
  siteItem,
  symbolAt,
  symbolData,
  symbolHeading,
} from './symbols.ts';
import type { impactInput } from './tools.ts';

type Input = z.output<typeof impactInput>;

const MAX_DEFINITIONS = 4;
const MAX_CHANGED_SYMBOLS = 200;
const MAX_OLD_FILES = 100;
const TESTS_NAMED = 3;
const NOTHING = { edges: [], unresolved: [], tests: [] };
const TESTS: Section = { title: 'Tests', field: 'tests' };

export async function impact(input: Input, call: Call): Promise<Draft> {
  const { symbol_id, since, max_nodes = Infinity } = input;
  if ((symbol_id === undefined) === (since === undefined))
    throw new PithError('invalid_argument', 'Give either symbol_id or since.');
  const opened = await call.open(input.repo_id);
  const options: SliceOptions = {
    direction: input.direction ?? (since ? 'callers' : 'both'),
    depth: input.depth,
    minConfidence: input.min_confidence,
    keepAmbiguous: !input.filter_ambiguous,
    maxNodes: Math.min(max_nodes, call.config.server.max_graph_nodes),
  };
  return since
    ? ofDiff(call, opened, since, options, input.offset)
    : ofSymbol(call, opened, symbol_id as string, options, input.offset);
}

async function ofSymbol(
  call: Call,
  opened: OpenRepository,
  name: string,
  options: SliceOptions,
  offset: number,
): Promise<Draft> {
  const { snapshot } = opened;
  const graph = graphFor(call, snapshot);
  const roots = definitionsNamed(snapshot, name);
  const files = roots.length ? [] : filesAt(snapshot, name.trim());
  if (files.length === 1) return ofFile(call, opened, files[0], options, offset);
  if (roots.length === 0 || roots.length > MAX_DEFINITIONS) return candidatesDraft(opened, name, roots, NOTHING);
  const isAlone = roots.length === 1;
  const candidates: Section = { title: 'Definitions', field: 'candidates' };
  const sections = [candidates];
  const lists: Item[][] = [];
  const notes: string[] = [];
  for (const root of roots) {
    const slice = sliceAround(graph, [root], options);
    const subject = isAlone ? '' : `${snapshot.fileOf(root).path}:${symbolAt(snapshot, root).line}`;
    const edges = edgeLists(snapshot, slice, subject);
    await addEdgesAcross(call, opened, [root], options, edges);
    const derived: Section = { title: `Implementations${subject && ` of ${subject}`}`, field: 'implementations' };
    const wantsCallers = options.direction !== 'callees' && options.depth > 0;
    const implementations = wantsCallers ? graph.implementations(root) : [];
    const named: Section = { title: `Untraced lines with the name${subject && ` of ${subject}`}`, field: 'mentions' };
    const traced = [...slice.edges, ...slice.unresolved].filter(({ side }) => side === 'callers');
    const mentions = wantsCallers ? mentionsOf(snapshot, root, traced, named) : { items: [], notes: [] };
    sections.push(...edges.sections, named, derived);
    lists.push(
      edges.callers,
      edges.callees,
      edges.unresolved,
      mentions.items,
      implementations.map((unit) => signatureItem(snapshot, unit, derived)),
    );
    if (wantsCallers && edges.callers.length === 0)
      notes.push(noCallersNote(opened, root, slice.unresolved.filter(({ side }) => side === 'callers').length));
    notes.push(...limitNote(slice.omitted), ...mentions.notes);
  }
  const wantsTests = options.direction !== 'callees' && options.depth > 0;
  const tests = wantsTests ? testItems(opened, testsReaching(graph, roots)) : [];
  if (wantsTests) notes.push(...noTestsNote(tests));
  return listingDraft({
    heading: isAlone ? [symbolHeading(snapshot, roots[0])] : [],
    sections: [...sections, TESTS],
    items: [
      ...(isAlone ? [] : roots.map((unit) => candidateItem(snapshot, unit, candidates))),
      ...inTurns(...lists, tests),
    ],
    notes,
    offset,
    files: roots.map((unit) => snapshot.fileOf(unit)),
    data: (fields, omitted) => ({ symbol: isAlone ? symbolData(snapshot, roots[0]) : null, ...fields, omitted }),
  });
}

/** As if all of the file had changed. Its calls to itself are left out. */
async function ofFile(
  call: Call,
  opened: OpenRepository,
  file: IndexedFile,
  options: SliceOptions,
  offset: number,
): Promise<Draft> {
  const { snapshot } = opened;
  const graph = graphFor(call, snapshot);
  const units = changedUnits(snapshot, { path: file.path, ranges: [[1, Infinity]], lostLines: false });
  const roots = units.slice(0, MAX_CHANGED_SYMBOLS);
  const slice = sliceAround(graph, roots, options);
  const crossing = slice.edges.filter(({ from, to }) => snapshot.fileOf(from) !== file || snapshot.fileOf(to) !== file);
  const edges = edgeLists(snapshot, { ...slice, edges: crossing, unresolved: [] }, '', true);
  await addEdgesAcross(call, opened, roots, options, edges);
  const wantsTests = options.direction !== 'callees';
  const tests = wantsTests ? testItems(opened, testsReaching(graph, roots)) : [];
  return listingDraft({
    heading: [`${file.path}: ${plural(units.length, 'symbol')}. get_module_dependents lists what imports it.`],
    sections: [...edges.sections, TESTS],
    items: inTurns(edges.callers, edges.callees, tests),
    notes: [
      ...limitNote(slice.omitted),
      ...untracedNote(units.length - roots.length, 'symbol'),
      ...(wantsTests ? noTestsNote(tests) : []),
    ],
    offset,
    files: [file],
    data: (fields, omitted) => ({ path: file.path, symbol: null, ...fields, omitted }),
  });
}

async function ofDiff(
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
  const dangling = danglingCalls(opened, new Set(removed.map(({ name }) => name)));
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
): Promise<{ path: string; name: string; symbol: string }[]> {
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
    const bytes = await runGit(repository.root, ['cat-file', 'blob', `${commit}:./${path}`]);
    if (!bytes || bytes.length > max_file_bytes || reasonToSkipBytes(path, bytes)) continue;
    const { symbols } = (await new Document(path, bytes, { pool: call.engine.pool, languages }).parse()).outline;
    const file = snapshot.fileAt(path);
    const kept = new Set(file && snapshot.outline(file).symbols.map(({ qualifiedName }) => qualifiedName));
    for (const { name, qualifiedName, isLocal } of symbols)
      if (!isLocal && !kept.has(qualifiedName)) removed.push({ path, name, symbol: qualifiedName });
  }
  return removed;
}

function danglingCalls({ snapshot }: OpenRepository, names: Set<string>): Link[] {
  const files = new Set([...names].flatMap((name) => snapshot.filesWith(callKey(name))));
  return [...files]
    .flatMap((file) => graphOf(snapshot).linksIn(file, { uses: false }))
    .filter(
      ({ name, status, origin }) => names.has(name) && status !== 'resolved' && status !== 'local' && !origin?.module,
    );
}

function testItems({ snapshot }: OpenRepository, units: number[]): Item[] {
  return [...groupBy(units, (unit) => snapshot.fileOf(unit))].map(([file, own]) => {
    const symbols = [...new Set(own.map((unit) => snapshot.nameOf(unit)))].filter(Boolean);
    const rest = symbols.length > TESTS_NAMED ? [`+${symbols.length - TESTS_NAMED}`] : [];
    const text = [file.path, ...symbols.slice(0, TESTS_NAMED), ...rest].join(' ');
    return {
      section: TESTS,
      text,
      data: { path: file.path, symbols: symbols.slice(0, 4 * TESTS_NAMED), total: symbols.length },
      file,
    };
  });
}

function noTestsNote(tests: Item[]): string[] {
  return tests.length ? [] : [`No tests found within ${MAX_TEST_DEPTH} calls; some may reach it another way.`];
}

function untracedNote(count: number, noun: string): string[] {
  return count ? [`Not traced: the last ${plural(count, noun)}.`] : [];
}

function limitNote(omitted: number): string[] {
  return omitted ? [`${plural(omitted, 'more symbol')} left out at max_nodes (server.max_graph_nodes).`] : [];
}
