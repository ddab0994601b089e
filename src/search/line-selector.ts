import type { Snapshot } from '../index/snapshot.ts';
import { Vocabulary } from '../index/words.ts';
import type { Span } from '../languages/facts.ts';
import { appendTo } from '../support/collections.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { Query } from './query.ts';
import { rarity } from './ranking/statistics.ts';

export interface SelectedLine {
  line: number;
  /** Where in the line its most telling word stands. */
  column: number;
}

/** A text's pairs of adjacent words. */
type Wording = Set<number>;

// A word that an earlier line has shown counts this much the next time, and so does a copy of an earlier text.
const REPEAT_SHARE = 0.25;
// The share of its wording that a text has in common with another where it starts to be a copy, and where it is one.
const NEAR_COPY = 0.6;
const COPY = 0.9;
// A copy shows in its opening.
const COMPARED_CHARACTERS = 4000;

/** The one line selector: picks the lines that together cover most of a query. */
export class LineSelector {
  private readonly vocabulary = new Vocabulary();
  /** By term number; the query's terms come first. */
  private readonly weights: number[] = [];

  /** With a snapshot, rare words count for more. Without `redundancy`, each text is judged as if it stood alone. */
  constructor(
    query: Query,
    snapshot?: Snapshot,
    private readonly redundancy = true,
  ) {
    for (const { term, weight } of query.terms) {
      const telling = snapshot ? rarity(snapshot.count(term), snapshot.unitCount) : 1;
      this.weights[this.vocabulary.numberOf(term)] = weight * telling;
    }
  }

  /** Up to `count` lines within `spans`, best first. Lines with no word of the query are never picked. */
  select(source: SourceText, spans: Span[], count: number): SelectedLine[] {
    const weights = [...this.weights];
    const offsetsByLine = new Map<number, Map<number, number>>();
    for (const [start, end] of spans) {
      this.vocabulary.scan(source.text, start, end, (term, offset) => {
        if (term >= weights.length) return;
        const line = source.lineAt(offset);
        const offsets = offsetsByLine.get(line) ?? new Map<number, number>();
        offsetsByLine.set(line, offsets.set(term, offsets.get(term) ?? offset));
      });
    }
    const selected: SelectedLine[] = [];
    const wordings = new Map<number, Wording>();
    const wordingAt = (line: number): Wording => {
      const wording = wordings.get(line) ?? this.wordingOf(source, [line, line]);
      wordings.set(line, wording);
      return wording;
    };
    while (selected.length < count && offsetsByLine.size > 0) {
      let [line, bestScore] = [0, -1];
      for (const [candidate, offsets] of offsetsByLine) {
        let score = 0;
        for (const term of offsets.keys()) score += weights[term];
        if (score > bestScore && this.redundancy && selected.length > 0)
          score *= Math.min(...selected.map((earlier) => novelty(wordingAt(candidate), wordingAt(earlier.line))));
        if (score > bestScore) [line, bestScore] = [candidate, score];
      }
      const found = [...(offsetsByLine.get(line) ?? [])].sort((a, b) => weights[b[0]] - weights[a[0]]);
      selected.push({ line, column: found[0][1] - source.offsetOf(line) });
      if (this.redundancy) for (const [term] of found) weights[term] *= REPEAT_SHARE;
      offsetsByLine.delete(line);
    }
    return selected;
  }

  /** What share of its worth each passage keeps beside those before it: 1 unless it is nearly a copy of one. */
  novelties(passages: { source: SourceText; lines: [first: number, last: number] }[]): number[] {
    if (!this.redundancy) return passages.map(() => 1);
    const holders = new Map<number, number[]>();
    return passages.map(({ source, lines }, place) => {
      const wording = this.wordingOf(source, lines);
      const shared = new Uint16Array(place);
      for (const pair of wording) {
        for (const earlier of holders.get(pair) ?? []) shared[earlier]++;
        appendTo(holders, pair, place);
      }
      return noveltyAt(Math.max(0, ...shared), wording);
    });
  }

  private wordingOf(source: SourceText, [first, last]: [number, number]): Wording {
    const wording: Wording = new Set();
    const start = source.offsetOf(first);
    const end = Math.min(source.offsetOf(last + 1), start + COMPARED_CHARACTERS);
    let previous = 0;
    this.vocabulary.scan(source.text, start, end, (term, _, isCompound) => {
      if (isCompound) return;
      // Small enough for V8 to keep as an integer.
      wording.add((previous * 32_749 + term) % 2 ** 30);
      previous = term + 1;
    });
    return wording;
  }
}

function novelty(wording: Wording, earlier: Wording): number {
  let shared = 0;
  for (const pair of wording) if (earlier.has(pair)) shared++;
  return noveltyAt(shared, wording);
}

function noveltyAt(shared: number, { size }: Wording): number {
  const likeness = (shared / (size || 1) - NEAR_COPY) / (COPY - NEAR_COPY);
  return 1 - (1 - REPEAT_SHARE) * Math.min(1, Math.max(0, likeness));
}
