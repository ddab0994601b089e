import { filesAt } from '../../graph/lookup.ts';
import { definitionKey } from '../../index/marks.ts';
import { IS_LOCAL } from '../../index/segment.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { ownSpans } from '../../index/units.ts';
import type { FileClue, Mention } from '../language/clues.ts';
import type { Query } from '../query.ts';
import { termsIn } from './paths.ts';
import type { Statistics } from './statistics.ts';

type Scores = Map<number, number>;

/** What a query points at outright, by unit or file number. */
export interface Pointers {
  /** Definitions of the names that it spells. */
  named: Scores;
  /** Those whose owner or module it spells too. */
  qualified: Scores;
  framed: Scores;
  /** Where the query is a path: that file's units, and above them the one at its line. */
  located: Scores;
  /** Those that hold its literals. */
  verbatim: Scores;
  fileDefines: Scores;
  fileNamed: Scores;
  fileFramed: Scores;
}

// A name that is defined this often in a report points at nothing, unless its owner is given.
const MAX_DEFINITIONS = 400;
const MAX_FILES_MEANT = 5;
const MAX_LITERALS = 3;
const MAX_UNITS_READ = 200;

export function findPointers(snapshot: Snapshot, statistics: Statistics, query: Query): Pointers {
  const pointers: Pointers = {
    named: new Map(),
    qualified: new Map(),
    framed: new Map(),
    located: query.place ? unitsAt(snapshot, query.place) : new Map(),
    verbatim: unitsHolding(snapshot, statistics, query.literals),
    fileDefines: new Map(),
    fileNamed: new Map(),
    fileFramed: new Map(),
  };
  const counted = new Set<string>();
  for (const mention of query.mentions) {
    addMention(snapshot, statistics, mention, pointers, !counted.has(mention.name));
    counted.add(mention.name);
  }
  let framesSeen = 0;
  for (const clue of query.fileClues) {
    const files = filesMeantBy(statistics, clue);
    if (clue.function === undefined) {
      for (const file of files) raise(pointers.fileNamed, file, 1 / files.length);
      continue;
    }
    // Frames in other projects do not push this one's further from the failure.
    const closeness = 1 / Math.sqrt(1 + framesSeen) / files.length;
    if (files.length) framesSeen++;
    for (const file of files) raise(pointers.fileFramed, file, closeness);
    for (const unit of snapshot.postings(definitionKey(clue.function)).units) {
      if (files.includes(snapshot.fileOfUnit[unit])) raise(pointers.framed, unit, closeness);
    }
  }
  return pointers;
}

function addMention(
  snapshot: Snapshot,
  { isSource, paths }: Statistics,
  mention: Mention,
  pointers: Pointers,
  isFirst: boolean,
): void {
  const { units } = snapshot.postings(definitionKey(mention.name));
  if (units.length > MAX_DEFINITIONS && !mention.qualifier) return;
  const sourceFiles = new Set<number>();
  for (const unit of units) if (isSource[snapshot.fileOfUnit[unit]]) sourceFiles.add(snapshot.fileOfUnit[unit]);
  const specificity = 1 / Math.sqrt(Math.max(1, sourceFiles.size));
  const byFile: Scores = new Map();
  for (const unit of units) {
    const file = snapshot.fileOfUnit[unit];
    const name = snapshot.nameOf(unit);
    const isLocal = snapshot.columns.flags[unit] & IS_LOCAL;
    const score = mention.strength * specificity * (name.endsWith(mention.name) ? 1 : 0.3) * (isLocal ? 0.5 : 1);
    const owner =
      name
        .slice(0, -mention.name.length - 1)
        .split('.')
        .at(-1) || paths.factsOf(file).stem;
    if (owner.toLowerCase() === mention.qualifier?.toLowerCase()) raise(pointers.qualified, unit, mention.strength);
    if (units.length > MAX_DEFINITIONS) continue;
    raise(pointers.named, unit, score);
    raise(byFile, file, score);
  }
  for (const [file, score] of isFirst ? byFile : []) {
    pointers.fileDefines.set(file, (pointers.fileDefines.get(file) ?? 0) + score);
  }
}

function unitsAt(snapshot: Snapshot, { path, line }: NonNullable<Query['place']>): Scores {
  const scores: Scores = new Map();
  for (const file of filesAt(snapshot, path).slice(0, MAX_FILES_MEANT)) {
    const units = Array.from({ length: file.content.unitCount }, (_, index) => file.firstUnit + index);
    for (const unit of units) scores.set(unit, 1.5);
    const holder = units.findLast(
      (unit) => line && snapshot.unit(unit).line <= line && line <= snapshot.unit(unit).endLine,
    );
    if (holder !== undefined) scores.set(holder, 3);
  }
  return scores;
}

/** Reads only the units that hold every word of a literal, source first. */
function unitsHolding(snapshot: Snapshot, { isSource }: Statistics, literals: string[]): Scores {
  const scores: Scores = new Map();
  for (const literal of literals.slice(0, MAX_LITERALS)) {
    const [rarest, ...others] = termsIn(literal)
      .map((term) => snapshot.postings(term).units)
      .sort((a, b) => a.length - b.length);
    const held = new Uint16Array(snapshot.unitCount);
    for (const units of others) for (let at = 0; at < units.length; at++) held[units[at]]++;
    const units = [...(rarest ?? [])].filter((unit) => held[unit] === others.length);
    units.sort((a, b) => isSource[snapshot.fileOfUnit[b]] - isSource[snapshot.fileOfUnit[a]] || a - b);
    for (const unit of units.slice(0, MAX_UNITS_READ)) {
      const file = snapshot.fileOf(unit);
      const source = snapshot.source(file);
      const spans = ownSpans(snapshot.outline(file), unit - file.firstUnit, source);
      if (spans.some((span) => source.text.slice(...span).includes(literal))) scores.set(unit, 1);
    }
  }
  return scores;
}

/** The files whose path shares the longest ending with the clue's. */
function filesMeantBy({ paths }: Statistics, { path }: FileClue): number[] {
  const parts = path
    .replace(/\/(__init__|index|mod)$/, '')
    .split('/')
    .reverse();
  let best: number[] = [];
  let longest = 0;
  for (const file of paths.stems.filesByPart.get(parts[0]) ?? []) {
    const own = paths.factsOf(file).module.split('/').reverse();
    const differsAt = own.findIndex((part, index) => part !== parts[index]);
    const shared = differsAt < 0 ? own.length : differsAt;
    // Only the file's name agrees, and both have a folder: it is some other project's file.
    if (shared === 1 && parts.length > 1 && own.length > 1) continue;
    if (shared > longest) [best, longest] = [[], shared];
    if (shared === longest) best.push(file);
  }
  return best.length > MAX_FILES_MEANT ? [] : best;
}

function raise(scores: Scores, key: number, score: number): void {
  if (score > (scores.get(key) ?? 0)) scores.set(key, score);
}
