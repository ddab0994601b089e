import { HAS_BODY, HAS_DOC, IS_GENERATED, IS_LOCAL, IS_PRIVATE } from '../../index/segment.ts';
import type { FileRole } from '../file-roles.ts';
import type { FileEvidence } from './file-evidence.ts';
import type { Candidate, Survey } from './survey.ts';

type Measure = (candidate: Candidate, survey: Survey, file: FileEvidence) => number;

export interface Signal {
  /** The ablation leaves out one group at a time. */
  group: 'text' | 'name' | 'phrase' | 'links' | 'pointer' | 'file text' | 'path' | 'kind' | 'file kind' | 'role';
  about: string;
  measure: Measure;
  /** Divided by its largest value among the candidates. */
  isRelative?: true;
}

const plain = (group: Signal['group'], about: string, measure: Measure): Signal => ({ group, about, measure });
const relative = (group: Signal['group'], about: string, measure: Measure): Signal => ({
  group,
  about,
  measure,
  isRelative: true,
});
const flag = (group: Signal['group'], about: string, bit: number): Signal =>
  plain(group, about, ({ unit }, { snapshot }) => +!!(snapshot.columns.flags[unit] & bit));
const role = (name: FileRole, about: string): Signal =>
  plain('role', `${about}, unless the query asks for that`, ({ path }, { query }) =>
    path.role === name ? 1 - 1.5 * +(query.role === name) : 0,
  );
const parentOf = ({ unit }: Candidate, { snapshot }: Survey): number =>
  snapshot.columns.parentDistance[unit] ? unit - snapshot.columns.parentDistance[unit] : -1;

/** Every signal of the ranker. A candidate's points are their sum, each times its weight in `weights.json`. */
export const SIGNALS = {
  text: relative('text', 'BM25 over its name, doc comment and body', ({ unit }, { pass }) => pass.unit[unit]),
  title: relative('text', "The same for a report's first line", ({ unit }, { pass }) => pass.unitByTitle[unit] ?? 0),
  coverage: relative('text', 'How much of the query it holds', ({ evidence }) => evidence.anywhere),
  doc: plain(
    'text',
    'How much of the query opens its doc comment',
    ({ evidence }, { pass }) => evidence.summary / pass.mass,
  ),
  comments: plain(
    'text',
    'How much of the query is in its comments',
    ({ evidence }, { pass }) => evidence.comment / pass.mass,
  ),
  parent: plain(
    'text',
    'How well what holds it matches',
    (candidate, survey) => (survey.pass.unit[parentOf(candidate, survey)] ?? 0) / survey.topText,
  ),
  member: plain('text', 'How well its best member or inner function matches', bestMember),

  exact_name: plain('name', 'The query is its name, or its path', exactName),
  written_name: plain(
    'name',
    'The query is a name that nothing defines, and it writes that name whole',
    ({ unit }, { wantedName }) => +!!wantedName?.writers.has(unit),
  ),
  name: plain('name', 'How much of its name is in the query', ({ nameMatch }) => nameMatch.covered),
  name_early: plain('name', 'The query opens with a word of its name', ({ nameMatch }) => nameMatch.early),
  name_in_title: relative(
    'name',
    "A report's first line has words of its name",
    ({ evidence }) => evidence.nameInTitle,
  ),
  owner: plain('name', "How much of its class's name is in the query", ({ ownerMatch }) => ownerMatch.covered),

  phrases: relative('phrase', "It holds the query's word pairs", ({ evidence }) => evidence.phrases),
  quote: plain('phrase', 'It holds a run of words from the query, such as a message', ({ evidence }) =>
    Math.log(Math.min(6, evidence.longestRun || 1)),
  ),

  verbatim: plain(
    'phrase',
    'It holds what the query quotes, letter for letter',
    ({ unit }, { pointers }) => pointers.verbatim.get(unit) ?? 0,
  ),

  mentioned: relative('links', 'Matching code, tests or docs write its name', ({ mentioned }) => mentioned),
  used_by_best: plain('links', 'A leading function writes its name', ({ mentionedByLeader }) => mentionedByLeader),
  file_mentioned: relative('links', 'Matching code writes a name from its file', (_, __, file) => file.mentioned),
  file_tested: plain('links', 'A matching test file is named after its file', (_, __, file) => file.tested),
  file_renown: plain('links', "How widely its file's name is written", (_, __, file) => file.renown),
  folder_hits: relative('links', 'Leading functions lie in its folder', (_, __, file) => file.folderLead),

  spelled: plain(
    'pointer',
    'The query spells this function as code',
    ({ unit, isCallable }, { pointers }) => +isCallable * Math.sqrt(pointers.named.get(unit) ?? 0),
  ),
  qualified: plain(
    'pointer',
    'The query spells it with its class or module',
    ({ unit }, { pointers }) => pointers.qualified.get(unit) ?? 0,
  ),
  owner_spelled: plain(
    'pointer',
    'The query spells its class',
    (candidate, survey) => survey.pointers.named.get(parentOf(candidate, survey)) ?? 0,
  ),
  frame: plain(
    'pointer',
    'It is in a stack trace, the nearer the failure the more',
    ({ unit }, { pointers }) => pointers.framed.get(unit) ?? 0,
  ),
  file_frame: plain(
    'pointer',
    'Its file is in a stack trace',
    ({ file }, { pointers }) => pointers.fileFramed.get(file.id) ?? 0,
  ),
  file_defines: plain('pointer', 'Its file defines names that the query spells', ({ file }, { pointers }) =>
    Math.log1p(pointers.fileDefines.get(file.id) ?? 0),
  ),
  file_spelled: plain(
    'pointer',
    "The query gives its file's path or module",
    ({ file }, { pointers }) => pointers.fileNamed.get(file.id) ?? 0,
  ),

  file_text: relative('file text', 'BM25 over its whole file', ({ file }, { pass }) => pass.file.text[file.id]),
  file_title: relative(
    'file text',
    "The same for a report's first line",
    ({ file }, { pass }) => pass.file.title[file.id],
  ),
  file_symbols: relative(
    'file text',
    'BM25 over the names that its file declares',
    ({ file }, { pass }) => pass.file.names[file.id],
  ),
  file_coverage: relative(
    'file text',
    'How much of the query its file holds',
    ({ file }, { pass }) => pass.file.coverage[file.id],
  ),
  file_hits: relative('file text', 'Its file has several strong matches', (_, __, file) =>
    Math.log1p(file.strongUnits),
  ),
  file_lead: plain(
    'file text',
    "How near its file's best match is to the best of all; below zero it shifts trust from one match to the file",
    (_, __, file) => Math.min(1, file.bestUnit),
  ),
  file_type: plain('file text', 'Its file declares a type that the query names', (_, __, file) => file.typeMatch),

  file_name: plain('path', "How much of its file's name is in the query", (_, __, file) => file.nameMatch.covered),
  file_name_rare: relative(
    'path',
    'The same, for rare words',
    ({ file: { id } }, { pass }, file) => file.nameMatch.covered ** 2 * pass.file.stem[id],
  ),
  file_name_early: plain(
    'path',
    "The query opens with its file's name",
    (_, __, { nameMatch }) => nameMatch.covered * nameMatch.early,
  ),
  folder: relative(
    'path',
    "The query's words are in its folders' names",
    ({ file }, { pass }) => pass.file.folder[file.id],
  ),

  callable: plain('kind', 'It is a function or method', ({ isCallable }) => +isCallable),
  constructs: plain(
    'kind',
    'It is a constructor',
    ({ kind, name }) => +(kind === 'constructor' || name === '__init__'),
  ),
  type: plain('kind', 'It is a type', ({ isType }) => +isType),
  has_body: flag('kind', 'It is more than a declaration', HAS_BODY),
  has_doc: flag('kind', 'It has a doc comment, and so more words to match by chance', HAS_DOC),
  private: flag('kind', 'It is private', IS_PRIVATE),
  local: flag('kind', 'It is declared inside a function', IS_LOCAL),
  size: plain('kind', 'Its length', ({ unit }, { snapshot }) => Math.log1p(snapshot.columns.words[unit]) / 5),

  file_size: plain(
    'file kind',
    "Its file's length",
    ({ file }, { statistics }) => Math.log1p(statistics.fileWords[file.id]) / 5,
  ),
  depth: plain('file kind', 'How deep its file lies', ({ path }) => Math.min(path.depth, 12) / 4),
  entry_file: plain(
    'file kind',
    "Its file is a folder's index, which often only re-exports",
    ({ path }) => +path.isFolderEntry,
  ),
  header_file: plain(
    'file kind',
    'Its file is for declarations',
    ({ file }) => +/\.(d\.[cm]?ts|pyi|h)$/.test(file.path),
  ),

  generated: flag('role', 'Its file says that it is generated', IS_GENERATED),
  test: role('test', 'It is a test'),
  example: role('example', 'It is an example or benchmark'),
  docs: role('docs', 'It is documentation'),
  vendored: role('vendored', 'It is vendored'),
  data: role('data', 'It is data or configuration'),
} satisfies Record<string, Signal>;

