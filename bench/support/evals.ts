import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJsonLines } from './run-log.ts';

export const EVAL_SETS = ['locate', 'concepts', 'bug-reports'] as const;
export type EvalSet = (typeof EVAL_SETS)[number];

export interface GoldSymbol {
  path: string;
  name: string;
  line?: number;
}

export interface Task {
  id: string;
  group?: string;
  query: string;
  files: string[];
  symbols: GoldSymbol[];
}

/** The tasks on one repository at one commit. */
export interface Corpus {
  set: EvalSet;
  repo: string;
  folder: string;
  /** The folder inside it that searches are limited to. */
  scope?: string;
  tasks: Task[];
}

interface SetFile {
  repo: string;
  commit: string;
  root?: string;
  tasks: (Omit<Task, 'symbols'> & { symbols?: [string, string, number][] })[];
}

type BugReport = Omit<Task, 'symbols'> & { repo: string; commit: string; functions: string[] };

/** A checkout is the folder `OWNER+NAME@COMMIT` in `checkouts`, with the first 12 digits of the commit. */
export function loadCorpora(evals: string, checkouts: string, set: EvalSet): Corpus[] {
  const locate = (repo: string, commit: string): Pick<Corpus, 'set' | 'repo' | 'folder'> => {
    const folder = resolve(checkouts, `${repo.replace('/', '+')}@${commit.slice(0, 12)}`);
    if (!existsSync(folder)) throw new Error(`Check out ${repo} at ${commit} in ${folder}`);
    return { set, repo, folder };
  };
  if (set === 'bug-reports') {
    return readJsonLines<BugReport>(join(evals, 'bug-reports.jsonl')).map(
      ({ repo, commit, id, query, files, functions }) => {
        const symbols = functions.map((entry) => entry.split(':')).map(([path, name]) => ({ path, name }));
        return { ...locate(repo, commit), tasks: [{ id, query, files, symbols }] };
      },
    );
  }
  return readdirSync(join(evals, set)).map((name) => {
    const { repo, commit, root, tasks } = JSON.parse(readFileSync(join(evals, set, name), 'utf8')) as SetFile;
    return {
      ...locate(repo, commit),
      scope: root || undefined,
      tasks: tasks.map((task) => ({
        ...task,
        symbols: (task.symbols ?? []).map(([path, name, line]) => ({ path, name, line })),
      })),
    };
  });
}
