import type * as z from 'zod';
import { changedUnits } from '../../graph/changes.ts';
import { type SliceOptions, sliceAround, testsReaching } from '../../graph/impact.ts';
import { filesAt } from '../../graph/lookup.ts';
import type { IndexedFile } from '../../index/snapshot.ts';
import { inTurns } from '../../support/collections.ts';
import { PithError } from '../../support/error.ts';
import { plural } from '../../support/text.ts';
import { fromRoot } from '../../workspace/jail.ts';
import type { Call, OpenRepository } from '../call.ts';
import type { Draft } from '../operation.ts';
import { ofDiff } from './diff-impact.ts';
import { addEdgesAcross, edgeLists } from './edges.ts';
import { limitNote, MAX_CHANGED_SYMBOLS, noTestsNote, TESTS, testItems, untracedNote } from './impact-parts.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { mentionsOf } from './mentions.ts';
import { graphFor } from './reach.ts';
import {
  candidateItem,
  candidatesDraft,
  definitionsNamed,
  noCallersNote,
  signatureItem,
  symbolAt,
  symbolData,
  symbolHeading,
} from './symbols.ts';
import type { impactInput } from './tools.ts';

type Input = z.output<typeof impactInput>;

const MAX_DEFINITIONS = 4;
const NOTHING = { edges: [], unresolved: [], tests: [] };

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
    : ofSymbol(call, opened, fromRoot(opened.repository.root, symbol_id as string), options, input.offset);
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
  const definitions = definitionsNamed(snapshot, name);
  // Docs often have a heading for each function, and nothing calls a heading.
  const inCode = definitions.filter((unit) => symbolAt(snapshot, unit).kind !== 'heading');
  const roots = inCode.length ? inCode : definitions;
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
    if (wantsCallers && edges.callers.length === 0) {
      const unresolved = slice.unresolved.filter(({ side }) => side === 'callers').length;
      notes.push(`${subject && `${subject}: `}${noCallersNote(opened, graph, root, unresolved)}`);
    }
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
