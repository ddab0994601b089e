import { type ChildProcess, spawn } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { type StatePaths, statePaths } from '../config/paths.ts';
import { type Descriptor, HeldOutput, type Outlet } from '../shell/held-output.ts';
import { type Ending, endOf, type Invocation, shellFor, signalTree, withRealPipes } from '../shell/process.ts';
import { mainProgram, recognise } from '../shell/recognise.ts';
import { recordMiss, recordRun } from '../shell/record.ts';
import { RecoveryStore } from '../shell/recovery.ts';
import { DEFAULT_SHELL_SETTINGS, learnedThresholds, type QuickSettings, shellSettings } from '../shell/settings.ts';
import { SHAPES } from '../shell/shapes/index.ts';
import { newsIn, shortenAndKeep } from '../shell/shorten.ts';
import { diskFull, messageOf, NO_ROOM_CODES } from '../support/error.ts';
import { complain, writeFully } from './descriptors.ts';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const INSPECT_EVERY_MS = 500;

/** `pith -c COMMAND`. Ends this process as the command ended. */
export async function run(args: string[]): Promise<void> {
  if (args.length !== 1) {
    complain('[invalid_argument] -c takes one argument. Put the command in quotes: pith -c "npm test"');
    process.exit(2);
  }
  const [command] = args;
  const paths = statePaths();
  const settings = await shellSettings(paths).catch((error) => {
    complain(`[invalid_config] ${messageOf(error)}`);
    return DEFAULT_SHELL_SETTINGS;
  });
  try {
    const recognised = recognise(command, settings.filters);
    const needsTerminal = recognised.some(({ filter }) => filter.mayOpenEditor) && isAtTerminal();
    if (recognised.length === 0 || needsTerminal) exitAs(await runUntouched(command, paths));
    // Programs that only list things run nobody's scripts, and are quick enough for the pipes' cost to show.
    const mayRunScripts = recognised.some(({ filter }) => SHAPES[filter.shape].canBeMixed);
    const shell = shellFor(command);
    const invocation = mayRunScripts ? withRealPipes(shell, { isJoined: isSameFile(1, 2) }) : shell;
    exitAs(await runShortened(command, invocation, paths, settings));
  } catch (error) {
    complain(`[internal_error] ${messageOf(error)}`);
    process.exit(126);
  }
}

function runUntouched(command: string, paths: StatePaths): Promise<Ending> {
  let child: ChildProcess | undefined;
  forwardSignals(() => child);
  child = spawn(...shellFor(command), { stdio: 'inherit' });
  recordMiss(paths, mainProgram(command));
  return endOf(child);
}

async function runShortened(
  command: string,
  invocation: Invocation,
  paths: StatePaths,
  settings: QuickSettings,
): Promise<Ending> {
  const signals = forwardSignals(() => child);
  const child: ChildProcess = spawn(...invocation, { stdio: ['inherit', 'pipe', 'pipe'] });
  const store = new RecoveryStore(paths.state, settings);
  const cwd = process.cwd();
  let isOutOfRoom = false;
  const outlet: Outlet = {
    write(descriptor, bytes) {
      const failure = writeFully(descriptor, bytes);
      // The reader has gone or the disk is full, and the command should find that out as it would unwrapped.
      if (failure) child.stdio[descriptor]?.destroy();
      isOutOfRoom ||= NO_ROOM_CODES.some((code) => code === failure);
    },
    news: (piece) => newsIn(command, piece, settings.filters),
    shorten(output, ending) {
      const batch = { command, output, cwd, ...ending };
      const outcome = shortenAndKeep(batch, store, settings.filters, learnedThresholds(paths, settings));
      recordRun(paths, batch, outcome);
      return outcome.shortened?.text;
    },
  };
  const held = new HeldOutput(outlet, store.limits.max_store_bytes / 2);
  child.stdout?.on('data', (data: Buffer) => held.add(1, data));
  child.stderr?.on('data', (data: Buffer) => held.add(2, data));
  setInterval(() => {
    // A command that is slow to obey a signal may be killed along with this process, so nothing is held for it.
    if (signals.size) held.finish({ isPartial: true });
    else held.releaseIfAwaited();
  }, INSPECT_EVERY_MS);
  const ending = await endOf(child);
  held.finish({ exitCode: ending.exitCode, isPartial: signals.size > 0 || !!ending.signal });
  if (!isOutOfRoom) return ending;
  complain(`[disk_full] ${diskFull("the command's output is incomplete").message}`);
  return { ...ending, exitCode: ending.exitCode || 1 };
}

/** Returns the signals received so far. Call it before the command starts, so that none falls in between. */
function forwardSignals(current: () => ChildProcess | undefined): ReadonlySet<NodeJS.Signals> {
  const received = new Set<NodeJS.Signals>();
  for (const signal of FORWARDED_SIGNALS) {
    process.on(signal, () => {
      received.add(signal);
      // A terminal sends these to the command too, and many programs take a second one as an order to abort.
      const isFromKeyboard = /INT|QUIT/.test(signal) && isAtTerminal();
      const { pid, exitCode } = current() ?? {};
      if (pid && exitCode === null && !isFromKeyboard) signalTree(pid, signal);
    });
  }
  return received;
}

function exitAs({ exitCode, signal }: Ending): never {
  if (signal) {
    // Removing a signal's last listener restores its default action, even for those that Node handles itself.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(exitCode);
}

function isAtTerminal(): boolean {
  return process.getBuiltinModule('node:tty').isatty(0);
}

function isSameFile(first: Descriptor, second: Descriptor): boolean {
  const [a, b] = [fstatSync(first), fstatSync(second)];
  return a.ino === b.ino && a.dev === b.dev;
}
