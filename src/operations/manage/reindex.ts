import * as z from 'zod';
import { compareText } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import { defineOperation } from '../operation.ts';
import { detail, repoId } from '../parameters.ts';

const CHANGES = ['added', 'changed', 'removed'] as const;

export const reindex = defineOperation({
  name: 'reindex',
  command: 'index',
  toolset: 'manage',
  description: 'Build or refresh the index now. Other tools keep it fresh by themselves.',
  input: z.object({
    repo_id: repoId,
    dry_run: z.boolean().default(false).describe('Only report what would be read'),
    full: z.boolean().default(false).describe('Parse every file again'),
    verify_hashes: z.boolean().default(false).describe('Hash every file, whatever its size and times say'),
    workers: z.int().min(1).max(64).optional().describe('Parser threads'),
    response_mode: detail,
  }),
  advertised: ['repo_id', 'dry_run', 'full'],
  async run({ repo_id, dry_run: dryRun, full, verify_hashes: verifyHashes, workers, response_mode }, call) {
    const repository = call.repositories.find(repo_id);
    const summary = await call.update(repository, { dryRun, full, verifyHashes, workers, signal: call.session.signal });
    const counts = CHANGES.map((change) => `${summary[change].length} ${change}`).join(', ');
    const data: Record<string, unknown> = { repo_id: repository.id, dry_run: dryRun, parsed: summary.parsed };
    for (const change of CHANGES) data[change] = summary[change].length;
    let heading = `${repository.id}, dry run: ${counts}.`;
    if (!dryRun) {
      const { snapshot, index } = await call.open(repo_id);
      const [files, skipped] = [snapshot.files.length, index.skipped().length];
      Object.assign(data, { files, skipped });
      heading = `${repository.id}: ${plural(files, 'file')} indexed, ${skipped} skipped (${counts}; ${summary.parsed} parsed).`;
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
