import { join } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { ConfigFile } from '../../config/load.ts';
import { statePaths } from '../../config/paths.ts';
import { LearnedFile } from '../../learning/learned.ts';
import { learnedReport, learnedText } from '../../learning/report.ts';
import { type Manifest, signBatch, verifyBatch } from '../../ledger/batch.ts';
import { Ledger } from '../../ledger/ledger.ts';
import { gainOf, gainText } from '../../ledger/report.ts';
import { childrenOf } from '../../storage/listing.ts';
import { PithError } from '../../support/error.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';
import { parseDay } from '../parse-day.ts';
import { showGainLive } from './watch.ts';

interface GainOptions {
  since?: string;
  repoId?: string;
  live?: boolean;
  learned?: boolean;
  reset?: boolean;
  json?: boolean;
}

/** Runs `work` on the ledger once everything that waits to be counted is in it. */
async function withLedger(work: (ledger: Ledger) => string): Promise<void> {
  const paths = statePaths();
  const ledger = new Ledger(paths);
  try {
    await ledger.settle(new ConfigFile(paths.configFile).current().ledger.tokenizer);
    print(work(ledger));
  } finally {
    ledger.close();
  }
}

export const gain: DefineCommand = (command) =>
  command
    .option('--since <day>', 'The first day to count, as YYYY-MM-DD in UTC', parseDay)
    .option('--repo-id <id>', 'Only this repository')
    .option('--live', 'Keep running, and show each change')
    .addOption(new Option('--learned', 'Show what Pith has learned from use').conflicts(['since', 'repoId', 'live']))
    .option('--reset', 'With --learned: forget it')
    .option('--json', 'Print the structured form')
    .action(({ since, repoId, live, learned, reset, json }: GainOptions) => {
      if (reset && !learned)
        throw new PithError('invalid_argument', '--reset goes with --learned. The ledger is never reset.');
      if (learned) return withLedger((ledger) => showLearned(ledger, { reset, json }));
      const filter = { since, repo: repoId };
      if (live) return showGainLive(filter, json);
      return withLedger((ledger) => (json ? JSON.stringify : gainText)(gainOf(ledger, filter)));
    });

export const savings: DefineCommand = (command) => {
  command
    .command('sign')
    .description("Write the ledger's entries to a batch signed with this machine's Ed25519 key.")
    .option('--out <file>', 'Where to write it; default: beside the ledger')
    .option('--from <entry>', 'The number of the first entry', parseEntryNumber, 1)
    .option('--json', 'Print the structured form')
    .action(({ out, from, json }: { out?: string; from: number; json?: boolean }) =>
      withLedger((ledger) => {
        const file = out ?? join(batchFolder(ledger), `${new Date().toISOString().replaceAll(':', '')}.jsonl`);
        const manifest = signBatch(ledger, file, from);
        return json ? JSON.stringify({ file, ...manifest }) : `Signed ${describe(manifest)}\n${file}`;
      }),
    );
  command
    .command('verify-batch')
    .description('Check that a batch is as it was signed.')
    .argument('[file]', 'Default: the latest batch beside the ledger')
    .option('--key <key>', "The signer's public key; default: this machine's")
    .option('--json', 'Print the structured form')
    .action((file: string | undefined, { key, json }: { key?: string; json?: boolean }) =>
      withLedger((ledger) => {
        const { manifest, isOwn } = verifyBatch(ledger, file ?? latestBatch(ledger), key);
        if (json) return JSON.stringify({ valid: true, signer_checked: isOwn || !!key, ...manifest });
        const unchecked = key ? '' : '\nWho holds that key was not checked: pass the one you expect as --key.';
        return `Valid: ${describe(manifest)}${isOwn ? '\nThe ledger on this machine agrees.' : unchecked}`;
      }),
    );
};

function showLearned(ledger: Ledger, { reset, json }: GainOptions): string {
  if (reset) ledger.resetLearning();
  if (reset && !json) return 'Forgot what was learned.';
  const paths = statePaths();
  const report = learnedReport(new LearnedFile(paths).read(), new ConfigFile(paths.configFile).current().learning);
  return json ? JSON.stringify(report) : learnedText(report);
}

function describe({ after, head, totals, public_key }: Manifest): string {
  return `entries ${after.seq + 1}-${head.seq}, ${totals.baseline - totals.sent} tokens saved, with key ${public_key}`;
}

function batchFolder({ folder }: Ledger): string {
  return join(folder, 'batches');
}

function latestBatch(ledger: Ledger): string {
  const file = childrenOf(batchFolder(ledger))
    .sort()
    .findLast((path) => path.endsWith('.jsonl'));
  if (!file)
    throw new PithError('not_found', 'There is no batch beside the ledger. Name a file, or run: pith savings sign');
  return file;
}

function parseEntryNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a number from 1 on.');
  return Number(text);
}
