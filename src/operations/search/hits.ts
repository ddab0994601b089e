import type { IndexedFile } from '../../index/snapshot.ts';
import { ownSpans, symbolAtLine, type Unit } from '../../index/units.ts';
import type { Span } from '../../languages/facts.ts';
import type { LineSelector } from '../../search/line-selector.ts';
import type { RankedUnit } from '../../search/rank.ts';
import type { TextMatch } from '../../search/text-search.ts';
import { sum } from '../../support/collections.ts';
import { clip } from '../../support/text.ts';
import type { Scope } from '../remote/scopes.ts';
import { excerpt, lineRange, locationData } from '../render.ts';

type ResponseMode = keyof typeof DETAIL;

/** One search result, ready to print. */
export interface Hit {
  repoId: string;
  file: IndexedFile;
  unit: Unit;
  signature?: string;
  isTextMatch?: boolean;
  /** Each signal's share of its points. */
  signals?: Record<string, number>;
  lines: { line: number; text: string }[];
}

// The first hits are the likeliest, so they get more of the reply.
const LEADING_HITS = 3;
const DETAIL = {
  paths_only: { leadingLines: 0, lines: 0, width: 0 },
  compact: { leadingLines: 2, lines: 1, width: 100 },
  snippets: { leadingLines: 8, lines: 5, width: 200 },
} as const;
const TEXT_MATCH_WIDTH = 200;

export function rankedHit(
  { repository, snapshot }: Scope,
  { unit: number, file }: RankedUnit,
  selector: LineSelector,
  position: number,
  mode: ResponseMode,
): Hit {
  const unit = snapshot.unit(number);
  const hit: Hit = { repoId: repository.id, file, unit, lines: [] };
  if (mode === 'paths_only') return hit;
  const { width, leadingLines, lines } = DETAIL[mode];
  const source = snapshot.source(file);
  let spans = ownSpans(snapshot.outline(file), number - file.firstUnit, source);
  if (unit.symbol) {
    hit.signature = clip(unit.symbol.signature, width + 20);
    const signatureEnd = Math.max(source.offsetOf(unit.line + 1), unit.symbol.bodyStart ?? 0);
    spans = without(spans, [source.offsetOf(unit.line), signatureEnd]);
  }
  const selected = selector.select(source, spans, position < LEADING_HITS ? leadingLines : lines);
  if (selected.length === 0 && !unit.symbol) selected.push({ line: unit.line, column: 0 });
  hit.lines = selected
    .sort((a, b) => a.line - b.line)
    .map(({ line, column }) => ({ line, text: excerpt(source.line(line), column, width) }));
  return hit;
}

function without(spans: Span[], [gapStart, gapEnd]: Span): Span[] {
  return spans.flatMap(([start, end]): Span[] => [
    [start, Math.min(end, gapStart)],
    [Math.max(start, gapEnd), end],
  ]);
}

export function textHit({ repository, snapshot }: Scope, match: TextMatch, mode: ResponseMode): Hit {
  const { file, line, endLine, column } = match;
  const text = excerpt(snapshot.source(file).line(line), column, TEXT_MATCH_WIDTH);
  const unit = { line, endLine, symbol: symbolAtLine(snapshot.outline(file), line) };
  return { repoId: repository.id, file, unit, isTextMatch: true, lines: mode === 'paths_only' ? [] : [{ line, text }] };
}

/** Matching lines of one symbol share a heading. */
export function hitsText(hits: Hit[], showRepository: boolean): string[] {
  return hits.map((hit, place) => {
    const { file, unit } = hits[place - 1] ?? {};
    const isNextLine = hit.isTextMatch && hit.lines.length > 0 && file === hit.file && unit?.symbol === hit.unit.symbol;
    return isNextLine ? numbered(hit.lines).join('\n') : hitText(hit, showRepository);
  });
}

function numbered(lines: Hit['lines']): string[] {
  return lines.map(({ line, text }) => ` ${line}: ${text}`);
}

function hitText({ repoId, file, unit, signature, lines, signals }: Hit, showRepository: boolean): string {
  const location = `${showRepository ? `[${repoId}] ` : ''}${file.path}:${lineRange(unit)}`;
  return [
    unit.symbol ? `${location} ${unit.symbol.qualifiedName}` : location,
    ...(signature ? [` ${signature}`] : []),
    ...numbered(lines),
    ...(signals ? [explanation(signals)] : []),
  ].join('\n');
}

function largestFirst(signals: Record<string, number>): [string, number][] {
  const rounded = Object.entries(signals).map(([name, share]): [string, number] => [name, Number(share.toFixed(2))]);
  return rounded.filter(([, share]) => share).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
}

function explanation(signals: Record<string, number>): string {
  const shares = largestFirst(signals).map(([name, share]) => `${name} ${share > 0 ? '+' : ''}${share}`);
  return ` points ${sum(Object.values(signals)).toFixed(2)} = ${shares.join(', ')}`;
}

export function hitData(
  { repoId, file, unit, signature, lines, signals }: Hit,
  showRepository: boolean,
): Record<string, unknown> {
  return {
    repo_id: showRepository ? repoId : undefined,
    ...locationData(file.path, unit, unit.symbol),
    kind: unit.symbol?.kind,
    signature,
    lines,
    signals: signals && Object.fromEntries(largestFirst(signals)),
  };
}
