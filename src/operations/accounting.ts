import type { Event } from '../ledger/entry.ts';
import { openLedger } from '../ledger/ledger.ts';
import { messageOf } from '../support/error.ts';
import { type CountTokens, tokenCounter } from '../tokens/count.ts';
import type { Engine } from './engine.ts';
import type { Stage } from './stages.ts';

/** Few enough that a call does not wait noticeably for the counting of earlier commands. */
const DEFERRED_PER_CALL = 8;

let hasWarned = false;

/** Enters an event in the ledger, counted with the configured tokenizer. A failure is reported once and fails nothing. */
export async function account(
  engine: Engine,
  describe: (countTokens: CountTokens, isBudgetTokenizer: boolean) => Omit<Event, 'tokenizer'>,
): Promise<void> {
  try {
    const { tokenizer } = engine.configFile.current().ledger;
    const countTokens = await tokenCounter(tokenizer);
    const ledger = engine.service(openLedger);
    await ledger.settle(tokenizer, DEFERRED_PER_CALL);
    ledger.append({ ...describe(countTokens, tokenizer === 'o200k_base'), tokenizer });
  } catch (error) {
    warnOnce(error);
  }
}

/** Enters what hooks and commands have left. A failure fails nothing. */
export function settleDeferred(engine: Engine): Promise<void> {
  return engine
    .service(openLedger)
    .settle(engine.configFile.current().ledger.tokenizer, DEFERRED_PER_CALL)
    .catch(warnOnce);
}

function warnOnce(error: unknown): void {
  if (!hasWarned) process.stderr.write(`pith: the ledger was not written: ${messageOf(error)}\n`);
  hasWarned = true;
}

/** What a client loads into its context before any call. It is spent even if no call follows. */
export function accountListing(engine: Engine, text: string): Promise<void> {
  return account(engine, (countTokens) => ({ kind: 'listing', name: 'tool list', sent: countTokens(text) }));
}

export const ledgerStage: Stage = async (call, next) => {
  const reply = await next();
  const { format, surface, identity } = call.session;
  // These replies reach no model, so they neither save nor cost tokens.
  if (surface === 'dashboard' || identity.isPerson) return reply;
  await account(call.engine, (countTokens, isBudgetTokenizer) => {
    const json = (): number => countTokens(JSON.stringify(reply.structured));
    const measured = (): number => (format === 'structured' && !reply.isError ? json() : countTokens(reply.text));
    return {
      kind: 'tool',
      name: call.operation.name,
      repo: call.touched.size === 1 ? [...call.touched][0].id : undefined,
      sent: isBudgetTokenizer ? reply.tokens : measured(),
      baseline: reply.baseline?.(countTokens),
      failed: reply.isError,
      use: call.config.learning.enabled && !reply.isError ? call.use : undefined,
    };
  });
  return reply;
};
