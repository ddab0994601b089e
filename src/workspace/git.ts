import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { stampAt } from '../storage/stamp.ts';
import { NEUTRAL_FOLDER } from '../support/programs.ts';

export interface GitLayout {
  /** This checkout's own git directory. */
  gitDir: string;
  /** The directory that all worktrees of the repository share. */
  commonDir: string;
}

/** The layout of the checkout whose top folder is `folder`, if it is one. */
export function gitLayout(folder: string): GitLayout | undefined {
  const dotGit = join(folder, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  const gitDir = stats?.isFile() ? followPointer(dotGit) : dotGit;
  if (!stats || !existsSync(join(gitDir, 'HEAD'))) return undefined;
  const pointer = join(gitDir, 'commondir');
  const commonDir = existsSync(pointer) ? followPointer(pointer) : gitDir;
  return { gitDir, commonDir: existsSync(commonDir) ? realpathSync.native(commonDir) : gitDir };
}

/** The top folder of the checkout that holds `folder`. */
export function checkoutHolding(folder: string): string | undefined {
  for (let current = folder; ; current = dirname(current)) {
    if (gitLayout(current)) return current;
    if (dirname(current) === current) return undefined;
  }
}

/** The main checkout of a repository, unless it is bare. */
export function mainCheckout({ commonDir }: GitLayout): string | undefined {
  return basename(commonDir) === '.git' ? dirname(commonDir) : undefined;
}

export function hasLinkedWorktrees({ commonDir }: GitLayout): boolean {
  return existsSync(join(commonDir, 'worktrees'));
}

/** Linked worktrees that still exist and point back at this repository. */
export function linkedWorktrees(layout: GitLayout): string[] {
  if (!hasLinkedWorktrees(layout)) return [];
  const records = join(layout.commonDir, 'worktrees');
  return readdirSync(records)
    .map((name) => join(records, name, 'gitdir'))
    .filter((pointer) => existsSync(pointer))
    .map((pointer) => dirname(followPointer(pointer)))
    .filter((root) => gitLayout(root)?.commonDir === layout.commonDir)
    .map((root) => realpathSync.native(root));
}

function followPointer(file: string): string {
  return resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim(),
  );
}

/** Runs a read-only git command. Resolves to nothing where git is missing or the command fails. */
export function runGit(folder: string, args: string[]): Promise<Buffer | undefined> {
  // A repository's own config may name a program as its file monitor, and a git hook's variables name another checkout.
  // A partial clone would fetch what it lacks from the network. `diff` rewrites the index even without optional locks.
  const settings = ['-c', 'core.fsmonitor=false', '-c', 'diff.autoRefreshIndex=false'];
  const guarded = ['--no-optional-locks', ...settings, '-C', resolve(folder), ...args];
  const env = {
    ...process.env,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_NO_LAZY_FETCH: '1',
  };
  return new Promise((done) => {
    execFile(
      'git',
      guarded,
      { cwd: NEUTRAL_FOLDER, env, encoding: 'buffer', maxBuffer: 256 * 1024 * 1024, windowsHide: true },
      (error, out) => done(error ? undefined : out),
    );
  });
}

/** The options that keep git from running the programs that a repository's config names as filters, if any can. */
export async function withoutFilters(folder: string): Promise<string[] | undefined> {
  const listed = await runGit(folder, ['config', '--name-only', '--get-regexp', '^filter\\.']);
  const keys = listed?.toString().split('\n').filter(Boolean) ?? [];
  return keys.some((key) => key.includes('=')) ? undefined : keys.flatMap((key) => ['-c', `${key}=`]);
}

/** The changed, staged and untracked files under a folder, relative to it. Nothing if git cannot tell. */
export async function uncommittedPaths(folder: string): Promise<string[] | undefined> {
  const [checkout, guards] = [checkoutHolding(folder), await withoutFilters(folder)];
  if (!checkout || !guards) return undefined;
  const options = ['--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules'];
  const status = await runGit(folder, [...guards, 'status', ...options, '--', '.']);
  // Each entry is two letters, a space and a path from the top of the checkout.
  const start = 3 + (checkout === folder ? 0 : relative(checkout, folder).length + 1);
  return status
    ?.toString()
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.slice(start));
}

/** A file as a revision has it. `path` is relative to `folder`. No filter or other program is run. */
export function blobAt(folder: string, revision: string, path: string): Promise<Buffer | undefined> {
  return runGit(folder, ['cat-file', 'blob', `${revision}:./${path}`]);
}

/** By folder. Starting git takes a large process longer than all the rest of an update. */
const heads = new Map<string, { stamp: string; commit: string }>();

export async function headCommit(folder: string): Promise<string | null> {
  const top = checkoutHolding(folder);
  if (!top) return null;
  const stamp = headStamp(top);
  const known = heads.get(folder);
  if (stamp && known?.stamp === stamp) return known.commit;
  const commit = (await runGit(folder, ['rev-parse', '--verify', '--quiet', 'HEAD']))?.toString().trim();
  if (stamp && commit) heads.set(folder, { stamp, commit });
  return commit ?? null;
}

/** Git changes one of these files whenever HEAD comes to mean another commit. Nothing where they cannot be read. */
function headStamp(top: string): string | undefined {
  try {
    const { gitDir, commonDir } = gitLayout(top) as GitLayout;
    const head = readFileSync(join(gitDir, 'HEAD'), 'utf8').trim();
    const names = [head.replace('ref: ', ''), 'logs/HEAD', 'packed-refs', 'reftable/tables.list'];
    return [head, ...[gitDir, commonDir].flatMap((store) => names.map((name) => stampAt(join(store, name))))].join();
  } catch {
    return undefined;
  }
}
