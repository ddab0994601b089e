import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { currentPlace, SCOPES, type Scope } from '../../clients/client.ts';
import { type Job, setupJob, uninstallJob } from '../../clients/install.ts';
import { SHELLS } from '../../clients/interactive-shell.ts';
import { pithCommand } from '../../clients/launch.ts';
import { snippetsOf } from '../../clients/snippets.ts';
import { hasScope, installedClients, TARGET_IDS, targetId, targetOf } from '../../clients/targets.ts';
import { type StatePaths, statePaths } from '../../config/paths.ts';
import { Bookmarks } from '../../context/pack/bookmarks.ts';
import { settleAll } from '../../ledger/settle.ts';
import { RecoveryStore } from '../../shell/recovery.ts';
import { PithError } from '../../support/error.ts';
import type { DefineCommand } from '../commands.ts';
import { print, printError } from '../output.ts';

interface Options {
  scope?: Scope;
  hooks?: boolean;
  print?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  purge?: boolean;
}

const NAMES = `${TARGET_IDS.join(', ')}, or shell for your own`;

function withSharedOptions(command: Command, scopeHelp: string): Command {
  return command
    .addOption(new Option('--scope <scope>', scopeHelp).choices(SCOPES))
    .addOption(new Option('--project', 'The same as --scope project').implies({ scope: 'project' }))
    .option('--dry-run', 'Show the changes and make none')
    .option('-y, --yes', 'Do not ask at a terminal');
}

export const setup: DefineCommand = (command) =>
  withSharedOptions(command, 'For all your projects (the default), or for this one')
    .argument('[clients...]', `${NAMES} (default: the clients that are installed)`)
    .option('--hooks', "Also add Pith's hooks")
    .option('--print', 'Print the config to copy, and write nothing')
    .action(runSetup);

export const uninstall: DefineCommand = (command) =>
  withSharedOptions(command, 'Only your own files, or only this project (default: everywhere)')
    .argument('[clients...]', `${NAMES} (default: all)`)
    .addOption(new Option('--print').implies({ dryRun: true }).hideHelp())
    .option('--purge', 'Also delete the kept originals of shortened outputs, and the queries of packs')
    .action(runUninstall);

export const hook: DefineCommand = (command) =>
  command
    .argument('<host>', 'claude-code, codex, cursor or gemini-cli. The event comes as JSON on standard input')
    .option('--home <dir>', 'Stands for PITH_HOME');

async function runSetup(names: string[], options: Options): Promise<void> {
  const place = currentPlace();
  const ids = names.length
    ? names.map((name) => targetId(name, place))
    : installedClients(place).filter((id) => hasScope(id, options.scope ?? 'user'));
  if (ids.length === 0) throw new PithError('not_found', `No client was found. Name one: ${NAMES}.`);
  const targets = [...new Set(ids)].map((id) => targetOf(id, place, options));
  if (/[\\/]_npx[\\/]/.test(pithCommand()[1])) {
    throw new PithError('not_installed', "This copy lies in npx's cache, which gets cleared. Install Pith first.");
  }
  if (options.print) {
    const snippets = targets.flatMap((target) => snippetsOf(target).map((one) => ({ ...one, title: target.title })));
    return print(snippets.map(({ title, file, text }) => `# ${title}: ${file}\n${text.trimEnd()}`).join('\n\n'));
  }
  const plan = await showAndRun(() => setupJob(targets, statePaths()), options);
  if (!plan?.targets.length) return;
  const titles = plan.targets.map(({ title }) => title).join(', ');
  if (plan.isEmpty) return print(`Already set up: ${titles}.`);
  print(`\nSet up: ${titles}. Restart to take effect; "pith uninstall" undoes it.`);
  for (const line of plan.targets.flatMap(({ advice }) => advice)) print(line);
  if (options.scope === 'project') print("These files hold this machine's paths. Look before you commit them.");
}

async function runUninstall(names: string[], options: Options): Promise<void> {
  const place = currentPlace();
  const ids = names.length ? names.flatMap((name) => (name === 'shell' ? SHELLS : targetId(name, place))) : TARGET_IDS;
  const plan = await showAndRun(() => uninstallJob(ids, options.scope, place, statePaths()), options);
  if (!plan) return;
  if (options.purge) await purge(statePaths());
  if (plan.problems.length) return;
  print(plan.isEmpty ? 'Nothing was set up.' : '\nRemoved. Indexes, memory and the ledger are kept.');
}

async function purge(paths: StatePaths): Promise<void> {
  for (const store of [new RecoveryStore(paths.state), new Bookmarks(paths)]) store.purge();
  await settleAll(paths);
}

/** Gives the plan, if it was carried out. */
async function showAndRun(prepare: () => Job, { dryRun, yes }: Options): Promise<Job['plan'] | undefined> {
  let job = prepare();
  for (const problem of job.plan.problems) {
    printError(`[invalid_config] ${problem}`);
    process.exitCode = 1;
  }
  if (!job.plan.isEmpty) print(job.plan.describe());
  else if (dryRun) print('Nothing to change.');
  if (dryRun) return undefined;
  if (!job.plan.isEmpty && !yes && process.stdin.isTTY && process.stdout.isTTY) {
    if (!(await isConfirmed())) return undefined;
    // A running client may have rewritten its settings meanwhile.
    job = prepare();
  }
  job.carryOut();
  return job.plan;
}

async function isConfirmed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('\nMake these changes? [Y/n] ').finally(() => terminal.close());
  return /^(y|yes|)$/i.test(answer.trim());
}
