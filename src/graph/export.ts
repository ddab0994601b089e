import type { Snapshot } from '../index/snapshot.ts';
import { languageById } from '../languages/table.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { type Graph, isEdge, type Link } from './graph.ts';

export interface ExportOptions {
  format: 'ndjson' | 'dot';
  filter?: PathFilter;
  minConfidence: number;
  uses: boolean;
}

/** The whole graph, a file's lines at a time. */
export function* exportLines(
  graph: Graph,
  { format, filter, minConfidence, uses }: ExportOptions,
): Generator<string[]> {
  const { snapshot } = graph;
  const node = (unit: number): string =>
    JSON.stringify([snapshot.fileOf(unit).path, snapshot.nameOf(unit)].filter(Boolean).join(':'));
  if (format === 'dot') yield ['digraph calls {'];
  for (const file of snapshot.files) {
    if (!languageById(file.language) || (filter && !filter(file.path))) continue;
    const links = graph.linksIn(file, { uses });
    if (format === 'ndjson') yield links.map((link) => JSON.stringify(siteRecord(snapshot, link, minConfidence)));
    else {
      const edges = links.filter((link) => isEdge(link, minConfidence));
      yield [...new Set(edges.map(({ from, to }) => `  ${node(from)} -> ${node(to)};`))];
    }
  }
  if (format === 'dot') yield ['}'];
}

function siteRecord(snapshot: Snapshot, link: Link, minConfidence: number): Record<string, unknown> {
  const { from, line, name, kind, status, confidence, reason } = link;
  const location = (unit: number): Record<string, unknown> => ({
    path: snapshot.fileOf(unit).path,
    line: snapshot.unit(unit).line,
    symbol: snapshot.nameOf(unit),
  });
  const isKept = isEdge(link, minConfidence);
  const candidates = isKept ? link.others : [link.to ?? [], link.others].flat();
  return {
    path: snapshot.fileOf(from).path,
    line,
    name,
    target: isKept ? location(link.to) : null,
    confidence: isKept ? confidence : 0,
    reason,
    status,
    kind,
    from: snapshot.nameOf(from) || null,
    candidates: candidates.length ? candidates.map(location) : undefined,
  };
}
