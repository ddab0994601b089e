import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { buffersOf } from './buffers.ts';
import type { FirstPass } from './first-pass.ts';
import type { Pointers } from './pointers.ts';
import type { Statistics } from './statistics.ts';

const BEST_UNITS = 80;
const BEST_FILES = 25;
const UNITS_A_FILE = 2;
const POINTED_UNITS = 30;
const FILE_TEXT_SHARE = 0.4;
const FILE_NAME_SHARE = 0.4;
const FOLDER_SHARE = 0.15;
const NOT_SOURCE_FACTOR = 0.6;
const SECTION_FACTOR = 0.85;

/** The first pass as one score a unit, which picks the candidates and orders all that come after them. */
export function roughScores(
  snapshot: Snapshot,
  { isSource }: Statistics,
  pass: FirstPass,
  pointers: Pointers,
  inScope: Uint8Array,
): Float32Array {
  const { files } = snapshot;
  const { text, stem, folder } = pass.file;
  const scores = buffersOf(snapshot).rough.fill(0);
  const baseOf = (file: number): number =>
    FILE_TEXT_SHARE * text[file] + FILE_NAME_SHARE * stem[file] + FOLDER_SHARE * folder[file];
  const factorOf = (file: number): number => inScope[file] * (isSource[file] ? 1 : NOT_SOURCE_FACTOR);
  const scoreUnits = ({ firstUnit, content }: IndexedFile, base: number, factor: number): void => {
    const own = pass.unit;
    const sections = firstUnit + content.symbolCount;
    for (let unit = firstUnit; unit < firstUnit + content.unitCount; unit++)
      scores[unit] = +(own[unit] > 0) * (own[unit] + base) * factor * (unit < sections ? 1 : SECTION_FACTOR);
  };
  for (let file = 0; file < text.length; file++) if (text[file]) scoreUnits(files[file], baseOf(file), factorOf(file));
  // A file that matches by its path alone is shown by its first unit.
  const showByPath = (file: number): void => {
    const { firstUnit, content } = files[file];
    if (!text[file] && content.unitCount) scores[firstUnit] = (baseOf(file) + Number.EPSILON) * factorOf(file);
  };
  for (let file = 0; file < stem.length; file++) if (stem[file] > 0) showByPath(file);
  for (const file of [...pointers.fileNamed.keys(), ...pointers.fileFramed.keys()]) showByPath(file);
  for (const unit of [...pointers.named.keys(), ...pointers.framed.keys(), ...pointers.located.keys()]) {
    if (inScope[snapshot.fileOfUnit[unit]]) scores[unit] ||= Number.EPSILON;
  }
  return scores;
}

/** The units worth a closer look: the best overall, the best of the best files, and what the query points at. */
export function pickCandidates(
  snapshot: Snapshot,
  { isSource }: Statistics,
  pass: FirstPass,
  pointers: Pointers,
  inScope: Uint8Array,
  rough: Float32Array,
): number[] {
  const candidates = new Set(highest(rough, BEST_UNITS));
  const { text, stem, title } = pass.file;
  const fileScores = text.map(
    (score, file) => inScope[file] * (score + stem[file] + title[file]) * (isSource[file] ? 1 : NOT_SOURCE_FACTOR / 2),
  );
  const files = [...highest(fileScores, BEST_FILES), ...pointers.fileNamed.keys(), ...pointers.fileFramed.keys()];
  for (const { firstUnit, content } of files.map((file) => snapshot.files[file])) {
    for (const offset of highest(rough.subarray(firstUnit, firstUnit + content.unitCount), UNITS_A_FILE))
      candidates.add(firstUnit + offset);
  }
  for (const scores of [pointers.named, pointers.qualified, pointers.framed, pointers.verbatim]) {
    const weigh = ([unit, score]: [number, number]): number => score * rough[unit];
    const best = [...scores].filter(weigh).sort((a, b) => weigh(b) - weigh(a) || a[0] - b[0]);
    for (const [unit] of best.slice(0, POINTED_UNITS)) candidates.add(unit);
  }
  const located = [...pointers.located].filter(([unit]) => rough[unit]).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  for (const [unit] of located.slice(0, POINTED_UNITS)) candidates.add(unit);
  return [...candidates];
}

/** The positions of the `count` highest positive scores, best first; among equals, the earlier. */
export function highest(scores: Float32Array, count: number): number[] {
  const order = (a: number, b: number): number => scores[b] - scores[a] || a - b;
  let kept: number[] = [];
  let floor = 0;
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] <= floor) continue;
    kept.push(at);
    if (kept.length < 3 * count) continue;
    kept = kept.sort(order).slice(0, count);
    floor = scores[kept[count - 1]];
  }
  return kept.sort(order).slice(0, count);
}
