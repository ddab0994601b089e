import { appendTo } from '../support/collections.ts';
import type { CountTokens } from '../tokens/count.ts';
import { type Alignment, align, isTelling } from './alignment.ts';
import { type Passage, type Quote, quotesIn } from './quotes.ts';

export interface HeldPassage extends Passage {
  /** Where the context got it, in words for the model. */
  shownIn: string;
}

interface Place {
  passage: HeldPassage;
  at: number;
}

type Match = Alignment & Place;

/** Shorter passages are easier to read again than to look up. */
export const LEAST_LINES = 5;
/** Tokens. It also pays for the reply's note on how to get the lines. */
const LEAST_SAVING = 30;
/** Of a line that is held many times, only the newest places are tried. */
const PLACES_TRIED = 8;

/** The source that one context holds. It turns each repeat of that source in a reply into a reference. */
export class HeldSource {
  private readonly places = new Map<string, Place[]>();

  /** `passages` come newest first. */
  constructor(
    passages: HeldPassage[],
    private readonly countTokens: CountTokens,
  ) {
    for (const passage of passages) {
      for (const [at, line] of passage.lines.entries())
        if (isTelling(line)) appendTo(this.places, line, { passage, at });
    }
  }

  abridge(reply: string, files: readonly { path: string }[]): string {
    let [abridged, copied] = ['', 0];
    for (const quote of this.places.size ? quotesIn(reply, files) : []) {
      for (let start = 0; start + LEAST_LINES <= quote.lines.length; start++) {
        const match = this.bestMatch(quote, start);
        if (!match || match.end - start < LEAST_LINES) continue;
        const [from, to] = [quote.rows[start].at, quote.rows[match.end - 1].end];
        const reference = referenceTo(match, quote, start);
        if (this.countTokens(reply.slice(from, to)) - this.countTokens(reference) < LEAST_SAVING) continue;
        abridged += reply.slice(copied, from) + reference;
        [copied, start] = [to, match.end - 1];
      }
    }
    return abridged + reply.slice(copied);
  }

  private bestMatch({ path, lines }: Quote, start: number): Match | undefined {
    const isOwn = ({ passage }: Place): number => +(passage.path === path);
    const places = this.places.get(lines[start])?.slice(0, PLACES_TRIED) ?? [];
    return places
      .map((place) => ({ ...place, ...align(lines, start, place.passage.lines, place.at) }))
      .sort((a, b) => b.gain - a.gain || isOwn(b) - isOwn(a))[0];
  }
}

/** `-35` is line 35 of the held text, which the new text lacks. `+17` is a line 17 that the held text lacks. */
function referenceTo({ passage, at, end, oldEnd, differences }: Match, quote: Quote, start: number): string {
  const range = `${quote.first + start}-${quote.first + end - 1}`;
  const oldRange = `${passage.first + at}-${passage.first + oldEnd - 1}`;
  const origin = passage.path === quote.path && oldRange === range ? '' : `${passage.path}:${oldRange} `;
  const rows = differences.map(({ isOld, at }) =>
    isOld ? `-${passage.first + at}\t${passage.lines[at]}` : `+${quote.first + at}\t${quote.lines[at]}`,
  );
  return [`[${range} as ${origin}in ${passage.shownIn}${rows.length ? ', except:' : ''}]`, ...rows].join('\n');
}
