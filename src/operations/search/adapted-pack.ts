import { adapts } from '../../config/learning.ts';
import type { Item } from '../../context/pack/items.ts';
import type { Piece } from '../../context/pack/pieces.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import type { Learned } from '../../learning/learned.ts';
import { type Position, placed } from '../../learning/placement.ts';
import { generosityOf, UNADAPTED } from '../../learning/thresholds.ts';
import type { Cut, Place } from '../../learning/use.ts';
import { groupBy } from '../../support/collections.ts';
import { sha256 } from '../../support/text.ts';
import type { Call } from '../call.ts';

/** Items further down would not be in a more generous pack either. */
const ITEMS_WITHIN_REACH = 12;
/** With this share of the runner-up's likelihood, the third item can take its place at little cost. */
const CLOSE_SHARE = 0.6;

/** What learning does to one pack, and what the pack gives it to learn from. */
export class AdaptedPack {
  private readonly queryHash: string;
  /** Unset where the caller or an earlier page set the budget. */
  private readonly trial?: Pick<Cut, 'topic' | 'step'>;

  constructor(
    private readonly call: Call,
    private readonly learned: Learned,
    { query, language, isBudgetSet }: { query: string; language: string; isBudgetSet: boolean },
  ) {
    this.queryHash = sha256(query);
    if (!adapts(call.config.learning, 'thresholds') || isBudgetSet) return;
    const topic = `pack:${language}` as const;
    this.trial = { topic, step: generosityOf(learned, topic).step };
  }

  budget(maxTokens: number): number {
    const { pack } = this.trial ? generosityOf(this.learned, this.trial.topic) : UNADAPTED;
    return Math.min(this.call.config.server.max_result_tokens, Math.round(maxTokens * pack));
  }

  /** The order of the text, from items that are best first. */
  order(shown: Item[]): Item[] {
    if (!this.call.config.learning.placement) return shown;
    return placed(shown, this.lotFor(shown) ?? this.learned.placement.runner_up);
  }

  /** Notes the pack that was sent. */
  record(snapshot: Snapshot, items: Item[], pieces: Piece[]): void {
    const byItem = groupBy(pieces, ({ item }) => item);
    const shown = items.filter((item) => byItem.has(item));
    const isCut = (item: Item): boolean => {
      const lines = new Set(byItem.get(item)?.flatMap((piece) => piece.lines));
      const source = snapshot.source(item.file);
      for (let line = item.head[0]; line <= item.reach[1]; line++) {
        if (!lines.has(line) && /\S/.test(source.line(line))) return true;
      }
      return false;
    };
    // To ask the same with a larger budget is a bounce too.
    const query = { id: this.queryHash };
    const cut = this.trial && {
      ...this.trial,
      gaps: [query, ...items.slice(0, ITEMS_WITHIN_REACH).filter(isCut).map(placeOf)],
      quoted: [...new Set(shown.map(({ file }) => file.hash))],
    };
    const order = this.order(shown).map(placeOf);
    const draw = this.lotFor(shown) && { second: order[1], last: order[order.length - 1] };
    this.call.use = cut ? { cut, draw } : { asked: query, draw };
  }

  /**
   * Better items are followed up more wherever they stand, so only a lot can tell position from rank. It is a bit of
   * the query's hash, which keeps the reply repeatable.
   */
  private lotFor([, two, three]: Item[]): Position | undefined {
    const isClose = three && three.likelihood >= two.likelihood * CLOSE_SHARE;
    if (!isClose || !adapts(this.call.config.learning, 'placement')) return undefined;
    return this.queryHash[0] < '8' ? 'second' : 'last';
  }
}

function placeOf({ file, head, reach }: Item): Place {
  return { id: file.hash, lines: [head[0], reach[1]] };
}
