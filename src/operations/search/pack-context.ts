import * as z from 'zod';
import { type Bookmark, Bookmarks, bookmarkHandle, isBookmark, withPieces } from '../../context/pack/bookmarks.ts';
import { buildPack, type Pack } from '../../context/pack/pack.ts';
import { hostTokens } from '../../context/sizes.ts';
import { graphOf } from '../../graph/graph.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { parseQuery, type Query } from '../../search/query.ts';
import { surroundingsOf } from '../../search/ranking/surroundings.ts';
import { PithError } from '../../support/error.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { tokenCounter } from '../../tokens/count.ts';
import { fromRoot } from '../../workspace/jail.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import type { Call } from '../call.ts';
import { unsearchedNote } from '../coverage.ts';
import { learnedFor } from '../learning.ts';
import { type Draft, defineOperation, type View } from '../operation.ts';
import { pathScope, queryText, retrievalParameters } from '../parameters.ts';
import type { Scope } from '../remote/scopes.ts';
import { AdaptedPack } from './adapted-pack.ts';
import { emptyPack, packView } from './pack-view.ts';
import { modeData, type RankingMode, rankScope, type ScopeRanking, warnIfWeak } from './ranked.ts';

const HITS = { first: 24, later: 80 };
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
    const earlier = isBookmark(input.query) ? new Bookmarks(call.engine.paths).open(input.query) : undefined;
    const { query: text, path, mode, repo_id } = earlier?.request ?? input;
    const opened = await call.open(repo_id);
    const { snapshot, repository } = opened;
    if (earlier && earlier.root !== repository.root)
      throw new PithError('not_found', `${input.query} is a page of another repository's pack. Pass the query itself.`);
    const scope = { ...opened, filter: path ? pathFilter(repository.root, path) : undefined, local: opened };
    const query = parseQuery(fromRoot(repository.root, text));
    const found = await rankForPage(call, scope, query, mode, earlier);
    if (!found) return emptyPack(['No matches.', ...unsearchedNote(opened, scope.filter)].join('\n'));
    const { ranking, best, isGuess } = found;

    const wantsSource = !!earlier || input.response_mode === 'snippets';
    // A list without source has no middle to get lost in, and a read after it is what it is for.
    const hasSource = wantsSource && (!!earlier || !isGuess);
    const listMode = input.response_mode === 'paths_only' ? 'paths_only' : 'compact';
    const isAsked = (call.args.max_tokens ?? call.args.profile) != null;
    const adapted = new AdaptedPack(call, await learnedFor(call), {
      query: text,
      language: best.language,
      isBudgetSet: isAsked || !!earlier,
    });
    if (hasSource) call.budget = adapted.budget(earlier && !isAsked ? earlier.budget : input.max_tokens);
    const pack = buildPack(graphOf(snapshot), query, ranking.hits, {
      mode: hasSource ? 'snippets' : listMode,
      budget: call.budget - FRAME_TOKENS - Math.min(MOST_CLOSING_TOKENS, call.budget * CLOSING_SHARE),
      countTokens: await tokenCounter(),
      redundancy: call.config.learning.redundancy,
      shown: earlier?.shown,
      abridge: call.deduplication?.abridgeFile,
    });
    if (pack.items.length === 0) return emptyPack('The earlier pages showed every match that a pack holds.');

    const isBudgetChosen = isAsked || !!earlier?.isBudgetChosen;
    const bookmark: Bookmark = {
      request: { query: maskSecrets(text), path, mode, repo_id },
      root: repository.root,
      budget: call.budget * (isBudgetChosen ? 1 : PAGE_GROWTH),
      isBudgetChosen,
      shown: earlier?.shown ?? {},
      hitsShown: earlier?.hitsShown ?? 0,
    };
    return pageDraft(call, snapshot, {
      pack,
      ranking,
      adapted: hasSource ? adapted : undefined,
      bookmark: wantsSource ? bookmark : undefined,
      replacesReadOf: hasSource && !earlier ? best : undefined,
    });
  },
});

/** A later page looks wider, around the hits of the first. Nothing if nothing matches. */
async function rankForPage(
  call: Call,
  scope: Scope,
  query: Query,
  mode: RankingMode,
  earlier: Bookmark | undefined,
): Promise<{ ranking: ScopeRanking; best: IndexedFile; isGuess: boolean } | undefined> {
  const settings = { limit: HITS.first, mode, expand: 'auto', diversify: !!query.shape.report } as const;
  const first = await rankScope(call, scope, query, settings);
  if (first.total === 0) return undefined;
  // Source that is probably beside the point is not worth a whole budget.
  const isGuess =
    warnIfWeak(call, query, [scope], [first]) &&
    !query.shape.report &&
    first.effectiveMode === 'keyword' &&
    first.strength < GUESS_STRENGTH;
  const wider = earlier && {
    limit: earlier.hitsShown + HITS.later,
    diversify: true,
    ...surroundingsOf(graphOf(scope.snapshot), first.hits),
  };
  const ranking = wider ? await rankScope(call, scope, query, { ...settings, ...wider }) : first;
  return { ranking, best: first.hits[0].file, isGuess };
}

interface Page {
  pack: Pack;
  ranking: ScopeRanking;
  /** Set where the page has source. */
  adapted?: AdaptedPack;
  /** The next page's, without the lines of this one. Unset where the caller wants no source. */
  bookmark?: Bookmark;
  /** What the agent would have searched and read instead cannot be known; one read of the best file is the least. */
  replacesReadOf?: IndexedFile;
}

function pageDraft(call: Call, snapshot: Snapshot, { pack, ranking, adapted, bookmark, replacesReadOf }: Page): Draft {
  const bookmarkAfter = (parts: number): Bookmark | undefined => {
    const sent = pack.pieces.slice(0, parts);
    // After a page that had room for nothing, the next would be the same.
    if (!bookmark || sent.length === 0) return undefined;
    if (!adapted) return bookmark;
    const isCut = pack.isCut || sent.length < pack.pieces.length;
    return isCut ? withPieces(bookmark, sent) : undefined;
  };
  const baseline: View['baseline'] = (countTokens) => ({
    tokens: replacesReadOf
      ? hostTokens({ hash: replacesReadOf.hash, source: snapshot.source(replacesReadOf) }, [1, Infinity], countTokens)
      : 0,
    isEstimated: true,
  });
  return {
    // The closing lines are the last parts, so they are the first to go.
    parts: pack.pieces.length + 1 + MOST_RELATED,
    onSent(shown) {
      adapted?.record(snapshot, pack.items, pack.pieces.slice(0, shown));
      const next = bookmarkAfter(shown);
      if (next) new Bookmarks(call.engine.paths).keep(next);
    },
    render(shown) {
      const next = bookmarkAfter(shown);
      const view = packView(snapshot, pack, shown, {
        order: (items) => adapted?.order(items) ?? items,
        next: next && bookmarkHandle(next),
      });
      return { ...view, data: { ...view.data, ...modeData([ranking]) }, baseline };
    },
  };
}
