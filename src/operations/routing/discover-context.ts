import * as z from 'zod';
import { tokenCounter } from '../../tokens/count.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import { unsearchedNote } from '../coverage.ts';
import { defineOperation } from '../operation.ts';
import { pathScope, retrievalParameters } from '../parameters.ts';
import { request } from './parameters.ts';

export const DEFAULT_CANDIDATES = 20;

export const discoverContextOperation = defineOperation({
  name: 'discover_context',
  toolset: 'routing',
  description: 'List the code that a request may need, each piece with its relevance and token cost.',
  purpose:
    'Suggest or propose candidate files and symbols that might be relevant or worth attaching to a prompt: a ' +
    'scored shortlist of possible context candidates.',
  followups: ['plan_context'],
  input: z.object({
    request,
    max_candidates: z.int().min(1).max(200).default(DEFAULT_CANDIDATES),
    path: pathScope,
    ...retrievalParameters(8000),
  }),
  advertised: ['request', 'max_candidates', 'path', 'repo_id'],
  quotesRepository: true,
  async run({ request, max_candidates: limit, path, repo_id }, call) {
    const [{ discoverContext }, opened, countTokens] = await Promise.all([
      import('../../routing/discover.ts'),
      call.open(repo_id),
      tokenCounter(),
    ]);
    const filter = path ? pathFilter(opened.repository.root, path) : undefined;
    const found = discoverContext(opened.snapshot, request, { limit, filter }, countTokens);
    const nothing = found.length ? [] : ['No candidates.', ...unsearchedNote(opened, filter)];
    return {
      parts: found.length,
      render(shown) {
        // A dependency that was cut from the list would make its dependant impossible to plan.
        const ids = new Set(found.slice(0, shown).map(({ id }) => id));
        const listed = found
          .slice(0, shown)
          .map((candidate) => ({ ...candidate, depends_on: candidate.depends_on?.filter((id) => ids.has(id)) ?? [] }));
        const lines = listed.map(({ id, symbol, relevance, tokens, depends_on }) =>
          [`${id}${symbol ? ` ${symbol}` : ''}`, `relevance ${relevance}`, `${tokens} tokens`]
            .concat(depends_on.map((needed) => `depends on ${needed}`))
            .join(', '),
        );
        const notes = shown < found.length ? [`${found.length - shown} more do not fit: raise max_tokens.`] : nothing;
        return {
          text: [...lines, ...notes].join('\n'),
          data: { candidates: listed, total: found.length, note: notes.join(' ') || undefined },
          files: listed.flatMap((candidate) => opened.snapshot.fileAt(candidate.path) ?? []),
          quotesNothing: true,
        };
      },
    };
  },
});
