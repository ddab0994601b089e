import * as z from 'zod';
import { verifyChain } from '../../../ledger/batch.ts';
import { openLedger } from '../../../ledger/ledger.ts';
import { gainOf } from '../../../ledger/report.ts';
import { quickAction, slowAction } from '../action.ts';

const FEED_LENGTH = 40;
const SETTLED_PER_POLL = 50;

const filter = z.object({ since: z.iso.date().optional(), repo: z.string().optional() });

export const gain = quickAction(filter, (filter, { engine }) => gainOf(engine.service(openLedger), filter));

/** Newest first. */
export const feed = quickAction(z.object({}), async (_, { engine }) => {
  const ledger = engine.service(openLedger);
  await ledger.settle(engine.configFile.current().ledger.tokenizer, SETTLED_PER_POLL);
  return ledger.feed(undefined, FEED_LENGTH).entries.reverse();
});

export const spend = slowAction(
  filter.pick({ since: true }),
  async ({ since }, { engine }) => {
    const { spendByDay } = await import('../../../ledger/cost.ts');
    return spendByDay(engine.service(openLedger), engine.configFile.current().prices, since);
  },
  { isLong: true },
);

export const verifyLedger = slowAction(z.object({}), (_, { engine }) => verifyChain(engine.service(openLedger)), {
  isLong: true,
});
