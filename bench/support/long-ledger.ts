import { appendFileSync } from 'node:fs';
import { EMPTY_CHAIN, seal } from '../../src/ledger/chain.ts';
import type { Ledger } from '../../src/ledger/ledger.ts';
import { DAY_MS } from '../../src/support/time.ts';

const ENTRIES_A_DAY = 3000;

/** Fills an empty ledger with made-up entries that end now. Its totals are not yet summed. */
export function fillLedger(ledger: Ledger, entries: number): void {
  ledger.size();
  const now = Date.now();
  let [head, lines] = [EMPTY_CHAIN, ''];
  for (let seq = 1; seq <= entries; seq++) {
    const time = new Date(now - ((entries - seq) / ENTRIES_A_DAY) * DAY_MS).toISOString();
    const names = { kind: 'tool', name: `tool${seq % 11}`, repo: `repo${seq % 5}`, tokenizer: 'o200k_base' } as const;
    const { line, hash } = seal({ v: 1, seq, time, ...names, baseline: 900, sent: 200 }, head);
    [head, lines] = [{ seq, hash }, `${lines}${line}\n`];
    if (seq % 10_000 && seq < entries) continue;
    appendFileSync(ledger.file, lines);
    lines = '';
  }
}
