import { execFileSync } from 'node:child_process';
import { roleOf } from '../../src/search/file-roles.ts';
import type { Task } from './evals.ts';

/** `parent` is the code as it was before the change: the answer must be found without the change's own words. */
export interface CommitTask extends Task {
  parent: string;
}

const MAX_FILES = 5;
const MIN_WORDS = 4;
const MAX_QUERY_LENGTH = 4000;
const COMMITS_READ_PER_TASK = 20;
/** Such a message describes no behaviour. */
const CHORE = /^(revert|bump|release|fixup!|squash!|(chore|style|ci|build|docs)(\(.*\))?!?:)/i;
const TRAILER = /^([\w-]+-(by|id): |\(cherry picked from ).*$/gim;

export function git(folder: string, ...args: string[]): string {
  return execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' });
}

/** The newest commits that explain a small change to existing source files, newest first. */
export function commitTasks(folder: string, count: number): CommitTask[] {
  const log = git(
    folder,
    ...['log', '-z', '--no-merges', '--no-renames', '--no-show-signature', '--name-status'],
    ...[`--max-count=${count * COMMITS_READ_PER_TASK}`, '--format=%x00%x00%H %P%x00%B'],
  );
  const tasks: CommitTask[] = [];
  for (const [, id, parent, message, changes] of log.matchAll(/\0\0(\w+) (\w+)\0([^\0]*)\0\n((?:\w\0[^\0]+\0)+)/g)) {
    const modified = [...changes.matchAll(/(\w)\0([^\0]+)\0/g)].filter(([, status]) => status === 'M');
    const files = modified.map(([, , path]) => path).filter((path) => roleOf(path) === 'source');
    const query = message.replace(TRAILER, '').trim().slice(0, MAX_QUERY_LENGTH);
    const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(query)].filter((at) => at.isWordLike);
    if (files.length === 0 || files.length > MAX_FILES || words.length < MIN_WORDS || CHORE.test(query)) continue;
    if (tasks.push({ id, parent, query, files, symbols: [] }) === count) break;
  }
  return tasks;
}
