import { spawn } from 'node:child_process';
import { announceServer, exitOnSignals } from '../../daemon/running.ts';
import { findChromium } from '../../http/dashboard/browser.ts';
import { serveDashboard } from '../../http/dashboard/server.ts';
import { parsePort } from '../../http/listen.ts';
import { Engine } from '../../operations/engine.ts';
import { commandCaller } from '../caller.ts';
import type { DefineCommand } from '../commands.ts';
import { print, printError } from '../output.ts';

export const dashboard: DefineCommand = (command) =>
  command
    .option('--port <port>', 'On loopback; 0 takes any free one', parsePort, 3333)
    .option('--app', 'Open it in a window of its own')
    .action(async ({ port, app }: { port: number; app?: boolean }) => {
      const engine = new Engine({ longLived: false });
      const { identity, folder } = commandCaller();
      const served = await serveDashboard(engine, { identity, folder }, port);
      announceServer(engine.paths, { kind: 'dashboard', address: served.origin });
      exitOnSignals();
      print(`The dashboard is at ${served.url}`);
      if (app) openWindow(served.launchUrl());
    });

function openWindow(url: string): void {
  const fail = (cause: string): void => printError(`${cause} Open the address in any browser.`);
  const browser = findChromium();
  if (!browser) {
    fail('--app needs Chrome, Chromium, Edge or Brave, and none was found.');
    return;
  }
  spawn(browser, [`--app=${url}`, '--window-size=1360,900'], { detached: true, stdio: 'ignore' })
    .on('error', ({ message }) => fail(`${browser} did not start: ${message}.`))
    .on('exit', (status) => status && fail(`${browser} ended with status ${status}.`))
    .unref();
}
