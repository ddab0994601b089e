import type { CountTokens } from '../../src/tokens/count.ts';
import type { Capture } from '../shell/capture.ts';
import type { Corpus, Task } from '../support/evals.ts';
import type { Connection } from '../support/sandbox.ts';
import type { Checkout } from './checkout.ts';
import { billOf, HOST_TOKENS, type Script, Seen, search, type Turn } from './episode.ts';
import { type Gold, HEAD_LINES, hasSeen } from './gold.ts';
import type { Assignment } from './ripgrep-agent.ts';
import type { Word } from './task-words.ts';

export interface PreparedTask extends Task {
  checkout: Checkout;
  gold: Gold;
  words: Word[];
  tests: Capture;
}

export interface Agent {
  script(assignment: Assignment): Script;
  /** The tokens of the tool list and instructions that it adds to the host's. */
  toolList: number;
  runTests(capture: Capture): Turn[];
}

export async function toolListTokens({ client }: Connection, countTokens: CountTokens): Promise<number> {
  const { tools } = await client.listTools();
  const text = JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  return countTokens(text) + countTokens(client.getInstructions() ?? '');
}

/**
 * One task. The script does not depend on the answers, so one play gives the bill at two stopping points: when the start of
 * every gold function has been seen, and when all of each has.
 */
export async function replay(
  { query, checkout, words, gold, tests: capture }: PreparedTask,
  agent: Agent,
  countTokens: CountTokens,
): Promise<{ metrics: Record<string, number>; turns: Turn[] }> {
  const seen = new Seen();
  let doneAfter: number | undefined;
  const turns = await search(agent.script({ query, checkout, words, seen }), seen, (played) => {
    if (hasSeen(gold, seen, HEAD_LINES)) doneAfter ??= played;
    return doneAfter !== undefined && hasSeen(gold, seen);
  });
  const searching = turns.slice(0, doneAfter);
  const tests = agent.runTests(capture);
  const opening = agent.toolList + countTokens(query);
  const task = billOf([...searching, ...tests], opening, HOST_TOKENS, countTokens);
  const whole = billOf([...turns, ...tests], opening, HOST_TOKENS, countTokens);
  const metrics = {
    done: +(doneAfter !== undefined),
    turns: task.turns,
    calls: task.calls,
    tool_tokens: task.toolTokens,
    tool_list: agent.toolList,
    cents: task.cents,
    bare_cents: billOf([...searching, ...tests], opening, 0, countTokens).cents,
    search_turns: searching.length,
    search_cents: billOf(searching, opening, HOST_TOKENS, countTokens).cents,
    whole_done: +(doneAfter !== undefined && hasSeen(gold, seen)),
    whole_turns: whole.turns,
    whole_cents: whole.cents,
  };
  return { metrics, turns: [...turns, ...tests] };
}

/** The kinds that losses are reported by. */
export function kindOf({ set }: Corpus, { group, query, symbols }: Task): string {
  if (set !== 'bug-reports') return `${group}`;
  if (symbols.length > 1) return 'several functions';
  const name = symbols[0].name
    .replace(/\.__\w+__$/, '')
    .split('.')
    .at(-1);
  return new RegExp(`\\b${name}\\b`).test(query) ? 'one function, named' : 'one function, not named';
}
