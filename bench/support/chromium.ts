import { type Browser, chromium } from 'playwright-core';
import { findChromium } from '../../src/http/dashboard/browser.ts';

// Otherwise Chromium calls its makers' servers at each start.
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The machine's own Chromium, headless, with an empty profile. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium is not installed.');
  return chromium.launch({ executablePath, args: FLAGS });
}
