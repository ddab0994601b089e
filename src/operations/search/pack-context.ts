import * as z from 'zod';
import type { Item } from '../../context/pack/items.ts';
import { buildPack, type Pack } from '../../context/pack/pack.ts';
import type { Piece } from '../../context/pack/pieces.ts';
import { headingOf, neighboursOf, sourceOf } from '../../context/pack/render.ts';
import { hostTokens } from '../../context/sizes.ts';
import { graphOf } from '../../graph/graph.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { parseQuery } from '../../search/query.ts';
import { groupBy } from '../../support/collections.ts';
import { tokenCounter } from '../../tokens/count.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import { unsearchedNote } from '../coverage.ts';
import { learnedFor } from '../learning.ts';
import { defineOperation, type View } from '../operation.ts';
import { pathScope, queryText, retrievalParameters } from '../parameters.ts';
import { locationData } from '../render.ts';
import { AdaptedPack } from './adapted-pack.ts';
import { modeData, rankScope, warnIfWeak } from './ranked.ts';

const HITS = 24;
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
  async run({ query: text, path, response_mode, mode, repo_id, max_tokens }, call) {
    const opened = await call.open(repo_id);
    const { snapshot, repository } = opened;
    const filter = path ? pathFilter(repository.root, path) : undefined;
    const query = parseQuery(text);
    const ranking = await rankScope(call, { ...opened, filter, local: opened }, query, {
      limit: HITS,
      mode,
      expand: 'auto',
      diversify: !!query.shape.report,
    });
    if (ranking.total === 0) {
      const note = ['No matches.', ...unsearchedNote(opened, filter)].join('\n');
      return { text: note, data: { items: [], related: [], keywords: [], note } };
    }
    // Source that is probably beside the point is not worth a whole budget.
    const isGuess =
      warnIfWeak(call, query, [ranking]) && ranking.effectiveMode === 'keyword' && ranking.strength < GUESS_STRENGTH;
    const shownAs = isGuess && response_mode === 'snippets' ? 'compact' : response_mode;
    const best = ranking.hits[0].file;
    const adapted = new AdaptedPack(call, await learnedFor(call), { query: text, language: best.language });
    // A list without source has no middle to get lost in, and a read after it is what it is for.
    const hasSource = shownAs === 'snippets';
    if (hasSource) call.budget = adapted.budget(max_tokens);
    const budget = call.budget - FRAME_TOKENS - Math.min(MOST_CLOSING_TOKENS, call.budget * CLOSING_SHARE);
    const pack = buildPack(graphOf(snapshot), query, ranking.hits, {
      mode: shownAs,
      budget,
      countTokens: await tokenCounter(),
      redundancy: call.config.learning.redundancy,
      abridge: call.deduplication?.abridgeFile,
    });
    // What the agent would have searched and read instead cannot be known; one read of the best file is the least.
    const baseline: View['baseline'] = (countTokens) => ({
      tokens:
        shownAs === 'snippets'
          ? hostTokens({ hash: best.hash, source: snapshot.source(best) }, [1, Infinity], countTokens)
          : 0,
      isEstimated: true,
    });
    // The closing lines are the last parts, so they are the first to go.
    return {
      parts: pack.pieces.length + 1 + MOST_RELATED,
      onSent: (shown) => hasSource && adapted.record(snapshot, pack.items, pack.pieces.slice(0, shown)),
      render(shown) {
        const view = packView(snapshot, pack, shown, (items) => (hasSource ? adapted.order(items) : items));
        return { ...view, data: { ...view.data, ...modeData([ranking]) }, baseline };
      },
    };
  },
});

function packView(
  snapshot: Snapshot,
  { items, pieces, keywords }: Pack,
  parts: number,
  order: (items: Item[]) => Item[],
): View {
  const byItem = groupBy(pieces.slice(0, parts), ({ item }) => item);
  const shown = items.filter((item) => byItem.has(item));
  const left = items.filter((item) => !byItem.has(item));
  const closingParts = Math.max(0, parts - pieces.length);
  const related = left.slice(0, Math.max(0, closingParts - 1));
  const shownKeywords = closingParts > 0 ? keywords : [];
  const isTaken = ({ file }: Item, line: number): boolean =>
    pieces.slice(0, parts).some(({ item, lines }) => item.file === file && lines.includes(line));
  const blocks = shown.map((item) =>
    itemView(snapshot, item, byItem.get(item) as Piece[], (line) => isTaken(item, line)),
  );
  const closing = [
    related.length > 0 &&
      `related: ${related.map(({ file, unit }) => `${file.path}:${unit.line} ${unit.symbol?.name ?? ''}`.trimEnd()).join('; ')}`,
    shownKeywords.length > 0 && `grep: ${shownKeywords.join(' ')}`,
    left.length > related.length && `${left.length - related.length} more matches: raise max_tokens, or search_source`,
  ].filter(Boolean);
  return {
    text: [...order(shown).map((item) => blocks[shown.indexOf(item)].text), closing.join('\n')]
      .filter(Boolean)
      .join(pieces[0]?.lines.length ? '\n\n' : '\n'),
    data: {
      items: blocks.map(({ data }) => data),
      related: related.map(({ file, unit }) => locationData(file.path, unit, unit.symbol)),
      keywords: shownKeywords,
      omitted: left.length,
    },
    files: shown.map(({ file }) => file),
  };
}

function itemView(snapshot: Snapshot, item: Item, pieces: Piece[], isTaken: (line: number) => boolean): View {
  const { file, unit, reach, reason } = item;
  const lines = pieces.flatMap(({ lines, surroundings = [] }) => [
    ...lines,
    ...surroundings.filter((line) => !isTaken(line)),
  ]);
  const source = sourceOf(snapshot, item, lines, unit.endLine);
  return {
    text: [headingOf(item), source, ...pieces.map(neighboursOf)].filter(Boolean).join('\n'),
    data: {
      ...locationData(file.path, { line: unit.line, endLine: reach[1] }, unit.symbol),
      reason,
      source: source || undefined,
      neighbours: pieces.some(({ neighbours }) => neighbours)
        ? pieces.flatMap(({ neighbours }) => neighbours ?? [])
        : undefined,
    },
  };
}
