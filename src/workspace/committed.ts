import { basename, dirname, join } from 'node:path';
import { PithError } from '../support/error.ts';
import { blobAt, checkoutHolding, headCommit, runGit } from './git.ts';

/** A file as the last commit has it, or nothing if that does not have it. */
export async function committedBytes(root: string, path: string): Promise<Buffer | undefined> {
  // Asked from the file's own folder, which may lie in a nested repository.
  const folder = dirname(join(root, path));
  if (!checkoutHolding(folder)) {
    throw new PithError('not_in_git', `${path} is not in a git repository, so it has no uncommitted changes.`);
  }
  const name = basename(path);
  const bytes = await blobAt(folder, 'HEAD', name);
  if (bytes) return bytes;
  const listed = await runGit(folder, ['--literal-pathspecs', 'ls-tree', 'HEAD', '--', name]);
  const isNew = listed ? listed.length === 0 : !(await headCommit(folder)) && (await runGit(folder, ['rev-parse']));
  if (isNew) return undefined;
  throw new PithError(
    'git_failed',
    `git could not show the last commit's ${path}. Is git installed and this checkout yours?`,
  );
}
