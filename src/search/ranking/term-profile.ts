import { CODE, COMMENT, countIn, DOC, NAME, OWNER, SIGNATURE, SUMMARY } from '../../index/marks.ts';
import type { Postings, Snapshot } from '../../index/snapshot.ts';
import { statisticsOf } from './statistics.ts';

/** All that scoring needs of a term and no query changes. Common words, which cost the most, come up again and again. */
export interface TermProfile extends Postings {
  /** By posting: BM25's share of the term's mass that the unit earns. */
  shares: Float32Array;
  /** The files that hold it, and how often each does in bodies and in names. */
  files: number[];
  inText: number[];
  inNames: number[];
  /** How many units of source hold it, and how many of those in code. Tests and docs would make public names look common. */
  inSource: number;
  inCode: number;
}

const SATURATION = 0.9;
const LENGTH_SHARE = 0.6;
/** What a word in each part of a declaration counts for, beside 1 in the body. */
const WORTH = { name: 3, owner: 1, signature: 0.5, summary: 1 };

// Tables over the marks' bits, since this is the loop that a query spends most of its time in.
const BODY_BITS = (1 << SIGNATURE.shift) - 1;
const BODY_COUNTS = new Uint8Array(BODY_BITS + 1).map(
  (_, mark) => countIn(mark, CODE) + countIn(mark, COMMENT) + countIn(mark, DOC),
);
const DECLARED_WORTH = new Float32Array(16).map((_, bits) => {
  const mark = bits << SIGNATURE.shift;
  return (
    WORTH.name * countIn(mark, NAME) +
    WORTH.owner * countIn(mark, OWNER) +
    WORTH.signature * countIn(mark, SIGNATURE) +
    WORTH.summary * countIn(mark, SUMMARY)
  );
});

const profiles = new WeakMap<Postings, TermProfile>();

export function profileOf(snapshot: Snapshot, term: string): TermProfile {
  const postings = snapshot.postings(term);
  let profile = profiles.get(postings);
  if (!profile) {
    profile = measure(snapshot, postings);
    profiles.set(postings, profile);
  }
  return profile;
}

function measure(snapshot: Snapshot, { units, marks }: Postings): TermProfile {
  const { fileOfUnit, columns } = snapshot;
  const { words } = columns;
  const { isSource, meanUnitWords } = statisticsOf(snapshot);
  const perWord = LENGTH_SHARE / meanUnitWords;
  const shares = new Float32Array(units.length);
  const profile: TermProfile = { units, marks, shares, files: [], inText: [], inNames: [], inSource: 0, inCode: 0 };
  for (let at = 0; at < units.length; ) {
    const file = fileOfUnit[units[at]];
    const first = at;
    let tenths = 0;
    let inNames = 0;
    let inCode = 0;
    for (; at < units.length && fileOfUnit[units[at]] === file; at++) {
      const mark = marks[at];
      const inBody = BODY_COUNTS[mark & BODY_BITS];
      const count =
        DECLARED_WORTH[(mark >>> SIGNATURE.shift) & 15] + inBody / (1 - LENGTH_SHARE + perWord * words[units[at]]);
      shares[at] = count / (count + SATURATION);
      // A word outside the body counts for a tenth.
      tenths += 10 * inBody + +(inBody === 0);
      inNames += countIn(mark, NAME);
      inCode += +(countIn(mark, CODE) > 0);
    }
    profile.files.push(file);
    profile.inText.push(tenths / 10);
    profile.inNames.push(inNames);
    profile.inSource += isSource[file] * (at - first);
    profile.inCode += isSource[file] * inCode;
  }
  return profile;
}
