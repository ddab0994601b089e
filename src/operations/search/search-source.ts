import * as z from 'zod';
import { LineSelector } from '../../search/line-selector.ts';
import { parseQuery } from '../../search/query.ts';
import { rank } from '../../search/rank.ts';
import { searchText } from '../../search/text-search.ts';
import { sum } from '../../support/collections.ts';
import { unsearchedNote } from '../coverage.ts';
import { defineOperation } from '../operation.ts';
import { offset, pathScope, queryText, retrievalParameters } from '../parameters.ts';
import { openScopes, type Scope } from '../remote/scopes.ts';
import { pageData, pageFooter } from '../render.ts';
import { type Hit, hitData, hitText, rankedHit, textHit } from './hits.ts';

const input = z.object({
  query: queryText.describe('A name, a sentence or a whole bug report'),
  path: pathScope,
  mode: z.enum(['auto', 'keyword', 'exact', 'regex']).default('auto'),
  limit: z.int().min(1).max(1000).default(10),
  offset,
  response_mode: z.enum(['paths_only', 'compact', 'snippets']).default('compact'),
  ...retrievalParameters(4000),
});

type Input = z.output<typeof input>;

interface Found {
  hits: Hit[];
  total: number;
}

export const searchSource = defineOperation({
  name: 'search_source',
  command: 'search',
  toolset: 'core',
  description: 'Find code by name or behaviour. Ranked symbols with location, signature and matching lines.',
  purpose:
    'Where is something implemented, handled, set or used, where do we do it? Find the code that does it, look ' +
    'for the place or the logic responsible for a feature, error message or bug. Search or grep the source for ' +
    'every occurrence or mention of a string, literal text or regex pattern.',
  followups: ['inspect_symbol', 'read_source'],
  input,
  advertised: ['query', 'path', 'mode', 'limit', 'offset', 'repo_id'],
  positional: 'query',
  quotesRepository: true,
  async run(input, call) {
    const scopes = await openScopes(call, input);
    let isRanked = input.mode !== 'exact' && input.mode !== 'regex';
    let found = isRanked ? findRanked(scopes, input) : findText(scopes, input);
    // Punctuation and parts of words are not in the index.
    if (found.total === 0 && input.mode === 'auto') [found, isRanked] = [findText(scopes, input), false];
    const { hits, total } = found;
    const showRepository = input.repo_id === '*';
    const nothing = total
      ? []
      : ['No matches.', ...scopes.flatMap(({ local, filter }) => (local ? unsearchedNote(local, filter) : []))];
    return {
      parts: hits.length,
      render(shown) {
        const page = { offset: input.offset, shown, total };
        const listed = hits.slice(0, shown);
        const footer = pageFooter(page, isRanked ? 'matches' : 'matching lines');
        return {
          text: [...listed.map((hit) => hitText(hit, showRepository)), ...footer, ...nothing].join('\n'),
          data: {
            hits: listed.map((hit) => hitData(hit, showRepository)),
            ...pageData(page),
            note: nothing.join(' ') || undefined,
          },
          files: listed.map(({ repoId, file }) => ({
            path: showRepository ? `${repoId}:${file.path}` : file.path,
            hash: file.hash,
          })),
        };
      },
    };
  },
});

function findRanked(scopes: Scope[], { query: text, offset, limit, response_mode }: Input): Found {
  const query = parseQuery(text);
  const rankings = scopes.map((scope) => ({
    scope,
    selector: new LineSelector(query, scope.snapshot),
    ...rank(scope.snapshot, query, { limit: offset + limit, filter: scope.filter }),
  }));
  const hits = rankings
    .flatMap(({ hits, scope, selector }) => hits.map((ranked) => ({ ranked, scope, selector })))
    .sort((a, b) => b.ranked.score - a.ranked.score)
    .slice(offset, offset + limit)
    .map(({ ranked, scope, selector }, position) => rankedHit(scope, ranked, selector, position, response_mode));
  return { hits, total: sum(rankings.map(({ total }) => total)) };
}

function findText(scopes: Scope[], { query, mode, offset, limit, response_mode }: Input): Found {
  const results = scopes.map((scope) => ({
    scope,
    ...searchText(scope.snapshot, query, { isRegex: mode === 'regex', limit: offset + limit, filter: scope.filter }),
  }));
  const hits = results
    .flatMap(({ matches, scope }) => matches.map((match) => ({ match, scope })))
    .slice(offset, offset + limit)
    .map(({ match, scope }) => textHit(scope, match, response_mode));
  return { hits, total: sum(results.map(({ total }) => total)) };
}
