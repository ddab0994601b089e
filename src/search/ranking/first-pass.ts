import type { Snapshot } from '../../index/snapshot.ts';
import { sum } from '../../support/collections.ts';
import type { Query, QueryTerm } from '../query.ts';
import { buffersOf } from './buffers.ts';
import type { FilesByWord } from './paths.ts';
import { rarity, type Statistics } from './statistics.ts';
import { profileOf, type TermProfile } from './term-profile.ts';

interface Form extends TermProfile {
  term: string;
  strength: number;
}

/** A query term with the postings of each of its variants that the repository holds. */
export interface LiveTerm extends QueryTerm {
  forms: Form[];
  /** Its weight times its rarity. */
  mass: number;
}

const FILE_FIELDS = ['text', 'title', 'names', 'stem', 'folder', 'coverage'] as const;

/** BM25 scores of everything, by unit or file number. The snapshot's next query writes over those of units. */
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
const FILE = { saturation: 2, lengthShare: 0.75 };
// Plain English is rare in code, so full rarity would let one stray word outweigh the subject.
const RARITY_POWER = 0.7;
const PROSE_WORD_DISCOUNT = 0.3;

/** `inScope` is 1 for each file that may be returned. */
export function firstPass(snapshot: Snapshot, statistics: Statistics, query: Query, inScope: Uint8Array): FirstPass {
  const all = query.terms.map((term) => liveTerm(snapshot, statistics, term));
  const isHeld = ({ forms, term }: LiveTerm): boolean =>
    forms.length > 0 || statistics.paths.stems.with(term).length > 0;
  const terms = all
    .filter(isHeld)
    .sort((a, b) => b.mass - a.mass)
    .slice(0, MAX_TERMS);
  const { scores, titleScores, bestForm } = buffersOf(snapshot);
  const pass: FirstPass = {
    terms,
    mass: sum(terms.map(({ mass }) => mass)) || 1,
    unknownMass: sum(all.filter((term) => !isHeld(term)).map(({ mass }) => mass)),
    unit: scores.fill(0),
    unitByTitle: titleScores.subarray(0, query.shape.report ? undefined : 0).fill(0),
    file: Object.fromEntries(
      FILE_FIELDS.map((field) => [field, new Float32Array(snapshot.files.length)]),
    ) as FirstPass['file'],
  };
  const files = new FileScorer(snapshot, statistics, inScope, pass);
  for (const term of terms) {
    addToUnits(term, pass.unit, bestForm);
    if (term.inTitle) addToUnits(term, pass.unitByTitle, bestForm);
    files.add(term);
  }
  return pass;
}

function liveTerm(snapshot: Snapshot, { sourceUnits }: Statistics, queryTerm: QueryTerm): LiveTerm {
  const { unitCount } = snapshot;
  const { units, inSource, inCode } = profileOf(snapshot, queryTerm.term);
  const weight = queryTerm.weight * (1 - PROSE_WORD_DISCOUNT * (1 - Math.sqrt((inCode + 0.5) / (inSource + 1))));
  const ownRarity = sourceUnits ? rarity(inSource, sourceUnits) : rarity(units.length, unitCount);
  const forms = queryTerm.variants.flatMap(({ term, strength }) => {
    const profile = profileOf(snapshot, term);
    // A common stand-in for a rare word proves little.
    const proof = Math.min(1, rarity(profile.units.length, unitCount) / rarity(units.length, unitCount));
    return profile.units.length ? [{ term, ...profile, strength: strength * proof }] : [];
  });
  return { ...queryTerm, forms, weight, mass: weight * ownRarity ** RARITY_POWER };
}

/** A unit earns by the best of a term's forms that it holds. `best` is all zeros before and after. */
function addToUnits({ forms, mass }: LiveTerm, scores: Float32Array, best: Float32Array): void {
  // The commonest comes last, where nothing needs noting.
  const rarer = forms.toSorted((a, b) => a.units.length - b.units.length);
  const commonest = rarer.pop();
  for (const form of rarer) {
    addGains(form, mass, scores, best);
    noteBest(form, mass, best);
  }
  if (commonest) addGains(commonest, mass, scores, best);
  for (const { units } of rarer) clear(best, units);
}

function addGains({ units, shares, strength }: Form, mass: number, scores: Float32Array, best: Float32Array): void {
  const worth = mass * strength;
  for (let at = 0; at < units.length; at++) {
    const gain = worth * shares[at] - best[units[at]];
    // The gain where it is positive, without a branch.
    scores[units[at]] += (gain + Math.abs(gain)) / 2;
  }
}

function noteBest({ units, shares, strength }: Form, mass: number, best: Float32Array): void {
  const worth = mass * strength;
  for (let at = 0; at < units.length; at++) best[units[at]] = Math.max(best[units[at]], worth * shares[at]);
}

function clear(scores: Float32Array, units: Uint32Array): void {
  for (let at = 0; at < units.length; at++) scores[units[at]] = 0;
}

class FileScorer {
  /** The current term's counts by file. */
  private readonly inText: Float32Array;
  private readonly inNames: Float32Array;
  private readonly isSeen: Uint8Array;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly statistics: Statistics,
    private readonly inScope: Uint8Array,
    private readonly pass: FirstPass,
  ) {
    this.inText = new Float32Array(snapshot.files.length);
    this.inNames = new Float32Array(snapshot.files.length);
    this.isSeen = new Uint8Array(snapshot.files.length);
  }

  add(term: LiveTerm): void {
    const holders: number[] = [];
    let literalHolders = 0;
    for (const form of term.forms) {
      this.count(form, holders);
      if (form.term === term.term) literalHolders = holders.length;
    }
    this.addToFiles(term, holders, term.weight * rarity(literalHolders || holders.length, this.snapshot.files.length));
    this.addToPaths(term, this.statistics.paths.stems, this.pass.file.stem);
    this.addToPaths(term, this.statistics.paths.folders, this.pass.file.folder);
  }

  private count(form: Form, holders: number[]): void {
    const { inText, inNames } = this;
    const { files, strength } = form;
    for (let at = 0; at < files.length; at++) {
      const file = files[at];
      if (!inText[file]) holders.push(file);
      inText[file] += strength * strength * form.inText[at];
      inNames[file] += strength * strength * form.inNames[at];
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
