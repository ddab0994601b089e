import { COMMENT, countIn, followerBit, NAME, SUMMARY } from '../../index/marks.ts';
import { hashTerm } from '../../support/hash.ts';
import type { Query } from '../query.ts';
import type { LiveTerm } from './first-pass.ts';

/** How one candidate holds the query's words. Sums of term mass, so rare words count for more. */
export interface Evidence {
  anywhere: number;
  name: number;
  nameInTitle: number;
  summary: number;
  comment: number;
  phrases: number;
  /** The most word pairs of the query that stand in it in a row, as in a quoted message. */
  longestRun: number;
}

/** Reads each candidate's marks back out of the postings. `slotOf` gives a unit's position among them, or -1. */
export function gatherEvidence(query: Query, terms: LiveTerm[], slotOf: Int16Array, count: number): Evidence[] {
  const evidence = Array.from(
    { length: count },
    (): Evidence => ({ anywhere: 0, name: 0, nameInTitle: 0, summary: 0, comment: 0, phrases: 0, longestRun: 0 }),
  );
  const literal = new Map<string, { marks: Int32Array; rarity: number }>();
  for (const { term, forms, mass, weight, inTitle } of terms) {
    // Each field counts only the strongest form that it holds.
    const seen = new Int32Array(count);
    for (const { units, marks, strength, term: form } of forms.toSorted((a, b) => b.strength - a.strength)) {
      const gain = mass * strength;
      for (let at = 0; at < units.length; at++) {
        const slot = slotOf[units[at]];
        if (slot < 0) continue;
        const [found, mark, before] = [evidence[slot], marks[at], seen[slot]];
        if (!before) found.anywhere += gain;
        if (countIn(mark, SUMMARY) && !countIn(before, SUMMARY)) found.summary += gain;
        if (countIn(mark, COMMENT) && !countIn(before, COMMENT)) found.comment += gain;
        if (countIn(mark, NAME) && !countIn(before, NAME)) {
          found.name += gain;
          if (inTitle) found.nameInTitle += gain;
        }
        seen[slot] |= mark;
      }
      if (form === term) literal.set(term, { marks: seen.slice(), rarity: mass / weight });
    }
  }
  addPhrases(query.words, literal, evidence);
  return evidence;
}

function addPhrases(
  words: string[],
  literal: Map<string, { marks: Int32Array; rarity: number }>,
  evidence: Evidence[],
): void {
  const runs = new Uint16Array(evidence.length);
  const counted = new Set<string>();
  for (let at = 1; at < words.length; at++) {
    const [first, second] = [literal.get(words[at - 1]), literal.get(words[at])];
    if (!first || !second || first === second) {
      runs.fill(0);
      continue;
    }
    const bit = followerBit(hashTerm(words[at]));
    const pair = `${words[at - 1]} ${words[at]}`;
    const mass = counted.has(pair) ? 0 : (first.rarity + second.rarity) / 2;
    counted.add(pair);
    for (let slot = 0; slot < evidence.length; slot++) {
      runs[slot] = second.marks[slot] && first.marks[slot] & bit ? runs[slot] + 1 : 0;
      if (!runs[slot]) continue;
      evidence[slot].longestRun = Math.max(evidence[slot].longestRun, runs[slot]);
      evidence[slot].phrases += mass * trust(first.marks[slot]);
    }
  }
}

/** A word with many different followers sets most bits, and then a set bit says little. */
function trust(marks: number): number {
  let set = 0;
  for (let bits = marks >>> 16; bits; bits &= bits - 1) set++;
  return 1 - (set - 1) / 16;
}
