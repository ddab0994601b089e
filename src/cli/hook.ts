import { readFileSync } from 'node:fs';
import type { HookEvent } from '../clients/hooks/event.ts';
import { answerHook } from '../clients/hooks/hosts.ts';
import { statePaths } from '../config/paths.ts';
import { messageOf } from '../support/error.ts';
import { complain, writeFully } from './descriptors.ts';

const USAGE = 'Usage: pith hook HOST [--home DIR], with the event as JSON on standard input. See: pith help hook';

/** `pith hook HOST`. It always ends with 0, because hosts take other statuses as an order to block or to warn. */
export async function run([host, flag, home]: string[]): Promise<void> {
  if (!host || host.startsWith('-')) return void writeFully(1, Buffer.from(`${USAGE}\n`));
  // In the environment, so that the process which later counts this hook's savings finds the same state.
  if (flag === '--home' && home) process.env.PITH_HOME = home;
  try {
    // Some hosts on Windows send a byte order mark, which `trim` drops.
    const event = JSON.parse(readFileSync(0, 'utf8').trim()) as HookEvent;
    const answer = await answerHook(host, event, statePaths());
    if (answer) writeFully(1, Buffer.from(`${JSON.stringify(answer)}\n`));
  } catch (error) {
    complain(`[hook_failed] ${messageOf(error)}`);
  }
}