export type SignalName = keyof typeof SIGNALS;
export const SIGNAL_NAMES = Object.keys(SIGNALS) as SignalName[];

// Source sets the scale, so that a long test does not flatten it; other files may pass it by this much.
const MAX_RELATIVE = 1.7;

/** One column a signal, one row a candidate. */
export function measureSignals(survey: Survey): Float32Array[] {
  const { candidates } = survey;
  const files = candidates.map(({ file }) => survey.files.get(file.id) as FileEvidence);
  return Object.values<Signal>(SIGNALS).map(({ measure, isRelative }) => {
    const column = new Float32Array(candidates.length);
    let scale = 0;
    for (let slot = 0; slot < column.length; slot++) {
      column[slot] = measure(candidates[slot], survey, files[slot]);
      scale = Math.max(scale, candidates[slot].path.role === 'source' ? column[slot] : column[slot] / MAX_RELATIVE);
    }
    if (isRelative && scale > 0) for (let slot = 0; slot < column.length; slot++) column[slot] /= scale;
    return column;
  });
}

function bestMember({ unit }: Candidate, { snapshot, pass, topText }: Survey): number {
  const { parentDistance } = snapshot.columns;
  let best = 0;
  for (let next = unit + 1; parentDistance[next] && next - parentDistance[next] >= unit; next++)
    best = Math.max(best, pass.unit[next]);
  return best / topText;
}

function exactName({ unit, name, kind }: Candidate, { query, pointers }: Survey): number {
  if (pointers.located.size) return pointers.located.get(unit) ?? 0;
  if (query.literals[0] === name) return 1;
  const wanted = query.shape.name ? query.mentions.at(-1) : undefined;
  if (!wanted || name.toLowerCase() !== wanted.name.toLowerCase() || kind === 'heading') return 0;
  return (name === wanted.name ? 1 : 0.5) + (pointers.qualified.has(unit) ? 0.5 : 0);
}
