import * as z from 'zod';
import { graphOf } from '../../graph/graph.ts';
import { resolutionRates } from '../../graph/rates.ts';
import { countBy, sum } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import { headCommit } from '../../workspace/git.ts';
import { embeddingStatus } from '../embeddings/status.ts';
import { keptBeside } from '../graph/kept.ts';
import { defineOperation } from '../operation.ts';
import { detail, offset, repoId } from '../parameters.ts';
import { pageFooter } from '../render.ts';

const COMPACT_SKIPPED = 20;
const LINES_SAMPLED = { compact: 10_000, full: 500_000 };
const BULK_REASON = 'binary';

export const getIndexStatus = defineOperation({
  name: 'get_index_status',
  command: 'status',
  toolset: 'manage',
  description: 'What is indexed, at which commit, and which files were skipped and why.',
  purpose:
    'Is the index up to date, current, fresh, stale or behind, has indexing finished? Its state, statistics, size ' +
    'and coverage: how many files are indexed, when it was last built, which are missing, excluded or left out.',
  followups: ['reindex'],
  input: z.object({ repo_id: repoId, response_mode: detail, offset: offset.describe('Skipped files to pass over') }),
  async run({ repo_id, response_mode, offset }, call) {
    const opened = await call.open(repo_id);
    const { repository, index, snapshot } = opened;
    const embeddings = await embeddingStatus(call, opened);
    const head = await headCommit(repository.root);
    const commit = index.run?.commit ?? null;
    const { files } = snapshot;
    const skipped = index.skipped().sort((a, b) => +(a.reason === BULK_REASON) - +(b.reason === BULK_REASON));
    const keep = keptBeside(opened, 'rates', call);
    const edges = await keep(response_mode, async () =>
      resolutionRates(graphOf(snapshot), LINES_SAMPLED[response_mode]),
    );
    const status = {
      commit_sha: commit,
      head_changed_since_index: index.run !== undefined && commit !== head,
      indexed_at: index.run ? new Date(index.run.finishedAt).toISOString() : null,
      files: files.length,
      lines: sum(files.map(({ content }) => content.lineCount)),
      symbols: sum(files.map(({ content }) => content.symbolCount)),
      languages: countBy(files, ({ language }) => language),
      files_with_syntax_errors: files.filter(({ content }) => content.hasSyntaxErrors).length,
      edge_resolution: edges,
      embeddings: embeddings.status,
      skipped_by_reason: countBy(skipped, ({ reason }) => reason),
    };
    const summary = [
      `${repository.id}: ${plural(status.files, 'file')}, ${plural(status.lines, 'line')}, ${plural(status.symbols, 'symbol')}`,
      commit &&
        `commit: ${commit.slice(0, 12)}${status.head_changed_since_index ? ' (HEAD has moved since; no file differs)' : ''}`,
      files.length > 0 && `languages: ${listCounts(status.languages)}`,
      status.files_with_syntax_errors > 0 &&
        `parsed in part, for syntax errors: ${plural(status.files_with_syntax_errors, 'file')}`,
      edges.calls > 0 &&
        `calls in ${edges.files_examined} of ${plural(edges.files_total, 'parsed file')}: ${listCounts(edges.by_status)}`,
      `embeddings: ${embeddings.summary}`,
      skipped.length > 0 && `skipped: ${listCounts(status.skipped_by_reason)}`,
    ].filter(Boolean);
    const listable = skipped.slice(offset, response_mode === 'full' ? undefined : offset + COMPACT_SKIPPED);
    return {
      parts: listable.length,
      render(shown) {
        const listed = listable.slice(0, shown);
        const footer = pageFooter({ offset, shown, total: skipped.length }, 'skipped');
        return {
          text: [...summary, ...listed.map(({ path, reason }) => ` ${path} (${reason})`), ...footer].join('\n'),
          data: { ...status, skipped: listed, skipped_total: skipped.length },
        };
      },
    };
  },
});

function listCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ');
}
