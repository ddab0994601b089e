import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { ownSpans } from '../index/units.ts';
import { LineSelector } from '../search/line-selector.ts';
import { parseQuery } from '../search/query.ts';
import { type RankedUnit, type RankOptions, rank } from '../search/rank.ts';
import type { CountTokens } from '../tokens/count.ts';
import type { Candidate } from './plan.ts';
import { type LineRange, sourceBlock } from './prompt.ts';

export interface Discovered extends Candidate, LineRange {
  path: string;
  symbol: string | null;
}

// A longer unit is cut to this many lines around its best one.
const MAX_LINES = 100;

/** The ranker's best units for a request, each priced as it would stand in a prompt. */
export function discoverContext(
  snapshot: Snapshot,
  request: string,
  options: RankOptions,
  countTokens: CountTokens,
): Discovered[] {
  const query = parseQuery(request);
  const selector = new LineSelector(query, snapshot);
  const { hits } = rank(snapshot, query, options);
  const byUnit = new Map<number, Discovered>();
  for (const hit of hits) {
    const { path } = hit.file;
    const { line, end_line } = rangeOf(snapshot, hit, selector);
    const overlaps = (other: Discovered): boolean =>
      other.path === path && other.line <= end_line && line <= other.end_line;
    if ([...byUnit.values()].some(overlaps)) continue;
    byUnit.set(hit.unit, {
      id: `${path}:${line}-${end_line}`,
      path,
      line,
      end_line,
      symbol: snapshot.unit(hit.unit).symbol?.qualifiedName ?? null,
      // Scores fall off slowly. Squared, several weak hits do not outweigh a strong one.
      relevance: Math.max(0.01, Number(((hit.score / hits[0].score) ** 2).toFixed(2))),
      tokens: countTokens(sourceBlock(path, snapshot.source(hit.file), { line, end_line })),
    });
  }
  return [...byUnit].map(([unit, candidate]) => {
    const owner = byUnit.get(parentOf(snapshot, snapshot.fileOf(unit), unit));
    return { ...candidate, depends_on: owner && owner.line < candidate.line ? [owner.id] : [] };
  });
}

function parentOf(snapshot: Snapshot, file: IndexedFile, unit: number): number {
  const parent = snapshot.unit(unit).symbol?.parent ?? -1;
  return parent < 0 ? -1 : file.firstUnit + parent;
}

/** A short unit whole. Of a long one, such as a class, the stretch of its own text that best answers the request. */
function rangeOf(snapshot: Snapshot, { unit, file }: RankedUnit, selector: LineSelector): LineRange {
  const source = snapshot.source(file);
  const { line, endLine, symbol } = snapshot.unit(unit);
  const first = symbol ? source.lineAt(symbol.span[0]) : line;
  const spans = ownSpans(snapshot.outline(file), unit - file.firstUnit, source);
  const isContainer = spans.length > 1 && symbol?.kind !== 'function' && symbol?.kind !== 'method';
  const best = selector.select(source, spans, 1)[0]?.line ?? line;
  const span = spans.find(([, end]) => end > source.offsetOf(best));
  let [start, end] = [first, endLine];
  if (span && (isContainer || endLine - first >= MAX_LINES)) {
    // The lines at a span's edges are shared with the members beside it.
    const text = source.text.slice(...span);
    start = source.lineAt(span[1] - text.trimStart().length);
    end = source.lineAt(span[0] + text.trimEnd().length - 1);
  }
  if (end < start) return { line, end_line: line };
  start = Math.max(start, Math.min(best - MAX_LINES / 2, end - MAX_LINES + 1));
  return { line: start, end_line: Math.min(end, start + MAX_LINES - 1) };
}
