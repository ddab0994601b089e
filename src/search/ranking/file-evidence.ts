import { termOf } from '../../index/words.ts';
import { groupBy, sum } from '../../support/collections.ts';
import { highest } from './candidates.ts';
import type { NameMatch, NameMatcher } from './name-match.ts';
import type { Candidate, Survey } from './survey.ts';

/** What speaks for a file as a whole. */
export interface FileEvidence {
  bestUnit: number;
  strongUnits: number;
  nameMatch: NameMatch;
  typeMatch: number;
  mentioned: number;
  /** How well a test file of the same name matches. */
  tested: number;
  /** How many of the leading candidates share its folder. */
  folderLead: number;
  /** How widely its name is written. */
  renown: number;
}

const BEST_TEST_FILES = 10;

export function gatherFileEvidence(survey: Omit<Survey, 'files'>, names: NameMatcher): Map<number, FileEvidence> {
  const { snapshot, pass, candidates, topText } = survey;
  const tested = testedStems(survey);
  const folderOf = ({ file: { path } }: Candidate): string => path.slice(0, path.lastIndexOf('/') + 1);
  const folderLeads = new Map(
    [...groupBy(candidates, folderOf)].map(([folder, group]) => [folder, sum(group.map(({ lead }) => lead))]),
  );
  const files = new Map<number, FileEvidence>();
  for (const [id, group] of groupBy(candidates, ({ file }) => file.id)) {
    const [{ file, path }] = group;
    let [bestUnit, strongUnits] = [0, 0];
    for (let unit = file.firstUnit; unit < file.firstUnit + file.content.unitCount; unit++) {
      const share = pass.unit[unit] / topText;
      bestUnit = Math.max(bestUnit, share);
      strongUnits += share * share * share;
    }
    const mentions = snapshot.count(termOf(path.stem.replace(/\W/g, '')));
    files.set(id, {
      bestUnit,
      strongUnits,
      nameMatch: names.match(path.stem),
      typeMatch: Math.max(
        ...group.map(
          ({ isType, nameMatch, evidence }) => (+isType * nameMatch.covered ** 2 * evidence.name) / pass.mass,
        ),
      ),
      mentioned: Math.max(...group.map(({ mentioned }) => mentioned)),
      tested: path.role === 'source' ? (tested.get(path.stem.toLowerCase()) ?? 0) : 0,
      folderLead: folderLeads.get(folderOf(group[0])) ?? 0,
      renown: Math.log1p(mentions) / Math.log(snapshot.unitCount + 1),
    });
  }
  return files;
}

/** A test that matches points at the file that it is named after. */
function testedStems({
  pass: {
    file: { text, title },
  },
  statistics: { paths },
}: Omit<Survey, 'files'>): Map<string, number> {
  const scores = text.map((score, file) => paths.isTest[file] * (score + title[file]));
  const stems = new Map<string, number>();
  for (const [place, file] of highest(scores, BEST_TEST_FILES).entries()) {
    const stem = paths
      .factsOf(file)
      .stem.replace(/^test_|[._-]?(tests?|spec)$/i, '')
      .toLowerCase();
    if (!stems.has(stem)) stems.set(stem, 1 / Math.sqrt(1 + place));
  }
  return stems;
}
