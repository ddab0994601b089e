import type { Result, Script } from './episode.ts';
import type { PithCall } from './pith-host.ts';
import { type Assignment, ripgrepAgent } from './ripgrep-agent.ts';
import { taskText } from './task-words.ts';

const MOST_PAGES = 6;
const FILES_READ = 2;
const WORDS_ASKED = 6;

export const PITH_SCRIPTS = { pages: pagingAgent, reads: readingAgent };

/** Does what the replies say: a pack, and then its next pages. After that it greps. */
function* pagingAgent(assignment: Assignment, pith: PithCall): Script {
  const [first] = yield [pith('pack_context', { query: taskText(assignment.query) })];
  yield* nextPages(first, pith);
  yield* ripgrepAgent(assignment);
}

/**
 * Looks closer at what the first pack names and asks again in other words, before it turns the page. Its replies
 * overlap, which gives adaptation more to work on.
 */
function* readingAgent(assignment: Assignment, pith: PithCall): Script {
  const [first] = yield [pith('pack_context', { query: taskText(assignment.query) })];
  const items = [...first.text.matchAll(/^(\S+):(\d+)-\d+ \S+ \(/gm)];
  const query = assignment.words
    .slice(0, WORDS_ASKED)
    .map(({ written }) => written)
    .join(' ');
  if (items.length > 0 && query) {
    const paths = [...new Set(items.map(([, path]) => path))].slice(0, FILES_READ);
    yield [
      pith('inspect_symbol', { query: `${items[0][1]}:${items[0][2]}` }),
      ...paths.map((path) => pith('read_source', { path, query })),
    ];
    yield [pith('pack_context', { query })];
  }
  yield* nextPages(first, pith);
  yield* ripgrepAgent(assignment);
}

function* nextPages(first: Result, pith: PithCall): Script {
  let reply = first;
  for (let page = 1; page < MOST_PAGES; page++) {
    const query = /next: query=(\S+)$/m.exec(reply.text)?.[1];
    if (!query) return;
    [reply] = yield [pith('pack_context', { query })];
  }
}
