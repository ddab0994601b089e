import * as z from 'zod';
import { type Bookmark, Bookmarks, bookmarkHandle, isBookmark, withPieces } from '../../context/pack/bookmarks.ts';
import { buildPack } from '../../context/pack/pack.ts';
import { hostTokens } from '../../context/sizes.ts';
import { graphOf } from '../../graph/graph.ts';
import { parseQuery } from '../../search/query.ts';
import { surroundingsOf } from '../../search/ranking/surroundings.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { tokenCounter } from '../../tokens/count.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import { unsearchedNote } from '../coverage.ts';
import { learnedFor } from '../learning.ts';
import { defineOperation, type View } from '../operation.ts';
import { pathScope, queryText, retrievalParameters } from '../parameters.ts';
import { AdaptedPack } from './adapted-pack.ts';
import { emptyPack, packView } from './pack-view.ts';
import { modeData, rankScope, warnIfWeak } from './ranked.ts';

const HITS = { first: 24, later: 400 };
// An agent that needs a second page is likely to need a third, and a turn costs about as much as 2,000 tokens.
const PAGE_GROWTH = 3;
const GUESS_STRENGTH = 0.25;
const MOST_RELATED = 5;
// Kept back for the reply's frame, and for the closing lines.
const FRAME_TOKENS = 24;
const CLOSING_SHARE = 0.05;
const MOST_CLOSING_TOKENS = 130;

export const packContext = defineOperation({
  name: 'pack_context',
  command: 'pack',
  toolset: 'core',
  description: 'Start here: the source that a task or bug report needs, with callers and tests, in one call.',
  purpose:
    'Gather, collect, assemble or pull together in one bundle all the relevant code, context and snippets: ' +
    'everything I need to start work on, fix, add or implement a task or feature, packed within a token budget.',
  prerequisites: [],
  followups: ['read_source', 'get_impact_slice'],
  input: z.object({
    query: queryText,
    path: pathScope,
    response_mode: z.enum(['paths_only', 'compact', 'snippets']).default('snippets'),
    mode: z.enum(['auto', 'keyword', 'semantic', 'hybrid']).default('auto'),
    ...retrievalParameters(2000),
  }),
  advertised: ['query', 'path', 'response_mode', 'max_tokens', 'repo_id'],
  positional: 'query',
  quotesRepository: true,
  async run(input, call) {
    const bookmarks = new Bookmarks(call.engine.paths);
    const earlier = isBookmark(input.query) ? bookmarks.open(input.query) : undefined;
    const { query: text, path, mode, repo_id } = earlier?.request ?? input;
    const opened = await call.open(repo_id);
    const { snapshot, repository } = opened;
    const scope = { ...opened, filter: path ? pathFilter(repository.root, path) : undefined, local: opened };
    const query = parseQuery(text);
    const settings = { limit: HITS.first, mode, expand: 'auto', diversify: !!query.shape.report } as const;
    let ranking = await rankScope(call, scope, query, settings);
    if (ranking.total === 0) return emptyPack(['No matches.', ...unsearchedNote(opened, scope.filter)].join('\n'));
    // Source that is probably beside the point is not worth a whole budget.
    const isGuess =
      warnIfWeak(call, query, [ranking]) && ranking.effectiveMode === 'keyword' && ranking.strength < GUESS_STRENGTH;
    const shownAs = earlier
      ? 'snippets'
      : isGuess && input.response_mode === 'snippets'
        ? 'compact'
        : input.response_mode;
    const best = ranking.hits[0].file;
    const graph = graphOf(snapshot);
    if (earlier) {
      const wider = { limit: HITS.later, diversify: true, ...surroundingsOf(graph, ranking.hits) };
      ranking = await rankScope(call, scope, query, { ...settings, ...wider });
    }
    const isAsked = (call.args.max_tokens ?? call.args.profile) != null;
    const adapted = new AdaptedPack(call, await learnedFor(call), {
      query: text,
      language: best.language,
      isBudgetSet: isAsked || !!earlier,
    });
    // A list without source has no middle to get lost in, and a read after it is what it is for.
    const hasSource = shownAs === 'snippets';
    if (hasSource) call.budget = adapted.budget(earlier && !isAsked ? earlier.budget : input.max_tokens);
    const pack = buildPack(graph, query, ranking.hits, {
      mode: shownAs,
      budget: call.budget - FRAME_TOKENS - Math.min(MOST_CLOSING_TOKENS, call.budget * CLOSING_SHARE),
      countTokens: await tokenCounter(),
      redundancy: call.config.learning.redundancy,
      shown: earlier?.shown,
      abridge: call.deduplication?.abridgeFile,
    });
    if (pack.items.length === 0) return emptyPack('The earlier pages showed every match that a pack holds.');
    const isBudgetChosen = isAsked || !!earlier?.isBudgetChosen;
    const request = { query: maskSecrets(text), path, mode, repo_id };
    const bookmarkAfter = (parts: number): Bookmark => ({
      request,
      budget: call.budget * (isBudgetChosen ? 1 : PAGE_GROWTH),
      isBudgetChosen,
      shown: withPieces(earlier?.shown ?? {}, hasSource ? pack.pieces.slice(0, parts) : []),
    });
    const goesOn = (parts: number): boolean =>
      (!!earlier || input.response_mode === 'snippets') &&
      parts > 0 &&
      (pack.isCut || !hasSource || parts < pack.pieces.length);
    // What the agent would have searched and read instead cannot be known; one read of the best file is the least.
    const baseline: View['baseline'] = (countTokens) => ({
      tokens:
        hasSource && !earlier
          ? hostTokens({ hash: best.hash, source: snapshot.source(best) }, [1, Infinity], countTokens)
          : 0,
      isEstimated: true,
    });
    // The closing lines are the last parts, so they are the first to go.
    return {
      parts: pack.pieces.length + 1 + MOST_RELATED,
      onSent(shown) {
        if (hasSource) adapted.record(snapshot, pack.items, pack.pieces.slice(0, shown));
        if (goesOn(shown)) bookmarks.keep(bookmarkAfter(shown));
      },
      render(shown) {
        const view = packView(snapshot, pack, shown, {
          order: (items) => (hasSource ? adapted.order(items) : items),
          next: goesOn(shown) ? bookmarkHandle(bookmarkAfter(shown)) : undefined,
        });
        return { ...view, data: { ...view.data, ...modeData([ranking]) }, baseline };
      },
    };
  },
});
