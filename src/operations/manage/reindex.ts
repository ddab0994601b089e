import * as z from 'zod';
import { EMBEDDING_PROVIDERS } from '../../config/embeddings.ts';
import { openEmbeddings } from '../../embeddings/service.ts';
import { describeProvider } from '../../embeddings/settings.ts';
import { compareText } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import { indexEmbeddings, requestedSettings } from '../embeddings/indexing.ts';
import { defineOperation } from '../operation.ts';
import { detail, repoId } from '../parameters.ts';

const CHANGES = ['added', 'changed', 'removed'] as const;

export const reindex = defineOperation({
  name: 'reindex',
  command: 'index',
  toolset: 'manage',
  // It can switch on an embedding provider.
  mutates: true,
  description: 'Build or refresh the index now. Other tools keep it fresh by themselves.',
  purpose:
    'Rebuild the index, refresh the index, update the index or regenerate it. Force a rescan, re-index, re-parse ' +
    'or sync of the repository, again from scratch.',
  followups: ['get_index_status'],
  input: z.object({
    repo_id: repoId,
    dry_run: z.boolean().default(false).describe('Only report what would change'),
    full: z.boolean().default(false).describe('Parse every file again'),
    verify_hashes: z.boolean().default(false).describe('Hash every file, whatever its size and times say'),
    workers: z.int().min(1).max(64).optional().describe('Parser threads'),
    index_embeddings: z.boolean().optional().describe('Switch semantic search on or off for this repository'),
    embedding_provider: z.enum(EMBEDDING_PROVIDERS).optional().describe("Command line only: instead of the config's"),
    response_mode: detail,
  }),
  advertised: ['repo_id', 'dry_run', 'full', 'index_embeddings'],
  async run(input, call) {
    const { repo_id, dry_run: dryRun, full, verify_hashes: verifyHashes, workers, response_mode } = input;
    const repository = call.repositories.find(repo_id);
    const provider = requestedSettings(call, repository, input);
    if (input.index_embeddings === false && !dryRun)
      call.engine.service(openEmbeddings).choices.switchOff(repository.family);
    const summary = await call.update(repository, { dryRun, full, verifyHashes, workers, signal: call.session.signal });
    const counts = CHANGES.map((change) => `${summary[change].length} ${change}`).join(', ');
    const data: Record<string, unknown> = { repo_id: repository.id, dry_run: dryRun, parsed: summary.parsed };
    for (const change of CHANGES) data[change] = summary[change].length;
    let heading = `${repository.id}, dry run: ${counts}.`;
    if (dryRun && provider) heading += `\nembeddings: would use ${describeProvider(provider)}`;
    if (!dryRun) {
      const opened = call.openAsIndexed(repository);
      const { snapshot, index } = opened;
      const embeddings = await indexEmbeddings(call, opened, input);
      const [files, skipped] = [snapshot.files.length, index.skipped().length];
      Object.assign(data, { files, skipped }, embeddings.data);
      heading = `${repository.id}: ${plural(files, 'file')} indexed, ${skipped} skipped (${counts}; ${summary.parsed} parsed).`;
      if (embeddings.text) heading += `\n${embeddings.text}`;
    }
    const paths = CHANGES.flatMap((change) => summary[change].map((path) => ({ path, change })));
    const listable = response_mode === 'full' ? paths.sort((a, b) => compareText(a.path, b.path)) : [];
    return {
      parts: listable.length,
      render(shown) {
        const listed = listable.slice(0, shown);
        const rest = shown < listable.length ? [` and ${listable.length - shown} more`] : [];
        return {
          text: [heading, ...listed.map(({ path, change }) => ` ${change} ${path}`), ...rest].join('\n'),
          data: { ...data, paths: response_mode === 'full' ? listed : undefined },
        };
      },
    };
  },
});
