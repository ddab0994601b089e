import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { termOf } from '../../index/words.ts';
import { CALLABLE_KINDS, SYMBOL_KINDS, TYPE_KINDS, unqualified } from '../../languages/facts.ts';
import type { PathFilter } from '../../workspace/path-filter.ts';
import type { Query } from '../query.ts';
import { buffersOf } from './buffers.ts';
import { highest, pickCandidates, roughScores } from './candidates.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import { type FileEvidence, gatherFileEvidence } from './file-evidence.ts';
import { type FirstPass, firstPass } from './first-pass.ts';
import { addMentions } from './mentions.ts';
import { type NameMatch, NameMatcher } from './name-match.ts';
import type { PathFacts } from './paths.ts';
import { findPointers, type Pointers } from './pointers.ts';
import { type Statistics, statisticsOf } from './statistics.ts';

export interface Candidate {
  unit: number;
  file: IndexedFile;
  path: PathFacts;
  /** Empty for a section, as is `name`. */
  kind: string;
  name: string;
  isCallable: boolean;
  isType: boolean;
  evidence: Evidence;
  nameMatch: NameMatch;
  ownerMatch: NameMatch;
  /** Its place among the first pass's source functions, from 1 for the best down. */
  lead: number;
  /** How well the units that write its name match the query. */
  mentioned: number;
  mentionedByLeader: number;
}

/** All that is known of one query's candidates, from which the signals are read. It holds until the next query. */
export interface Survey {
  snapshot: Snapshot;
  statistics: Statistics;
  query: Query;
  pass: FirstPass;
  pointers: Pointers;
  /** By unit: 0 where it does not match. */
  rough: Float32Array;
  candidates: Candidate[];
  files: Map<number, FileEvidence>;
  /** The highest first-pass score of a candidate. */
  topText: number;
  /** Set where the query is one name. Where nothing defines it, as for a setting, `writers` hold it whole. */
  wantedName?: { isDefined: boolean; writers: Set<number> };
}

export interface SurveyOptions {
  filter?: PathFilter;
  /** By unit, from an embedding model. The closest units become candidates too. */
  similarities?: Float32Array;
  /** Units that become candidates whether or not they match. */
  alsoConsider?: number[];
}

const CLOSEST_UNITS = 30;

/** A later page of a pack ranks one query twice. */
const lastPasses = new WeakMap<Snapshot, { query: Query; filter?: PathFilter; pass: FirstPass }>();

export function surveyOf(
  snapshot: Snapshot,
  query: Query,
  { filter, similarities, alsoConsider = [] }: SurveyOptions,
): Survey {
  const statistics = statisticsOf(snapshot);
  const inScope = new Uint8Array(snapshot.files.length).fill(1);
  if (filter) for (const { id, path } of snapshot.files) inScope[id] = +filter(path);
  const earlier = lastPasses.get(snapshot);
  const isSame = earlier?.query === query && earlier.filter === filter;
  const pass = isSame ? earlier.pass : firstPass(snapshot, statistics, query, inScope);
  lastPasses.set(snapshot, { query, filter, pass });
  const pointers = findPointers(snapshot, statistics, query);
  const rough = roughScores(snapshot, statistics, pass, pointers, inScope);
  const units = new Set(pickCandidates(snapshot, statistics, pass, pointers, inScope, rough));
  if (similarities) {
    const { fileOfUnit } = snapshot;
    const inReach = similarities.map(
      (value, unit) => value * inScope[fileOfUnit[unit]] * (1 + statistics.isSource[fileOfUnit[unit]]),
    );
    for (const unit of highest(inReach, CLOSEST_UNITS)) units.add(unit);
  }
  for (const unit of alsoConsider) if (inScope[snapshot.fileOfUnit[unit]]) units.add(unit);
  for (const unit of units) rough[unit] ||= Number.EPSILON;

  const slotOf = buffersOf(snapshot).slotOf.fill(-1);
  for (const [slot, unit] of [...units].entries()) slotOf[unit] = slot;
  const evidence = gatherEvidence(query, pass.terms, slotOf, units.size);
  const names = new NameMatcher(query);
  const candidates = [...units].map((unit, slot): Candidate => {
    const file = snapshot.fileOf(unit);
    const path = statistics.paths.factsOf(file.id);
    const kind: string = SYMBOL_KINDS[snapshot.columns.kind[unit]] ?? '';
    const qualified = snapshot.nameOf(unit);
    const name = unqualified(qualified);
    const isCallable = CALLABLE_KINDS.has(kind);
    return {
      unit,
      file,
      path,
      kind,
      name,
      isCallable,
      isType: TYPE_KINDS.has(kind) || kind === 'module',
      evidence: evidence[slot],
      nameMatch: names.match(name),
      ownerMatch: names.match(qualified.slice(0, qualified.length - name.length)),
      lead: isCallable && path.role === 'source' ? rough[unit] : 0,
      mentioned: 0,
      mentionedByLeader: 0,
    };
  });
  const topLead = Math.max(Number.MIN_VALUE, ...candidates.map(({ lead }) => lead));
  for (const candidate of candidates) candidate.lead = (candidate.lead / topLead) ** 4;
  const topText = Math.max(1e-6, ...candidates.map(({ unit }) => pass.unit[unit]));
  const survey = { snapshot, statistics, query, pass, pointers, rough, candidates, topText };
  addMentions(survey, slotOf);
  return { ...survey, files: gatherFileEvidence(survey, names), wantedName: wantedNameOf(survey) };
}

function wantedNameOf({ snapshot, candidates, query }: Omit<Survey, 'files'>): Survey['wantedName'] {
  const wanted = query.shape.name ? query.mentions.at(-1) : undefined;
  if (!wanted) return undefined;
  const isDefined = candidates.some(({ name, path }) =>
    [name, path.stem].some((own) => own.toLowerCase() === wanted.name.toLowerCase()),
  );
  const writers = isDefined || wanted.qualifier ? [] : snapshot.postings(termOf(wanted.name)).units;
  return { isDefined, writers: new Set(writers) };
}
