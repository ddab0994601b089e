import { Vocabulary } from '../../index/words.ts';
import { rarity } from '../../search/ranking/statistics.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { keptRows, type Row } from '../rows.ts';

/** Of the file's characters. */
const KEPT_SHARE = 0.3;
/** A line is judged by its start. */
const JUDGED_LENGTH = 400;

/** The lines that carry most information: rare words (TF-IDF, each line a document) in varied characters (entropy). */
export function entropyRows(source: SourceText, maxLength: number): Iterable<Row> {
  const vocabulary = new Vocabulary();
  const scan = (line: number, visit: (term: number, count: number) => void): void => {
    const counts = new Map<number, number>();
    const start = source.offsetOf(line);
    const end = Math.min(source.offsetOf(line + 1), start + JUDGED_LENGTH);
    vocabulary.scan(source.text, start, end, (term, offset, isCompound) => {
      // Numbers differ from line to line without saying more.
      if (!isCompound && source.text[offset] > '9') counts.set(term, (counts.get(term) ?? 0) + 1);
    });
    for (const [term, count] of counts) visit(term, count);
  };

  const holders = new Map<number, number>();
  const lineByWording = new Map<number, number>();
  for (let line = 1; line <= source.lineCount; line++) {
    let wording = 0;
    scan(line, (term) => {
      holders.set(term, (holders.get(term) ?? 0) + 1);
      wording = (wording * 8191 + term + 1) % 2 ** 39;
    });
    if (wording && !lineByWording.has(wording)) lineByWording.set(wording, line);
  }

  const scored = Array.from(lineByWording.values(), (line) => {
    let weight = 0;
    scan(line, (term, count) => {
      weight += (1 + Math.log(count)) * rarity(holders.get(term) ?? 0, source.lineCount);
    });
    const text = source.line(line);
    const judged = text.slice(0, JUDGED_LENGTH).trim();
    return { line, length: text.length, score: (weight * entropyOf(judged)) / Math.sqrt(judged.length + 20) };
  });

  const kept = new Set<number>();
  let room = Math.min(maxLength, source.text.length * KEPT_SHARE);
  for (const { line, length } of scored.sort((a, b) => b.score - a.score || a.line - b.line)) {
    if (length > room && kept.size > 0) continue;
    kept.add(line);
    room -= length;
  }
  return keptRows(source, (line) => kept.size === 0 || kept.has(line));
}

/** Bits a character. */
function entropyOf(text: string): number {
  const counts = new Map<string, number>();
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1);
  let bits = 0;
  for (const count of counts.values()) bits -= (count / text.length) * Math.log2(count / text.length);
  return bits;
}
