import { sum } from '../../src/support/collections.ts';
import type { CountTokens } from '../../src/tokens/count.ts';

/** A line of source that a reply printed. */
export interface ShownLine {
  path: string;
  line: number;
  text: string;
}

export interface Result {
  text: string;
  lines: ShownLine[];
}

export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
  run(): Promise<Result>;
}

/** An agent. It yields the calls of each turn and gets their results. It is never told the answers. */
export type Script = Generator<ToolCall[], void, Result[]>;

export interface Turn {
  calls: { tool: string; args: Record<string, unknown>; text: string }[];
}

export const CALLS_PER_TURN = 4;
export const MOST_SEARCH_TURNS = 12;

/** The lines that an agent has been shown. */
export class Seen {
  private readonly files = new Map<string, Map<number, string>>();

  add(lines: ShownLine[]): void {
    for (const { path, line, text } of lines) this.files.set(path, this.of(path).set(line, text));
  }

  of(path: string): Map<number, string> {
    return this.files.get(path) ?? new Map();
  }

  paths(): string[] {
    return [...this.files.keys()];
  }
}

export async function playTurn(calls: ToolCall[], seen: Seen): Promise<{ turn: Turn; results: Result[] }> {
  const results: Result[] = [];
  for (const call of calls) results.push(await call.run());
  seen.add(results.flatMap(({ lines }) => lines));
  return { turn: { calls: calls.map(({ tool, args }, at) => ({ tool, args, text: results[at].text })) }, results };
}

/** Plays turns until `isDone`, which is told how many have been played, or until the script or its turns run out. */
export async function search(script: Script, seen: Seen, isDone: (turns: number) => boolean): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (let step = script.next([]); !step.done; ) {
    if (step.value.length > CALLS_PER_TURN) throw new Error(`A turn has ${step.value.length} calls.`);
    const { turn, results } = await playTurn(step.value, seen);
    turns.push(turn);
    if (isDone(turns.length) || turns.length === MOST_SEARCH_TURNS) break;
    step = script.next(results);
  }
  return turns;
}

/** In US dollars a million tokens: Claude Sonnet 4.5's list prices, with the five-minute cache. */
const PRICE = { cacheWrite: 3.75, cacheRead: 0.3, output: 15 };
/** The host's own prompt and tools. They are in the cache before the task starts. */
export const HOST_TOKENS = 15_000;
const THOUGHT_TOKENS = 60;
const CALL_FRAME_TOKENS = 20;
const ANSWER_TOKENS = 150;

export interface Bill {
  /** Requests to the model, with the one that gives the answer. */
  turns: number;
  calls: number;
  toolTokens: number;
  cents: number;
}

/** Each request reads the history from the cache, and writes to it what is new. `opening` is the task and the tool list. */
export function billOf(turns: Turn[], opening: number, hostTokens: number, countTokens: CountTokens): Bill {
  let [cached, fresh, cost, toolTokens] = [hostTokens, opening, 0, 0];
  const request = (output: number): void => {
    cost += cached * PRICE.cacheRead + fresh * PRICE.cacheWrite + output * PRICE.output;
    cached += fresh;
    fresh = output;
  };
  for (const { calls } of turns) {
    request(THOUGHT_TOKENS + sum(calls.map(({ args }) => CALL_FRAME_TOKENS + countTokens(JSON.stringify(args)))));
    const replies = sum(calls.map(({ text }) => countTokens(text)));
    toolTokens += replies;
    fresh += replies;
  }
  request(ANSWER_TOKENS);
  return { turns: turns.length + 1, calls: sum(turns.map(({ calls }) => calls.length)), toolTokens, cents: cost / 1e4 };
}
