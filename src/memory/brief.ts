import type { StatePaths } from '../config/paths.ts';
import type { Database } from '../storage/database.ts';
import { groupBy } from '../support/collections.ts';
import { clip } from '../support/text.ts';
import { isoDay } from '../support/time.ts';
import { tokenCounter } from '../tokens/count.ts';
import { largestWithin } from '../tokens/fit.ts';
import type { Repository } from '../workspace/repositories.ts';
import { defaultTask, openTasks, taskState } from './checkpoints.ts';
import { GLOBAL, listEntries } from './entries.ts';
import { listFacts } from './facts.ts';
import { BACKGROUND_MARK, oneLine, valueText } from './presentation.ts';
import { hasMemory, openMemory } from './store.ts';

export const BRIEF_TOKENS = 300;

/** One short statement. Lower ranks are kept first; groups print in the order in which they are gathered. */
interface Item {
  group: string;
  text: string;
  rank: number;
}

const ITEMS_PER_GROUP = 4;
const ITEM_LENGTH = 140;
const MAX_ITEMS = 60;

/** For a session-start hook: the brief for a repository, or nothing where nothing is stored. */
export async function wakeUpBrief(
  paths: StatePaths,
  { root, family }: Pick<Repository, 'root' | 'family'>,
  agentId?: string,
): Promise<string | undefined> {
  if (!hasMemory(paths)) return undefined;
  const database = openMemory(paths);
  try {
    return await briefOf(database, family, defaultTask(agentId, root));
  } finally {
    database.close();
  }
}

/** `task` leads if it is open, else the most recent open task. */
export async function briefOf(
  database: Database,
  project: string,
  task: string,
  budget = BRIEF_TOKENS,
): Promise<string | undefined> {
  const items = database.read(() => [
    ...taskItems(database, project, task),
    ...factItems(database, project),
    ...noteItems(database, project),
  ]);
  if (items.length === 0) return undefined;
  const ranked = items.toSorted((a, b) => a.rank - b.rank).slice(0, MAX_ITEMS);
  const render = (count: number): string => {
    const kept = new Set(ranked.slice(0, count));
    const groups = [
      ...groupBy(
        items.filter((item) => kept.has(item)),
        ({ group }) => group,
      ),
    ];
    const lines = groups.map(
      ([group, members]) => `${group}: ${members.map(({ text }) => oneLine(text, ITEM_LENGTH)).join('; ')}`,
    );
    const isWhole = count === items.length && items.every(({ rank }) => rank < Infinity);
    const more = isWhole
      ? []
      : ['More: memory_checkpoint action=show, memory_link, memory_search (or: pith memory list).'];
    return [BACKGROUND_MARK, ...lines, ...more].join('\n');
  };
  const most = ranked.filter(({ rank }) => rank < Infinity).length;
  // No token is shorter than a byte, so a small brief needs no tokenizer.
  if (Buffer.byteLength(render(most)) <= budget) return render(most);
  const countTokens = await tokenCounter();
  return render(
    Math.max(
      0,
      largestWithin(budget, most, (count) => countTokens(render(count))),
    ),
  );
}

/** Later members of a group rank lower, so that every group gets a turn. Those past its size are only counted. */
function group(name: string, texts: string[], rank: number): Item[] {
  return texts
    .filter(Boolean)
    .slice(0, ITEMS_PER_GROUP + 1)
    .map((text, position) => ({
      group: name,
      text,
      rank: position < ITEMS_PER_GROUP ? rank + 3 * position : Infinity,
    }));
}

function taskItems(database: Database, project: string, preferred: string): Item[] {
  const open = openTasks(database, project);
  const name = open.includes(preferred) ? preferred : open[0];
  const state = name === undefined ? undefined : taskState(database, project, name);
  if (!state) return [];
  return [
    ...group(`Task ${clip(name, 40)} (${isoDay(state.updatedAt)})`, [state.goal || 'no goal saved', state.notes], 0),
    ...group(' planned next', state.next, 0.1),
    ...group(' blocked by', state.blockers, 0.2),
    ...group(' decided', state.decisions.toReversed(), 1),
    ...group(' done', state.done.toReversed(), 2),
    ...group(' files', state.files.toReversed(), 2.5),
    ...group(
      'Other open tasks',
      open.filter((other) => other !== name),
      4,
    ),
  ];
}

function factItems(database: Database, project: string): Item[] {
  const newestFirst = listFacts(database, project).sort((a, b) => b.id - a.id);
  return [...groupBy(newestFirst, ({ topic }) => topic)].flatMap(([topic, facts], position) => {
    const decisionsFirst = facts.sort((a, b) => +(a.kind !== 'decision') - +(b.kind !== 'decision'));
    const texts = decisionsFirst.map(
      ({ text, createdAt }) => `${oneLine(text, ITEM_LENGTH - 15)} (${isoDay(createdAt)})`,
    );
    return group(`On ${clip(topic, 40)}`, texts, 3 + position);
  });
}

function noteItems(database: Database, project: string): Item[] {
  const notesOf = (owner: string): string[] =>
    listEntries(database, { project: owner, session: '', limit: ITEMS_PER_GROUP + 1 }).map(
      ({ key, json, updatedAt }) => `${clip(key, 40)} = ${oneLine(valueText(json), 80)} (${isoDay(updatedAt)})`,
    );
  return [...group('Project notes', notesOf(project), 3.5), ...group('Global notes', notesOf(GLOBAL.project), 5)];
}
