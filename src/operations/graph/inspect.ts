import type * as z from 'zod';
import { linesOf, sourceRow } from '../../context/rows.ts';
import { DEFAULT_CONFIDENCE } from '../../graph/graph.ts';
import { type SliceOptions, sliceAround } from '../../graph/impact.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { TYPE_KINDS } from '../../languages/facts.ts';
import { roleOf } from '../../search/file-roles.ts';
import { inTurns } from '../../support/collections.ts';
import { clip, plural } from '../../support/text.ts';
import { fromRoot } from '../../workspace/jail.ts';
import type { Call } from '../call.ts';
import type { Draft } from '../operation.ts';
import { addEdgesAcross, edgeLists } from './edges.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { childItems, packetOf } from './packet.ts';
import { graphFor } from './reach.ts';
import {
  candidateItem,
  candidatesDraft,
  definitionsNamed,
  MAX_LINE_LENGTH,
  noCallersNote,
  symbolAt,
  symbolData,
  symbolHeading,
} from './symbols.ts';
import type { contextInput, inspectInput } from './tools.ts';

// The body gets this many characters for each token of the budget before its neighbours get any: about half.
const BODY_CHARACTERS_PER_TOKEN = 1.8;
const MAX_NAMESAKES = 5;

export async function inspect(
  { query: written, view: given, repo_id }: z.output<typeof inspectInput>,
  call: Call,
): Promise<Draft> {
  const opened = await call.open(repo_id);
  const { snapshot } = opened;
  const query = fromRoot(opened.repository.root, written);
  const view = given ?? call.config.server.default_view;
  const units = definitionsNamed(snapshot, query);
  const unit = soleDefinition(snapshot, units);
  if (unit === undefined) return candidatesDraft(opened, query, units, { symbol: null, packet: null });
  noteAsked(call, snapshot, unit);
  const symbol = symbolAt(snapshot, unit);
  const graph = graphFor(call, snapshot);
  const namesakes: Section = { title: 'Also so named', field: 'candidates' };
  const others = units.filter((other) => other !== unit).slice(0, MAX_NAMESAKES);
  const body = bodyOf(snapshot, unit, 0, call.budget);
  const members: Section = { title: 'Members', field: 'members' };
  const memberItems = body.rest.length && TYPE_KINDS.has(symbol.kind) ? childItems(snapshot, unit, members) : [];
  const packet =
    view === 'full' ? packetOf(graph, unit) : { sections: [], near: [], far: [], unresolved: 0, hasCallers: true };
  const first = memberItems.length ? body.first.slice(0, body.first.length >> 2) : body.first;
  const content = [
    ...first,
    ...inTurns(memberItems, packet.near),
    ...(memberItems.length ? [] : body.rest),
    ...packet.far,
  ];
  const unshown = memberItems.length ? body.first.length + body.rest.length - first.length : 0;
  const section = body.section;
  return listingDraft({
    heading: [symbolHeading(snapshot, unit), ...(view === 'minimal' ? [symbol.signature] : [])],
    sections: [section, members, ...packet.sections, namesakes],
    items: [
      ...(view === 'minimal' ? [] : content),
      ...others.map((other) => candidateItem(snapshot, other, namesakes)),
    ],
    notes: [
      ...(unshown && view !== 'minimal' ? [section.more?.(unshown, first.length) ?? ''] : []),
      ...(packet.hasCallers ? [] : [noCallersNote(opened, graph, unit, packet.unresolved)]),
    ],
    files: [snapshot.fileOf(unit)],
    data: ({ candidates, body: lines, ...lists }, omitted) => {
      const text = view === 'minimal' ? {} : { body: lines.join('\n'), body_line: body.firstLine };
      const left = unshown ? { ...omitted, body: (omitted.body ?? 0) + unshown } : omitted;
      return view === 'full'
        ? { symbol: symbolData(snapshot, unit), candidates, packet: { ...text, ...lists, omitted: left } }
        : { symbol: { ...symbolData(snapshot, unit), ...text, ...lists, omitted: left }, candidates, packet: null };
    },
  });
}

