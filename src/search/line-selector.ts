import type { Snapshot } from '../index/snapshot.ts';
import { Vocabulary } from '../index/words.ts';
import type { Span } from '../languages/facts.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { Query } from './query.ts';
import { rarity } from './ranking/statistics.ts';

export interface SelectedLine {
  line: number;
  /** Where in the line its most telling word stands. */
  column: number;
}

// A word that an earlier line has shown counts this much the next time.
const REPEAT_SHARE = 0.25;

/** The one line selector: picks the lines that together cover most of a query. */
export class LineSelector {
  private readonly vocabulary = new Vocabulary();
  /** By term number; the query's terms come first. */
  private readonly weights: number[] = [];

  /** With a snapshot, rare words count for more. */
  constructor(query: Query, snapshot?: Snapshot) {
    for (const { term, weight } of query.terms) {
      const telling = snapshot ? rarity(snapshot.postings(term).units.length, snapshot.unitCount) : 1;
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
    while (selected.length < count && offsetsByLine.size > 0) {
      let [line, bestScore] = [0, -1];
      for (const [candidate, offsets] of offsetsByLine) {
        let score = 0;
        for (const term of offsets.keys()) score += weights[term];
        if (score > bestScore) [line, bestScore] = [candidate, score];
      }
      const found = [...(offsetsByLine.get(line) ?? [])].sort((a, b) => weights[b[0]] - weights[a[0]]);
      selected.push({ line, column: found[0][1] - source.offsetOf(line) });
      for (const [term] of found) weights[term] *= REPEAT_SHARE;
      offsetsByLine.delete(line);
    }
    return selected;
  }
}
