import { CODE, COMMENT, countIn, DOC, NAME, OWNER, SIGNATURE, SUMMARY } from '../../index/marks.ts';
import type { Postings, Snapshot } from '../../index/snapshot.ts';
import { sum } from '../../support/collections.ts';
import type { Query, QueryTerm } from '../query.ts';
import type { FilesByWord } from './paths.ts';
import { rarity, type Statistics } from './statistics.ts';

/** A query term with the postings of each of its variants that the repository holds. */
export interface LiveTerm extends QueryTerm {
  forms: (Postings & { term: string; strength: number })[];
  /** Its weight times its rarity. */
  mass: number;
}

const FILE_FIELDS = ['text', 'title', 'names', 'stem', 'folder', 'coverage'] as const;

/** BM25 scores of everything, by unit or file number. */
export interface FirstPass {
  terms: LiveTerm[];
  mass: number;
  /** The mass of the query's words that the repository holds nowhere. */
  unknownMass: number;
  unit: Float32Array;
  unitByTitle: Float32Array;
  file: Record<(typeof FILE_FIELDS)[number], Float32Array>;
}

const MAX_TERMS = 48;
const UNIT = { saturation: 0.9, lengthShare: 0.6 };
const FILE = { saturation: 2, lengthShare: 0.75 };
/** What a word in each part of a declaration counts for, beside 1 in the body. */
const WORTH = { name: 3, owner: 1, signature: 0.5, summary: 1 };
// Plain English is rare in code, so full rarity would let one stray word outweigh the subject.
const RARITY_POWER = 0.7;
const PROSE_WORD_DISCOUNT = 0.3;

// Tables over the marks' bits, since this is the loop that a query spends most of its time in.
const BODY_BITS = (1 << SIGNATURE.shift) - 1;
const BODY_COUNTS = Uint8Array.from(
  { length: BODY_BITS + 1 },
  (_, mark) => countIn(mark, CODE) + countIn(mark, COMMENT) + countIn(mark, DOC),
);
const DECLARED_WORTH = Float32Array.from({ length: 16 }, (_, bits) => {
  const mark = bits << SIGNATURE.shift;
  return (
    WORTH.name * countIn(mark, NAME) +
    WORTH.owner * countIn(mark, OWNER) +
    WORTH.signature * countIn(mark, SIGNATURE) +
    WORTH.summary * countIn(mark, SUMMARY)
  );
});

/** `inScope` is 1 for each file that may be returned. */
export function firstPass(snapshot: Snapshot, statistics: Statistics, query: Query, inScope: Uint8Array): FirstPass {
  const all = query.terms.map((term) => liveTerm(snapshot, statistics, term));
  const isHeld = ({ forms, term }: LiveTerm): boolean =>
    forms.length > 0 || statistics.paths.stems.with(term).length > 0;
  const terms = all
    .filter(isHeld)
    .sort((a, b) => b.mass - a.mass)
    .slice(0, MAX_TERMS);
  const pass: FirstPass = {
    terms,
    mass: sum(terms.map(({ mass }) => mass)) || 1,
    unknownMass: sum(all.filter((term) => !isHeld(term)).map(({ mass }) => mass)),
    unit: new Float32Array(snapshot.unitCount),
    unitByTitle: new Float32Array(query.shape.report ? snapshot.unitCount : 0),
    file: Object.fromEntries(
      FILE_FIELDS.map((field) => [field, new Float32Array(snapshot.files.length)]),
    ) as FirstPass['file'],
  };
  const scorer = new TermScorer(snapshot, statistics, inScope, pass);
  for (const term of terms) scorer.add(term);
  return pass;
}

function liveTerm(snapshot: Snapshot, { isSource, sourceUnits }: Statistics, queryTerm: QueryTerm): LiveTerm {
  const { unitCount } = snapshot;
  const own = snapshot.postings(queryTerm.term);
  const { units } = own;
  const { inSource, inCode } = sourceCounts.get(own) ?? countInSource(own, snapshot.fileOfUnit, isSource);
  const weight = queryTerm.weight * (1 - PROSE_WORD_DISCOUNT * (1 - Math.sqrt((inCode + 0.5) / (inSource + 1))));
  const ownRarity = sourceUnits ? rarity(inSource, sourceUnits) : rarity(units.length, unitCount);
  const forms = queryTerm.variants.flatMap(({ term, strength }) => {
    const postings = snapshot.postings(term);
    // A common stand-in for a rare word proves little.
    const proof = Math.min(1, rarity(postings.units.length, unitCount) / rarity(units.length, unitCount));
    return postings.units.length ? [{ term, ...postings, strength: strength * proof }] : [];
  });
  return { ...queryTerm, forms, weight, mass: weight * ownRarity ** RARITY_POWER };
}

