import { sourceRows } from '../../context/rows.ts';
import { testBlocks } from '../../context/test-blocks.ts';
import type { Graph, Link } from '../../graph/graph.ts';
import { rulesFor } from '../../graph/languages/index.ts';
import { filesAt, lookUpSymbol, refOf } from '../../graph/lookup.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { type SymbolFact, TYPE_KINDS } from '../../languages/facts.ts';
import { lastSegment } from '../../languages/references.ts';
import { similarNames } from '../../search/similar-names.ts';
import { findSymbols } from '../../search/symbol-search.ts';
import { clip, plural } from '../../support/text.ts';
import type { OpenRepository } from '../call.ts';
import { unparsedNote, unsearchedNote } from '../coverage.ts';
import type { Draft } from '../operation.ts';
import { excerpt, lineRange, locationData } from '../render.ts';
import { type Item, listingDraft, type Section } from './listing.ts';
import { isPartial } from './reach.ts';

const MAX_SUGGESTIONS = 8;
const LINE_WIDTH = 110;
const LINES_AROUND = 10;
const MAX_LINES_BEFORE = 60;
export const MAX_LINE_LENGTH = 1000;

export function symbolAt(snapshot: Snapshot, unit: number): SymbolFact {
  return snapshot.unit(unit).symbol as SymbolFact;
}

/** The distinct definitions that a name stands for. A type stands for its constructors, a function for its signatures. */
export function definitionsNamed(snapshot: Snapshot, text: string): number[] {
  const units = lookUpSymbol(snapshot, text);
  const standsFor = (unit: number, other: number): boolean => {
    const file = snapshot.fileOf(unit);
    if (file !== snapshot.fileOf(other)) return false;
    const [symbol, twin] = [symbolAt(snapshot, unit), symbolAt(snapshot, other)];
    if (twin.kind === 'constructor') return TYPE_KINDS.has(symbol.kind);
    const isSignature =
      twin.bodyStart === undefined ||
      /@[\w.]*overload\b/.test(snapshot.source(file).text.slice(twin.span[0], twin.bodyStart));
    return (
      unit > other && isSignature && symbol.qualifiedName === twin.qualifiedName && !rulesFor(file.language).overloads
    );
  };
  return units.filter((unit) => !units.some((other) => other !== unit && standsFor(other, unit)));
}

export function symbolData(snapshot: Snapshot, unit: number): Record<string, unknown> {
  const symbol = symbolAt(snapshot, unit);
  const { kind, signature } = symbol;
  return { ...locationData(snapshot.fileOf(unit).path, symbol, symbol), kind, signature, ref: refOf(snapshot, unit) };
}

export function symbolHeading(snapshot: Snapshot, unit: number): string {
  const symbol = symbolAt(snapshot, unit);
  return `${snapshot.fileOf(unit).path}:${lineRange(symbol)} ${symbol.kind} ${symbol.qualifiedName} ref=${refOf(snapshot, unit)}`;
}

export function candidateItem(snapshot: Snapshot, unit: number, section: Section): Item {
  const text = `${symbolHeading(snapshot, unit)} ${clip(symbolAt(snapshot, unit).signature, LINE_WIDTH)}`;
  return { section, text, data: symbolData(snapshot, unit), file: snapshot.fileOf(unit) };
}

/** A symbol's signature under its path. */
export function signatureItem(snapshot: Snapshot, unit: number, section: Section): Item {
  const [file, symbol] = [snapshot.fileOf(unit), symbolAt(snapshot, unit)];
  const owner = symbol.qualifiedName.slice(0, -symbol.name.length - 1);
  const text = ` ${symbol.line} ${owner && `${owner}: `}${clip(symbol.signature, 2 * LINE_WIDTH)}`;
  return {
    section,
    group: file.path,
    text,
    file,
    data: { ...locationData(file.path, symbol, symbol), signature: symbol.signature },
  };
}

/** The line of a site under its path, with what holds it. */
export function siteItem(snapshot: Snapshot, link: Link, section: Section, label = ''): Item {
  const { from, line, name, confidence, reason } = link;
  const place = { file: snapshot.fileOf(from), line, name, symbol: snapshot.nameOf(from) };
  const item = lineItem(snapshot, place, section, label + certainty(link));
  return { ...item, data: { ...item.data, confidence, reason } };
}

/** The part of a line around a name. */
export function lineItem(
  snapshot: Snapshot,
  { file, line, name, symbol }: { file: IndexedFile; line: number; name: string; symbol?: string },
  section: Section,
  label = '',
): Item & { data: object } {
  const source = snapshot.source(file).line(line);
  const code = excerpt(source, source.indexOf(name), LINE_WIDTH);
  return {
    section,
    group: file.path,
    text: ` ${line}${symbol ? ` ${symbol}` : ''}${label}: ${code}`,
    data: { path: file.path, line, symbol: symbol || null, name, text: code },
    file,
  };
}

