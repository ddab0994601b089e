import * as z from 'zod';
import { type Entry, searchEntries } from '../../memory/entries.ts';
import { searchFacts } from '../../memory/facts.ts';
import { nameText } from '../../memory/names.ts';
import { BACKGROUND_MARK, oneLine, valueText } from '../../memory/presentation.ts';
import { isoDay } from '../../support/time.ts';
import { defineOperation } from '../operation.ts';
import { offset } from '../parameters.ts';
import { excerpt } from '../render.ts';
import { addressText, entryData } from './entries.ts';
import { factViews } from './fact-view.ts';
import { memoryOf, ownerParameters, scope, visibleOwners } from './shared.ts';

const PREVIEW_LENGTH = 300;
const FACTS_SHOWN = 3;

export const memorySearch = defineOperation({
  name: 'memory_search',
  toolset: 'memory',
  description: 'Search stored values and facts, best first.',
  purpose:
    'Search my notes, look through saved memories for those that mention a keyword or subject. Did we note, write ' +
    'down or learn anything about it earlier? Do we have any notes on it, is there anything in memory, what do we ' +
    'know about it?',
  followups: ['memory_get', 'memory_link'],
  input: z.object({
    query: z.string().max(4096).default('').describe('Words, and "exact phrases"; empty lists the newest'),
    limit: z.int().min(1).max(200).default(10),
    offset: offset.pipe(z.int().max(10_000)),
    namespace: nameText.optional().describe('Default: all'),
    ...ownerParameters,
    scope: scope.optional().describe('Default: all that you can see'),
    max_tokens: z.int().min(1).default(4000).describe('Token budget'),
  }),
  advertised: ['query', 'limit', 'scope', 'namespace', 'session_id'],
  async run(input, call) {
    const { query, limit, offset, namespace } = input;
    const database = memoryOf(call);
    const owners = visibleOwners(call, input);
    const found = searchEntries(database, { owners, namespace, query, limit: offset + limit + 1 }).slice(offset);
    const project = owners.find((owner) => owner.project && !owner.session)?.project;
    const related =
      project && namespace === undefined && offset === 0 ? searchFacts(database, project, query, FACTS_SHOWN) : [];
    const facts = await factViews(call, input.repo_id, related);
    const matches = found.slice(0, limit).map(({ item, score }) => matchView(item, score, query));
    return {
      parts: matches.length + facts.length,
      render(shown) {
        const [listed, listedFacts] = [matches.slice(0, shown), facts.slice(0, Math.max(0, shown - matches.length))];
        const next = listed.length < found.length ? offset + listed.length : null;
        const lines = [
          ...listed.map(({ text }) => text),
          ...(next === null ? [] : [`More matches: offset=${next}`]),
          ...listedFacts.map(({ text }) => text),
          ...(listedFacts.length < facts.length ? ['More facts: memory_link with this query'] : []),
        ];
        return {
          text: lines.length ? [BACKGROUND_MARK, ...lines].join('\n') : 'No matches.',
          data: {
            matches: listed.map(({ data }) => data),
            facts: listedFacts.map(({ data }) => data),
            next_offset: next,
          },
        };
      },
    };
  },
});

/** A long value is cut to where it first holds a word of the query. */
function matchView(entry: Entry, score: number, query: string): { text: string; data: object } {
  const text = valueText(entry.json);
  const isWhole = text.length <= PREVIEW_LENGTH;
  const lowerCase = isWhole ? '' : text.toLowerCase();
  const words = query
    .toLowerCase()
    .split(/["\s]+/)
    .sort((a, b) => b.length - a.length);
  const column = words.map((word) => lowerCase.indexOf(word)).find((at) => at >= 0) ?? 0;
  const preview = oneLine(excerpt(text, column, PREVIEW_LENGTH), PREVIEW_LENGTH + 2);
  return {
    text: `${addressText(entry)} ${isoDay(entry.updatedAt)}: ${preview}${isWhole ? '' : ' [memory_get has all of it]'}`,
    data: {
      ...entryData(entry),
      score: Number(score.toFixed(3)),
      ...(isWhole ? { value: JSON.parse(entry.json) } : { preview }),
    },
  };
}
