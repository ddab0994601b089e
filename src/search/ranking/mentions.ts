import { CODE, countIn, definitionKey, NAME, OWNER } from '../../index/marks.ts';
import { termOf } from '../../index/words.ts';
import type { Survey } from './survey.ts';

// A name that is written in more units than this is a common word.
const MAX_MENTIONS = 3000;

/**
 * Credits a candidate when code, tests or docs that match the query write its name. The postings answer that in
 * microseconds, where the call graph would have to read every caller's file.
 */
export function addMentions({ snapshot, pass, candidates, topText }: Omit<Survey, 'files'>, slotOf: Int16Array): void {
  const scores = pass.unit;
  const mentions = snapshot.countEach(candidates.map(({ name }) => termOf(name)));
  const definitions = snapshot.countEach(candidates.map(({ name }) => definitionKey(name)));
  for (const [slot, candidate] of candidates.entries()) {
    if (!candidate.name || mentions[slot] > MAX_MENTIONS) continue;
    const { units, marks } = snapshot.postings(termOf(candidate.name));
    let [matching, leader] = [0, 0];
    for (let at = 0; at < units.length; at++) {
      const unit = units[at];
      if (unit === candidate.unit || (scores[unit] === 0 && slotOf[unit] < 0)) continue;
      const share = Math.min(1, scores[unit] / topText);
      // Whole numbers add up the same in any order, and postings have no set order.
      matching += Math.round(share * share * share * share * 1024);
      if (slotOf[unit] < 0 || !countIn(marks[at], CODE) || countIn(marks[at], NAME) || countIn(marks[at], OWNER))
        continue;
      leader = Math.max(leader, candidates[slotOf[unit]].lead);
    }
    const namesakes = Math.sqrt(Math.max(1, definitions[slot]));
    candidate.mentioned = Math.log1p(matching / 256 / Math.sqrt(units.length + 2) / namesakes);
    candidate.mentionedByLeader = leader / namesakes / Math.log2(2 + units.length / 8);
  }
}