const sourceCounts = new WeakMap<Postings, { inSource: number; inCode: number }>();

/** Tests and docs repeat the public names, which would make those look common. */
function countInSource(
  postings: Postings,
  fileOfUnit: Uint32Array,
  isSource: Uint8Array,
): { inSource: number; inCode: number } {
  const { units, marks } = postings;
  let inSource = 0;
  let inCode = 0;
  for (let at = 0; at < units.length; at++) {
    const counts = isSource[fileOfUnit[units[at]]];
    inSource += counts;
    inCode += counts & +(countIn(marks[at], CODE) > 0);
  }
  sourceCounts.set(postings, { inSource, inCode });
  return { inSource, inCode };
}

/** Kept between queries, since fresh memory of this size costs more than the scoring of a rare word. */
let zeros = new Float32Array(0);

function clear(scores: Float32Array, units: Uint32Array): void {
  for (let at = 0; at < units.length; at++) scores[units[at]] = 0;
}

class TermScorer {
  /** For the current term: the best that any of its forms scored by unit, and its counts by file. */
  private readonly best: Float32Array;
  private readonly inText: Float32Array;
  private readonly inNames: Float32Array;
  private readonly isSeen: Uint8Array;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly statistics: Statistics,
    private readonly inScope: Uint8Array,
    private readonly pass: FirstPass,
  ) {
    if (zeros.length < snapshot.unitCount) zeros = new Float32Array(snapshot.unitCount);
    this.best = zeros;
    this.inText = new Float32Array(snapshot.files.length);
    this.inNames = new Float32Array(snapshot.files.length);
    this.isSeen = new Uint8Array(snapshot.files.length);
  }

  add(term: LiveTerm): void {
    const holders: number[] = [];
    let literalHolders = 0;
    for (const form of term.forms) {
      this.addToUnits(term, form, holders);
      if (form.term === term.term) literalHolders = holders.length;
    }
    for (const { units } of term.forms) clear(this.best, units);
    this.addToFiles(term, holders, term.weight * rarity(literalHolders || holders.length, this.snapshot.files.length));
    this.addToPaths(term, this.statistics.paths.stems, this.pass.file.stem);
    this.addToPaths(term, this.statistics.paths.folders, this.pass.file.folder);
  }

  private addToUnits(
    { mass, inTitle }: LiveTerm,
    { units, marks, strength }: LiveTerm['forms'][0],
    holders: number[],
  ): void {
    const { best, inText, inNames } = this;
    const {
      fileOfUnit,
      columns: { words },
    } = this.snapshot;
    const { unit: scores, unitByTitle } = this.pass;
    const perWord = UNIT.lengthShare / this.statistics.meanUnitWords;
    for (let at = 0; at < units.length; at++) {
      const unit = units[at];
      const mark = marks[at];
      const file = fileOfUnit[unit];
      const inName = countIn(mark, NAME);
      const inBody = BODY_COUNTS[mark & BODY_BITS];
      const declared = DECLARED_WORTH[(mark >>> SIGNATURE.shift) & 15];
      const count = declared + inBody / (1 - UNIT.lengthShare + perWord * words[unit]);
      const gain = (mass * strength * count) / (count + UNIT.saturation) - best[unit];
      if (gain > 0) {
        best[unit] += gain;
        scores[unit] += gain;
        if (inTitle) unitByTitle[unit] += gain;
      }
      if (!inText[file]) holders.push(file);
      inText[file] += strength * strength * (inBody || 0.1);
      inNames[file] += strength * strength * inName;
    }
  }

  private addToFiles(term: LiveTerm, holders: number[], mass: number): void {
    const { inText, inNames } = this;
    const { fileWords, meanFileWords } = this.statistics;
    const { text, title, names, coverage } = this.pass.file;
    for (const file of holders) {
      const damping = FILE.saturation * (1 - FILE.lengthShare + (FILE.lengthShare * fileWords[file]) / meanFileWords);
      const score = (mass * inText[file]) / (inText[file] + damping);
      text[file] += score;
      if (term.inTitle) title[file] += score;
      names[file] += (mass * inNames[file]) / (inNames[file] + damping / 2);
      coverage[file] += term.mass * Math.min(1, inText[file]);
      inText[file] = inNames[file] = 0;
    }
  }

  private addToPaths(term: LiveTerm, files: FilesByWord, scores: Float32Array): void {
    const { isSeen } = this;
    isSeen.fill(0);
    for (const { term: form, strength } of term.variants) {
      const named = files.with(form);
      const mass = term.weight * strength * rarity(named.length, this.snapshot.files.length);
      for (const file of named) {
        if (!isSeen[file] && this.inScope[file]) scores[file] += mass;
        isSeen[file] = 1;
      }
    }
  }
}
