import { createPatch } from 'diff';
import type { Snapshot } from '../index/snapshot.ts';
import { languageIdOf } from '../languages/detect.ts';
import { languageById } from '../languages/table.ts';
import { groupBy } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { clip, decodeText } from '../support/text.ts';
import { blobAt, runGit, withoutFilters } from '../workspace/git.ts';
import { SourceText } from '../workspace/source-text.ts';

export interface FileChange {
  path: string;
  /** Runs of lines as they are now. Where lines were only removed, a run ends before it starts. */
  ranges: [first: number, last: number][];
  /** Whether the revision has lines that are gone. */
  lostLines: boolean;
}

const WHOLE_FILE: FileChange['ranges'] = [[1, Infinity]];
const MAX_EDITED_LINES = 2000;
const ESCAPES: Record<string, string | undefined> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** What differs between a revision and the disk, untracked files included. */
export async function changesSince(
  snapshot: Snapshot,
  root: string,
  revision: string,
): Promise<{ commit: string; files: FileChange[] }> {
  // Names are UTF-8, whatever the encodings of the lines between them.
  const git = async (...args: string[]): Promise<string | undefined> => (await runGit(root, args))?.toString();
  const commit = (await git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`))?.trim();
  if (!commit)
    throw new PithError('unknown_revision', `"${clip(revision, 80)}" is no git revision of this repository.`);
  const guards = await withoutFilters(root);
  if (!guards) throw new PithError('git_failed', 'A git filter cannot be switched off.');
  const compare = [
    ...guards,
    ...['-c', 'core.quotePath=false'],
    ...['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '--relative', '--ignore-submodules'],
  ];
  const [diff, untracked] = await Promise.all([
    git(...compare, '--no-prefix', '--patch', '--unified=0', '--inter-hunk-context=0', commit, '--'),
    git('ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  if (diff === undefined)
    throw new PithError('git_failed', `git could not compare the files with ${commit.slice(0, 12)}.`);
  const added = (untracked ?? '').split('\0').filter(Boolean);
  const files: FileChange[] = [];
  // Only the patches tell what differs: git's lists of names also hold files that were merely touched.
  // A file that became a link, or the reverse, has two.
  for (const [path, patches] of groupBy(`\n${diff}`.split('\ndiff --git ').slice(1), pathOf)) {
    const patch = patches.join('\n');
    const isUndecoded = /^Binary files /m.test(patch) && languageById(languageIdOf(path));
    files.push(isUndecoded ? await decodedChange(snapshot, root, commit, path) : readPatch(path, patch));
  }
  return { commit, files: [...files, ...added.map((path) => ({ path, ranges: WHOLE_FILE, lostLines: false }))] };
}

/** To git, UTF-16 is binary. */
async function decodedChange(snapshot: Snapshot, root: string, commit: string, path: string): Promise<FileChange> {
  const file = snapshot.fileAt(path);
  const committed = file && (await blobAt(root, commit, path));
  const [before, now] = committed ? [new SourceText(decodeText(committed)), snapshot.source(file)] : [];
  const options = { context: 0, stripTrailingCr: true, maxEditLength: MAX_EDITED_LINES };
  const patch = before && now && createPatch('', before.text, now.text, '', '', options);
  return patch ? readPatch(path, patch) : { path, ranges: WHOLE_FILE, lostLines: true };
}

function readPatch(path: string, patch: string): FileChange {
  const hunks = [...patch.matchAll(/^@@ -\d+(,\d+)? \+(\d+)(?:,(\d+))? @@.*\n(?:-\s*\n)*(.{0,2})/gm)];
  return {
    path,
    ranges: hunks.flatMap(([, , first, count = 1, opening]): FileChange['ranges'] => {
      if (+count) return [[+first, +first + +count - 1]];
      // Removed lines belonged to the code above them only if they were indented. A decorator belonged to that below.
      if (opening === '-@') return [[+first + 1, +first + 1]];
      return /^-\s/.test(opening) ? [[+first + 1, +first]] : [];
    }),
    lostLines: hunks.some(([, removed]) => removed !== ',0'),
  };
}

/** A patch starts with its path twice, in C's quotes if that holds a quote, a backslash or a control character. */
function pathOf(patch: string): string {
  const [names] = patch.split('\n', 1);
  const name = names.slice(0, (names.length - 1) / 2);
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** The innermost symbols that hold a changed line. */
export function changedUnits(snapshot: Snapshot, { path, ranges }: FileChange): number[] {
  const file = snapshot.fileAt(path);
  if (!file || !languageById(file.language)) return [];
  const { symbols } = snapshot.outline(file);
  const source = snapshot.source(file);
  const owners = new Int32Array(source.lineCount + 2).fill(-1);
  symbols.forEach(({ span, endLine, isLocal }, index) => {
    if (!isLocal) owners.fill(index, source.lineAt(span[0]), endLine + 1);
  });
  const changed = new Set<number>();
  for (const [first, last] of ranges) {
    if (last < first) changed.add(owners[last]);
    for (let line = first; line <= Math.min(last, source.lineCount); line++) {
      if (/\S/.test(source.line(line))) changed.add(owners[line]);
    }
  }
  return [...changed].filter((index) => index >= 0).map((index) => file.firstUnit + index);
}
