import type { Snapshot } from '../index/snapshot.ts';
import { languageById } from '../languages/table.ts';
import { PithError } from '../support/error.ts';
import { clip, decodeText } from '../support/text.ts';
import { runGit, withoutFilters } from '../workspace/git.ts';

export interface FileChange {
  path: string;
  /** Runs of lines as they are now. Where lines were only removed, a run ends before it starts. */
  ranges: [first: number, last: number][];
  /** Whether the revision has lines that are gone. */
  lostLines: boolean;
}

const WHOLE_FILE: FileChange['ranges'] = [[1, Infinity]];

/** What differs between a revision and the disk, untracked files included. */
export async function changesSince(root: string, revision: string): Promise<{ commit: string; files: FileChange[] }> {
  const git = async (...args: string[]): Promise<string | undefined> => {
    const output = await runGit(root, args);
    return output && decodeText(output);
  };
  const commit = (await git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`))?.trim();
  if (!commit)
    throw new PithError('unknown_revision', `"${clip(revision, 80)}" is no git revision of this repository.`);
  const guards = await withoutFilters(root);
  if (!guards) throw new PithError('git_failed', 'A git filter cannot be switched off.');
  const compare = [
    ...guards,
    ...['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '--relative', '--ignore-submodules'],
  ];
  const [diff, untracked] = await Promise.all([
    git(...compare, '--raw', '-z', '--patch', '--unified=0', '--inter-hunk-context=0', commit, '--'),
    git('ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  if (diff === undefined)
    throw new PithError('git_failed', `git could not compare the files with ${commit.slice(0, 12)}.`);
  const added = (untracked ?? '').split('\0').filter(Boolean);
  return {
    commit,
    files: [...readDiff(diff), ...added.map((path) => ({ path, ranges: WHOLE_FILE, lostLines: false }))],
  };
}

/** The raw records give each path unquoted, in the order of the patches that follow them. */
function readDiff(output: string): FileChange[] {
  const split = output.indexOf('\0\0');
  const fields = output.slice(0, Math.max(0, split)).split('\0');
  const patches = output
    .slice(split + 2)
    .split(/^diff --git /m)
    .slice(1);
  const changes: FileChange[] = [];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    // A file that became a link, or the reverse, has two patches.
    const patch = patches.splice(0, fields[at].endsWith('T') ? 2 : 1).join('');
    const hunks = [...patch.matchAll(/^@@ -\d+(,\d+)? \+(\d+)(?:,(\d+))? @@.*\n(?:-\s*\n)*(.{0,2})/gm)];
    changes.push({
      path: fields[at + 1],
      ranges: hunks.flatMap(([, , first, count = 1, opening]): FileChange['ranges'] => {
        if (+count) return [[+first, +first + +count - 1]];
        // Removed lines belonged to the code above them only if they were indented. A decorator belonged to that below.
        if (opening === '-@') return [[+first + 1, +first + 1]];
        return /^-\s/.test(opening) ? [[+first + 1, +first]] : [];
      }),
      lostLines: hunks.some(([, removed]) => removed !== ',0'),
    });
  }
  return changes;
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