export async function symbolContext(input: z.output<typeof contextInput>, call: Call): Promise<Draft> {
  const opened = await call.open(input.repo_id);
  const { snapshot } = opened;
  const name = fromRoot(opened.repository.root, input.symbol_id);
  const units = definitionsNamed(snapshot, name);
  const unit = soleDefinition(snapshot, units);
  if (unit === undefined) return candidatesDraft(opened, name, units, { symbol: null, edges: [] });
  noteAsked(call, snapshot, unit);
  const { depth, body_offset_line: skipped, include_body } = input;
  const maxNodes = call.config.server.max_graph_nodes;
  const options: SliceOptions = {
    direction: 'both',
    depth,
    minConfidence: DEFAULT_CONFIDENCE,
    keepAmbiguous: false,
    maxNodes,
  };
  const graph = graphFor(call, snapshot);
  const slice = sliceAround(graph, [unit], options);
  const edges = edgeLists(snapshot, slice);
  await addEdgesAcross(call, opened, [unit], options, edges);
  const body = bodyOf(snapshot, unit, include_body ? skipped : Infinity, call.budget);
  const unresolved = slice.unresolved.filter(({ side }) => side === 'callers').length;
  return listingDraft({
    heading: [
      symbolHeading(snapshot, unit),
      ...(body.first.length && !skipped ? [] : [symbolAt(snapshot, unit).signature]),
    ],
    sections: [body.section, ...edges.sections],
    items: [...body.first, ...inTurns(edges.callers, edges.callees, edges.unresolved), ...body.rest],
    notes: [
      ...(depth > 0 && edges.callers.length === 0 ? [noCallersNote(opened, graph, unit, unresolved)] : []),
      ...(slice.omitted ? [`${plural(slice.omitted, 'more symbol')} left out at server.max_graph_nodes.`] : []),
    ],
    files: [snapshot.fileOf(unit)],
    data: ({ body: lines, ...lists }, omitted) => {
      const window = {
        body: lines.join('\n'),
        body_line: body.firstLine,
        next_body_offset_line: omitted.body ? skipped + lines.length : null,
      };
      return { symbol: { ...symbolData(snapshot, unit), ...(include_body ? window : {}) }, ...lists, omitted };
    },
  });
}

function noteAsked(call: Call, snapshot: Snapshot, unit: number): void {
  const { line, endLine } = snapshot.unit(unit);
  call.use = { asked: { id: snapshot.fileOf(unit).hash, lines: [line, endLine] } };
}

/** The only definition, or the only one outside tests and examples. */
function soleDefinition(snapshot: Snapshot, units: number[]): number | undefined {
  const inSource = units.filter((unit) => roleOf(snapshot.fileOf(unit).path) === 'source');
  return units.length === 1 || inSource.length === 1 ? units[0] : undefined;
}

/** A symbol's lines, split where its neighbours get their turn. */
function bodyOf(
  snapshot: Snapshot,
  unit: number,
  skipped: number,
  budget: number,
): { section: Section; first: Item[]; rest: Item[]; firstLine: number } {
  const source = snapshot.source(snapshot.fileOf(unit));
  const [start, end] = linesOf(source, symbolAt(snapshot, unit).span);
  const section: Section = {
    title: '',
    field: 'body',
    more: (hidden, shown) => `… ${plural(hidden, 'more line')}: get_symbol_context body_offset_line=${skipped + shown}`,
  };
  const [first, rest]: Item[][] = [[], []];
  let room = budget * BODY_CHARACTERS_PER_TOKEN;
  for (let line = start + skipped; line <= end; line++) {
    const row = sourceRow(source, line);
    const text = clip(row.text, MAX_LINE_LENGTH);
    room -= row.label.length + text.length;
    (room > 0 || first.length === 0 ? first : rest).push({ section, text: row.label + text, data: text });
  }
  return { section, first, rest, firstLine: start + skipped };
}
