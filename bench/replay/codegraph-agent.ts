import type { Connection } from '../support/sandbox.ts';
import { numberedRows } from './checkout.ts';
import type { Script, ToolCall } from './episode.ts';
import { type Assignment, ripgrepAgent } from './ripgrep-agent.ts';
import { taskText } from './task-words.ts';

const TOOL = 'codegraph_explore';
const NAMES = 8;

/**
 * Follows codegraph's instructions: the question first, then the task's names, then the matching names in the gaps of
 * those replies, twice. After that it greps.
 */
export function* codegraphAgent(assignment: Assignment, { call }: Connection): Script {
  const explore = (query: string): ToolCall => ({
    tool: TOOL,
    args: { query },
    async run() {
      const { text } = await call(TOOL, { query });
      return { text, lines: numberedRows(text.split(/\r?\n/), /^(\d+)\t/, (row) => /^\*\*`([^`]+)`\*\*/.exec(row)?.[1]) };
    },
  });
  const { query, words } = assignment;
  const worth = (name: string): number =>
    words.reduce((total, { text, weight }) => total + (name.toLowerCase().includes(text) ? weight : 0), 0);
  const replies = yield [explore(taskText(query))];
  const asked = new Set(words.slice(0, NAMES).map(({ written }) => written));
  if (asked.size > 0) replies.push(...(yield [explore([...asked].join(' '))]));
  for (let round = 0; round < 2; round++) {
    const named = replies.flatMap(({ text }) => [...text.matchAll(/(\w+)`? \(\S+:\d+\)/g)].map(([, name]) => name));
    const names = [...new Set(named)]
      .filter((name) => !asked.has(name) && worth(name) > 0)
      .sort((a, b) => worth(b) - worth(a))
      .slice(0, NAMES);
    if (names.length === 0) break;
    for (const name of names) asked.add(name);
    replies.push(...(yield [explore(names.join(' '))]));
  }
  yield* ripgrepAgent(assignment);
}
