import { once } from 'node:events';
import { Option } from 'commander';
import { exportLines } from '../../graph/export.ts';
import { DEFAULT_CONFIDENCE, graphOf } from '../../graph/graph.ts';
import { PithError } from '../../support/error.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import type { DefineCommand } from '../commands.ts';
import { runGoverned } from '../governed.ts';
import { progressDisplay } from '../progress.ts';

interface GraphOptions {
  format: 'ndjson' | 'dot';
  repoId?: string;
  path?: string;
  minConfidence: number;
  uses?: boolean;
}

export const graph: DefineCommand = (command) =>
  command
    .addOption(new Option('--format <format>').choices(['ndjson', 'dot']).default('ndjson'))
    .option('--repo-id <id>', "Repository id; default: the workspace's")
    .option('--path <path>', 'Only the sites in this folder or glob')
    .option('--min-confidence <number>', 'A site below this has no target', Number, DEFAULT_CONFIDENCE)
    .option('--uses', 'Also functions passed as values, and names of types')
    .action(async ({ format, repoId, path, minConfidence, uses = false }: GraphOptions) => {
      if (!(minConfidence >= 0 && minConfidence <= 1))
        throw new PithError('invalid_argument', '--min-confidence takes a number from 0 to 1.');
      await runGoverned({ name: 'graph_export', toolset: 'navigate' }, async ({ engine, config, repositories }) => {
        const repository = repositories.find(repoId);
        const index = engine.indexOf(repository);
        const progress = progressDisplay();
        await index.update({ config, onProgress: (state) => progress.show(repository.id, state) });
        progress.clear();
        const filter = path ? pathFilter(repository.root, path) : undefined;
        for (const lines of exportLines(graphOf(index.snapshot()), { format, filter, minConfidence, uses })) {
          if (lines.length && !process.stdout.write(`${lines.join('\n')}\n`)) await once(process.stdout, 'drain');
        }
      });
    });
