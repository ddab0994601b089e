import { type Graph, graphOf, isEdge, type Link } from '../../graph/graph.ts';
import { sourceFirst } from '../../graph/impact.ts';
import { allBindings, isCall } from '../../graph/model/model.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { groupBy, inTurns } from '../../support/collections.ts';
import { clip } from '../../support/text.ts';
import type { Item, Section } from './listing.ts';
import { signatureItem, siteItem, symbolAt } from './symbols.ts';

const MAX_SIBLINGS = 8;

export function childItems(snapshot: Snapshot, parent: number, section: Section): Item[] {
  const file = snapshot.fileOf(parent);
  return snapshot.outline(file).symbols.flatMap((symbol, index) => {
    if (symbol.parent !== parent - file.firstUnit) return [];
    const item = signatureItem(snapshot, file.firstUnit + index, section);
    return [{ ...item, group: undefined, text: ` ${symbol.line} ${clip(symbol.signature, 160)}` }];
  });
}

/** What is needed to edit a symbol, beyond its body. `near` matters more than `far`. */
export function packetOf(
  graph: Graph,
  unit: number,
): { sections: Section[]; near: Item[]; far: Item[]; unresolved: number; hasCallers: boolean } {
  const { snapshot } = graph;
  const file = snapshot.fileOf(unit);
  const symbol = symbolAt(snapshot, unit);
  const [callers, unresolved, callees, open, types, bases, derived, imports, siblings] = [
    ['Callers', 'callers'],
    ['Unresolved calls of that name', 'unresolved'],
    ['Callees', 'callees'],
    ['Possible callees', 'possible_callees'],
    ['Types', 'types'],
    ['Overrides', 'overrides'],
    ['Implementations', 'implementations'],
    ['Imports', 'imports'],
    ['Siblings', 'siblings'],
  ].map(([title, field]): Section => ({ title, field }));
  const incoming = sourceFirst(graph, graph.linksTo(unit));
  const byCaller = [
    ...groupBy(
      incoming.filter((link) => isEdge(link)),
      ({ from }) => from,
    ).values(),
  ];
  const doubtful = incoming.filter((link) => !isEdge(link));
  const isInside = (other: number): boolean =>
    snapshot.fileOf(other) === file && other >= unit && symbolAt(snapshot, other).span[1] <= symbol.span[1];
  const outgoing = graph.linksFrom(unit);
  const signatures = (units: number[], section: Section): Item[] =>
    [...new Set(units)].filter((other) => !isInside(other)).map((other) => signatureItem(snapshot, other, section));
  const targets = (wanted: (link: Link) => boolean): number[] => outgoing.filter(wanted).flatMap(({ to }) => to ?? []);
  const called = targets((link) => isEdge(link) && link.kind !== 'type');
  const site = (section: Section) => (link: Link) => siteItem(snapshot, link, section);
  const parentItems = symbol.parent < 0 ? [] : childItems(snapshot, file.firstUnit + symbol.parent, siblings);
  const distance = ({ data }: Item): number => Math.abs((data as { line: number }).line - symbol.line);
  const nearby = parentItems
    .filter(distance)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_SIBLINGS);
  return {
    sections: [callers, unresolved, callees, open, types, bases, derived, imports, siblings],
    near: inTurns(
      signatures(called, callees),
      // Every caller's first line comes before any caller's second.
      inTurns(...byCaller).map(site(callers)),
      signatures(graph.overridden(unit), bases),
    ),
    far: inTurns(
      doubtful.map(site(unresolved)),
      signatures(
        targets((link) => !isEdge(link) && isCall(link)),
        open,
      ),
      signatures(graph.implementations(unit), derived),
      signatures(
        targets((link) => link.kind === 'type' && !called.includes(link.to as number)),
        types,
      ),
      importItems(snapshot, unit, imports),
      nearby,
    ),
    unresolved: doubtful.length,
    hasCallers: byCaller.length > 0,
  };
}

/** The imports whose names the symbol's text holds. */
function importItems(snapshot: Snapshot, unit: number, section: Section): Item[] {
  const file = snapshot.fileOf(unit);
  const model = graphOf(snapshot).model(file);
  const { span } = symbolAt(snapshot, unit);
  const words = new Set(model.source.text.slice(...span).match(/[\p{L}\p{N}_$]+/gu));
  const used = allBindings(model).flatMap(({ name, imported, value, start }) => {
    const required = value && model.imports.find((fact) => value[0] <= fact.span[0] && fact.span[1] <= value[1]);
    const fact = imported ?? required;
    return fact && words.has(name) && (start < span[0] || start > span[1]) ? [{ name, fact }] : [];
  });
  return [...groupBy(used, ({ fact }) => fact.module)].map(([module, own]) => {
    const names = own.map(({ name }) => name);
    const listed = names.length === 1 && module.endsWith(names[0]) ? '' : `: ${names.join(', ')}`;
    return {
      section,
      text: ` ${own[0].fact.line} ${module}${listed}`,
      data: { module, line: own[0].fact.line, names },
    };
  });
}
