import * as z from 'zod';
import { LineSelector } from '../../search/line-selector.ts';
import { parseQuery } from '../../search/query.ts';
import { similarNames } from '../../search/similar-names.ts';
import { searchText } from '../../search/text-search.ts';
import { sum } from '../../support/collections.ts';
import { fromRoot } from '../../workspace/jail.ts';
import { globFilter } from '../../workspace/path-filter.ts';
import type { Call } from '../call.ts';
import { unsearchedNote } from '../coverage.ts';
import { defineOperation } from '../operation.ts';
import { exhaustive, offset, pathScope, queryText, retrievalParameters } from '../parameters.ts';
import { openScopes, type Scope } from '../remote/scopes.ts';
import { pageData, pageFooter } from '../render.ts';
import { type Hit, hitData, hitsText, rankedHit, textHit } from './hits.ts';
import { modeData, type RankingMode, rankScope, warnIfWeak } from './ranked.ts';

const input = z.object({
  query: queryText.describe('A name, a sentence or a whole bug report'),
  path: pathScope,
  mode: z.enum(['auto', 'keyword', 'semantic', 'hybrid', 'exact', 'regex']).default('auto'),
  limit: z.int().min(1).max(1000).default(10),
  offset,
  response_mode: z.enum(['paths_only', 'compact', 'snippets']).default('compact'),
  expand: z
    .enum(['auto', 'none', 'graph'])
    .default('auto')
    .describe("auto: implementations of matching declarations. graph: also the best hits' callers and callees"),
  explain: z.boolean().default(false).describe("Show each signal's share of a hit's points"),
  exhaustive,
  ...retrievalParameters(4000),
});

/** `*.yml` or `src/test_*`, but not `*args` or `a*b`. */
const GLOB = /^(?=.*\*)(?=.*[./])(?=.*\w)[\p{L}\p{N}_*?./{},@-]{3,200}$/u;

type Input = z.output<typeof input>;

interface Found {
  hits: Hit[];
  total: number;
  noun: string;
  data: Record<string, unknown>;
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
  advertised: ['query', 'path', 'mode', 'limit', 'offset', 'max_tokens', 'repo_id'],
  positional: 'query',
  quotesRepository: true,
  async run(input, call) {
    const scopes = await openScopes(call, input);
    const found = await find(call, scopes, input);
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
        const footer = pageFooter(page, found.noun);
        return {
          text: [...hitsText(listed, showRepository), ...footer, ...nothing].join('\n'),
          data: {
            hits: listed.map((hit) => hitData(hit, showRepository)),
            ...pageData(page),
            ...found.data,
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

async function find(call: Call, scopes: Scope[], input: Input): Promise<Found> {
  const { mode, query } = input;
  if (mode === 'exact' || mode === 'regex') return findText(call, scopes, input);
  const files = mode === 'auto' && GLOB.test(query) ? findFiles(scopes, input) : undefined;
  if (files?.total) return files;
  const place = scopes.reduce((text, { local }) => (local ? fromRoot(local.repository.root, text) : text), query);
  const ranked = await findRanked(call, scopes, { ...input, query: place }, mode);
  const isMiss = ranked.total === 0 || (call.warnings.has('weak_match') && !/\s/.test(query));
  if (mode !== 'auto' || !isMiss) return ranked;
  // Punctuation and parts of words are not in the index.
  const literal = findText(call, scopes, input);
  if (literal.total > 0) {
    call.warnings.delete('weak_match');
    return literal;
  }
  const [meant] =
    parseQuery(query).shape.name && !query.includes('/')
      ? scopes.flatMap(({ snapshot }) => similarNames(snapshot, query.trim()))
      : [];
  // A name that is spelt right may only lie outside `path`.
  if (!meant || meant === query.trim()) return ranked;
  const corrected = await findRanked(call, scopes, { ...input, query: meant }, mode);
  if (corrected.total === 0) return ranked;
  call.warnings.set('weak_match', `Nothing is defined with that name. These are the hits for ${meant}.`);
  return { ...corrected, data: { ...corrected.data, corrected_query: meant } };
}

function findFiles(scopes: Scope[], { query, offset, limit }: Input): Found {
  const hits = scopes.flatMap(({ repository, snapshot, filter }) => {
    const fits = globFilter(query);
    return snapshot.files
      .filter(({ path }) => fits(path) && (filter?.(path) ?? true))
      .map(
        (file): Hit => ({
          repoId: repository.id,
          file,
          unit: { line: 1, endLine: Math.max(1, file.content.lineCount) },
          lines: [],
        }),
      );
  });
  return {
    hits: hits.slice(offset, offset + limit),
    total: hits.length,
    noun: 'files',
    data: { effective_mode: 'keyword' },
  };
}

async function findRanked(call: Call, scopes: Scope[], input: Input, mode: RankingMode): Promise<Found> {
  const { offset, limit, response_mode, explain, expand } = input;
  const query = parseQuery(input.query);
  const rankings = await Promise.all(
    scopes.map((scope) => rankScope(call, scope, query, { limit: offset + limit, mode, expand })),
  );
  warnIfWeak(call, query, scopes, rankings);
  const hits = rankings
    .flatMap(({ hits, strength }, index) => {
      const scope = scopes[index];
      const selector = new LineSelector(query, scope.snapshot, call.config.learning.redundancy);
      // Points compare only within a repository, so each is weighed by how much of the query it holds.
      return hits.map((ranked) => ({ ranked, scope, selector, order: ranked.score * (strength + 0.01) ** 2 }));
    })
    .sort((a, b) => b.order - a.order)
    .slice(offset, offset + limit)
    .map(({ ranked, scope, selector }, position) => ({
      ...rankedHit(scope, ranked, selector, position, response_mode),
      signals: explain ? ranked.explain() : undefined,
    }));
  return { hits, total: sum(rankings.map(({ total }) => total)), noun: 'matches', data: modeData(rankings) };
}

function findText(
  call: Call,
  scopes: Scope[],
  { query, mode, offset, limit, response_mode, exhaustive }: Input,
): Found {
  const results = scopes.map((scope) => ({
    scope,
    ...searchText(scope.snapshot, query, {
      isRegex: mode === 'regex',
      limit: offset + limit,
      filter: scope.filter,
      exhaustive,
    }),
  }));
  if (results.some(({ isTotalExact }) => !isTotalExact))
    call.warnings.set('not_exhaustive', 'More lines match than were counted. exhaustive=true counts all.');
  const hits = results
    .flatMap(({ matches, scope }) => matches.map((match) => ({ match, scope })))
    .slice(offset, offset + limit)
    .map(({ match, scope }) => textHit(scope, match, response_mode));
  const data = { effective_mode: mode === 'regex' ? mode : 'exact' };
  return { hits, total: sum(results.map(({ total }) => total)), noun: 'matching lines', data };
}
