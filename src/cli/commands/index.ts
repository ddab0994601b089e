import { setTimeout } from 'node:timers/promises';
import { Option } from 'commander';
import { EMBEDDING_PROVIDERS } from '../../config/embeddings.ts';
import { Engine } from '../../operations/engine.ts';
import { findOperation } from '../../operations/registry.ts';
import { printReply, workingFolder } from '../caller.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';
import { progressDisplay } from '../progress.ts';
import { callTool } from '../run-tool.ts';
import { addParameters } from '../tool-command.ts';

interface Options {
  all?: boolean;
  watch?: boolean;
  json?: boolean;
  embeddings?: boolean | string;
  progressFormat: 'bar' | 'ndjson' | 'none';
}

const WATCH_INTERVAL_MS = 500;

export const index: DefineCommand = (command) => {
  const readArguments = addParameters(command, findOperation('reindex'));
  command
    .addOption(new Option('--all', 'The workspace and every registered repository').conflicts('repoId'))
    .addOption(new Option('--watch', 'Keep running, and index each change').conflicts('dryRun'))
    .option('--embeddings [provider]', `Switch semantic search on (${EMBEDDING_PROVIDERS.join(', ')})`)
    .option('--no-embeddings', 'Switch it off')
    .addOption(new Option('--progress-format <format>').choices(['bar', 'ndjson', 'none']).default('bar'))
    .action((options: Options) => runIndex({ ...readArguments(), ...embeddingArguments(options) }, options));
};

function embeddingArguments({ embeddings }: Options): Record<string, unknown> {
  if (typeof embeddings === 'string') return { index_embeddings: true, embedding_provider: embeddings };
  return embeddings === undefined ? {} : { index_embeddings: embeddings };
}

async function runIndex(
  args: Record<string, unknown>,
  { all, watch = false, json, progressFormat }: Options,
): Promise<void> {
  const engine = new Engine({ longLived: watch });
  const reindex = async (repoId: string | undefined, once: Record<string, unknown>): Promise<void> => {
    const options = { engine, json: json || progressFormat === 'ndjson', progress: progressDisplay(progressFormat) };
    const reply = await callTool('reindex', { ...args, ...once, repo_id: repoId }, options);
    if (progressFormat === 'ndjson')
      print(JSON.stringify({ event: reply.isError ? 'error' : 'done', ...reply.structured }));
    else printReply(reply, json);
    if (reply.isError) process.exitCode = 1;
  };
  const repositories = engine.repositories(workingFolder(), engine.configFile.current());
  const primary = all ? repositories.primary().map(({ id }) => id) : [];
  const ids = primary.length ? primary : [args.repo_id as string | undefined];
  for (const id of ids) await reindex(id, {});
  while (watch && !process.exitCode) {
    await setTimeout(WATCH_INTERVAL_MS);
    for (const id of ids) {
      const config = engine.configFile.current();
      const { isOutdated } = await engine.indexOf(repositories.find(id)).update({ config, dryRun: true });
      if (isOutdated)
        await reindex(id, {
          full: false,
          verify_hashes: false,
          index_embeddings: undefined,
          embedding_provider: undefined,
        });
    }
  }
  engine.close();
}
