import { CALLS_PER_TURN, type Script } from './episode.ts';
import type { PithCall } from './pith-host.ts';
import { type Assignment, ripgrepAgent } from './ripgrep-agent.ts';
import { taskText } from './task-words.ts';

export function* pithAgent(assignment: Assignment, pith: PithCall): Script {
  const query = taskText(assignment.query);
  const { seen, checkout } = assignment;
  yield [pith('pack_context', { query })];
  const [list] = yield [pith('search_source', { query, limit: 30 })];
  const places = [...list.text.matchAll(/^(\S+):(\d+)-(\d+)/gm)].map(([, path, a, b]) => ({ path, a: +a, b: Math.min(+b, +a + 100) }));
  for (let turn = 0; turn < 6; turn++) {
    const calls = [];
    while (places.length && calls.length < CALLS_PER_TURN) {
      const { path, a, b } = places.shift()!;
      if (checkout.lines(path).slice(a - 1, b).some((t, at) => t.trim() && !seen.of(path).has(a + at))) calls.push(pith('read_source', { path: `${path}:${a}-${b}` }));
    }
    if (calls.length) yield calls;
  }
  yield* ripgrepAgent(assignment);
}