/** Nothing for an edge that is as good as certain. */
export function certainty({ to, confidence, reason }: Link): string {
  return to === undefined || confidence >= 0.9 ? '' : ` [${reason === 'name' ? 'name only' : reason} ${confidence}]`;
}

/** The reply to a name that stands for no definition, or for several. It never answers about another symbol. */
export function candidatesDraft(
  opened: OpenRepository,
  text: string,
  units: number[],
  empty: Record<string, unknown>,
): Draft {
  const { snapshot } = opened;
  const isMissing = units.length === 0;
  const [, path, line] = (isMissing && /^(.+?):(\d+)(?:[-:]\d+)?$/.exec(text.trim())) || [];
  const holders = path ? filesAt(snapshot, path) : [];
  if (holders.length === 1) return linesDraft(snapshot, holders[0], Number(line), empty);
  const files = isMissing ? filesAt(snapshot, text.trim()) : [];
  const section: Section = {
    title: isMissing && !files.length ? 'Similar names' : 'Candidates',
    field: isMissing ? 'suggestions' : 'candidates',
  };
  const shown = isMissing
    ? files.length
      ? files.flatMap((file) => topLevelUnits(snapshot, file))
      : similarTo(snapshot, text.trim())
    : units;
  const quoted = `"${clip(text, 100)}"`;
  return listingDraft({
    heading: [
      isMissing
        ? `Symbol ${quoted} not found${files.length ? ': that is a file, which read_source shows' : ''}.`
        : `${quoted} is ambiguous. Ask again with a ref or path:name.`,
    ],
    sections: [section],
    items: shown.map((unit) => candidateItem(snapshot, unit, section)),
    notes: isMissing && !files.length ? [...unparsedNote(opened, undefined), ...unsearchedNote(opened, undefined)] : [],
    data: (fields, omitted) => ({
      status: isMissing ? 'not_found' : 'ambiguous',
      ...empty,
      candidates: [],
      ...fields,
      omitted,
    }),
  });
}

/** For a line in no symbol: the test that holds it, or else its neighbours. */
function linesDraft(snapshot: Snapshot, file: IndexedFile, line: number, empty: Record<string, unknown>): Draft {
  const source = snapshot.source(file);
  const test = testBlocks(file.path, source).findLast((block) => block.line <= line && line <= block.endLine);
  const first = Math.max(1, test ? Math.max(test.line, line - MAX_LINES_BEFORE) : line - LINES_AROUND);
  const exists = line >= 1 && line <= source.lineCount;
  const rows = exists ? [...sourceRows(source, [first, test?.endLine ?? line + LINES_AROUND])] : [];
  const section: Section = {
    title: '',
    field: 'body',
    more: (hidden, shown) => `… read_source mode=lines:${first + shown}-${first + shown + hidden - 1} has the rest`,
  };
  const heading = exists
    ? `No symbol holds ${file.path}:${line}.${test ? ` It is in ${lineRange(test)} ${test.title}.` : ''}`
    : `${file.path} has ${plural(source.lineCount, 'line')}, so there is no line ${line}.`;
  return listingDraft({
    heading: [heading],
    sections: [section],
    items: rows.map(({ label, text }) => {
      const shown = clip(text, MAX_LINE_LENGTH);
      return { section, text: label + shown, data: shown };
    }),
    files: [file],
    data: ({ body }, omitted) => ({
      status: 'not_found',
      ...empty,
      candidates: [],
      suggestions: [],
      ...(exists ? { path: file.path, body: body.join('\n'), body_line: first } : {}),
      omitted,
    }),
  });
}

/** Names with a slip of spelling, else those that hold the name, else those that hold its first half. */
function similarTo(snapshot: Snapshot, text: string): number[] {
  const name = lastSegment(text) || text;
  const units = new Set([
    ...similarNames(snapshot, text.replace(/^.*:/, '') || text).flatMap((similar) =>
      definitionsNamed(snapshot, similar),
    ),
    ...findSymbols(snapshot, name, {}),
  ]);
  const half = name.slice(0, Math.max(3, name.length >> 1));
  return (units.size ? [...units] : findSymbols(snapshot, half, {})).slice(0, MAX_SUGGESTIONS);
}

function topLevelUnits(snapshot: Snapshot, file: IndexedFile): number[] {
  return snapshot.outline(file).symbols.flatMap(({ parent }, index) => (parent < 0 ? [file.firstUnit + index] : []));
}

/** Why finding no caller may not mean that there is none. */
export function noCallersNote(opened: OpenRepository, graph: Graph, unit: number, unresolved: number): string {
  const { name } = symbolAt(opened.snapshot, unit);
  if (isPartial(graph, 'callers'))
    return `No resolved callers of ${name} in the files that were read; the unread ones may call it.`;
  if (unresolved) return `No resolved callers of ${name}; ${unresolved} unresolved with that name may reach it.`;
  const gaps = unparsedNote(opened, undefined).join(' ');
  return `No callers of ${name}, and no unresolved call has that name. Reads of a field or property, reflection and strings are not traced: search_source mode=exact finds those. ${gaps}`.trim();
}
