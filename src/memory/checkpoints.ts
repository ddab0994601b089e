import { basename } from 'node:path';
import type { Database } from '../storage/database.ts';
import { gitLayout } from '../workspace/git.ts';

/** What changed since the last checkpoint. `done`, `decisions` and `files` add to what is there; the rest replace it. */
export interface Progress {
  goal?: string;
  notes?: string;
  done?: string[];
  next?: string[];
  blockers?: string[];
  decisions?: string[];
  files?: string[];
}

export interface Checkpoint {
  task: string;
  agent: string;
  createdAt: number;
  /** It closes its task; a later checkpoint of that name starts afresh. */
  isFinal: boolean;
  progress: Progress;
}

export interface TaskState extends Required<Progress> {
  task: string;
  agent: string;
  updatedAt: number;
  checkpoints: number;
  isFinished: boolean;
}

type Row = Omit<Checkpoint, 'isFinal' | 'progress'> & { isFinal: number; json: string };

/** Checkpoints are only ever added, so agents that share a task cannot overwrite each other's. */
export function addCheckpoint(database: Database, project: string, checkpoint: Checkpoint): void {
  const { task, agent, createdAt, isFinal, progress } = checkpoint;
  const values = [project, task, agent, createdAt, +isFinal, JSON.stringify(progress)];
  database.run('INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?)', ...values);
}

/** Oldest first. */
export function listCheckpoints(database: Database, project: string, task?: string): Checkpoint[] {
  const sql = `SELECT task, agent, createdAt, isFinal, json FROM checkpoints
    WHERE project = ?1 AND ${task === undefined ? '?2 IS NULL' : 'task = ?2'} ORDER BY createdAt, id`;
  return database
    .all<Row>(sql, project, task ?? null)
    .map(({ json, isFinal, ...rest }) => ({ ...rest, isFinal: !!isFinal, progress: JSON.parse(json) }));
}

export function taskState(database: Database, project: string, task: string): TaskState | undefined {
  const all = listCheckpoints(database, project, task);
  const run = all.slice(all.slice(0, -1).findLastIndex(({ isFinal }) => isFinal) + 1);
  const last = run.at(-1);
  if (!last) return undefined;
  const gathered = (field: 'done' | 'decisions' | 'files'): string[] => [
    ...new Set(run.flatMap(({ progress }) => progress[field] ?? [])),
  ];
  let [goal, notes, next, blockers] = ['', '', [] as string[], [] as string[]];
  for (const { progress } of run) {
    const stillToDo = next.filter((step) => !progress.done?.includes(step));
    ({ goal = goal, notes = notes, next = stillToDo, blockers = blockers } = progress);
  }
  const lists = { done: gathered('done'), decisions: gathered('decisions'), files: gathered('files') };
  const about = {
    task,
    agent: last.agent,
    updatedAt: last.createdAt,
    checkpoints: run.length,
    isFinished: last.isFinal,
  };
  return { ...about, goal, notes, next, blockers, ...lists };
}

/** Unfinished tasks, the most recently saved first. */
export function openTasks(database: Database, project: string): string[] {
  const sql = `SELECT task FROM (
      SELECT task, isFinal, createdAt, id, row_number() OVER (PARTITION BY task ORDER BY createdAt DESC, id DESC) AS age
      FROM checkpoints WHERE project = ?
    ) WHERE age = 1 AND NOT isFinal ORDER BY createdAt DESC, id DESC`;
  return database.all<{ task: string }>(sql, project).map(({ task }) => task);
}

export function deleteTask(database: Database, project: string, task: string): boolean {
  return database.run('DELETE FROM checkpoints WHERE project = ? AND task = ?', project, task).changes > 0;
}

/** Where a caller names no task: a named agent and a linked worktree each have their own. */
export function defaultTask(agentName: string | undefined, root: string): string {
  const layout = gitLayout(root);
  return agentName ?? (layout && layout.gitDir !== layout.commonDir ? basename(root) : 'main');
}

export function renameTask(database: Database, project: string, task: string, name: string): void {
  database.run('UPDATE checkpoints SET task = ? WHERE project = ? AND task = ?', name, project, task);
}
