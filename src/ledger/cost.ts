import { closeSync, existsSync, openSync } from 'node:fs';
import { calcPrice } from '@pydantic/genai-prices';
import type { ModelPrices } from '../config/services.ts';
import { compareText, sum } from '../support/collections.ts';
import { allLines, parseEntry } from './chain.ts';
import { type Entry, USAGE_CLASSES, type Usage } from './entry.ts';
import type { Ledger } from './ledger.ts';

export interface ModelSpend extends Required<Usage> {
  model: string;
  requests: number;
  /** Requests whose reply reported no usage. */
  unmetered: number;
  /** In US dollars. Null where any of the usage has no known price: none is ever guessed. */
  cost: number | null;
  /** The tokens that `--compress` cut, counted once each. */
  saved: number;
}

/** The user's price for a model or its dated snapshots, else the list price on the day of the request. */
export function costOf(model: string, usage: Usage, time: Date, prices: ModelPrices): number | undefined {
  const name = [model, model.replace(/[-@]\d{4}-?\d\d-?\d\d$/, '')].find((id) => Object.hasOwn(prices, id));
  if (name === undefined) return listCost(model, usage, time);
  const used = USAGE_CLASSES.filter((kind) => usage[kind]);
  const cost = sum(used.map((kind) => (usage[kind] ?? 0) * (prices[name][kind] ?? Number.NaN))) / 1e6;
  return Number.isNaN(cost) ? undefined : cost;
}

function listCost(model: string, usage: Usage, timestamp: Date): number | undefined {
  const { input = 0, cache_read = 0, cache_write_5m = 0, cache_write_1h = 0, output = 0 } = usage;
  const tokens = {
    input_tokens: input + cache_read + cache_write_5m + cache_write_1h,
    cache_read_tokens: cache_read,
    cache_write_tokens: cache_write_5m + cache_write_1h,
    cache_write_1h_tokens: cache_write_1h,
    output_tokens: output,
  };
  return calcPrice(tokens, model, { timestamp })?.total_price;
}

/** The proxy's entries by model. Each request is priced alone, as some prices rise with its length. */
export function spendByModel(ledger: Ledger, prices: ModelPrices, since = ''): ModelSpend[] {
  const rows = new Map<string, ModelSpend>();
  for (const { model = 'unknown', usage, time, baseline, sent } of proxyEntries(ledger)) {
    if (time < since) continue;
    const noUsage = { input: 0, cache_read: 0, cache_write_5m: 0, cache_write_1h: 0, output: 0 };
    const row = rows.get(model) ?? { model, requests: 0, unmetered: 0, ...noUsage, cost: 0, saved: 0 };
    rows.set(model, row);
    row.requests++;
    row.saved += baseline - sent;
    if (usage) {
      for (const kind of USAGE_CLASSES) row[kind] += usage[kind] ?? 0;
      const cost = costOf(model, usage, new Date(time), prices);
      row.cost = cost === undefined || row.cost === null ? null : row.cost + cost;
    } else row.unmetered++;
  }
  for (const row of rows.values()) if (row.unmetered === row.requests) row.cost = null;
  return [...rows.values()].sort((a, b) => compareText(a.model, b.model));
}

export interface DaySpend {
  day: string;
  /** In US dollars, of the requests that have a price. */
  cost: number;
  unpriced: number;
}

export function spendByDay(ledger: Ledger, prices: ModelPrices, since = ''): DaySpend[] {
  const rows = new Map<string, DaySpend>();
  for (const { model, usage, time } of proxyEntries(ledger)) {
    if (time < since) continue;
    const day = time.slice(0, 10);
    const row = rows.get(day) ?? { day, cost: 0, unpriced: 0 };
    rows.set(day, row);
    const cost = model && usage ? costOf(model, usage, new Date(time), prices) : undefined;
    if (cost === undefined) row.unpriced++;
    else row.cost += cost;
  }
  return [...rows.values()];
}

function* proxyEntries({ file }: Ledger): Generator<Entry> {
  if (!existsSync(file)) return;
  const descriptor = openSync(file, 'r');
  try {
    for (const line of allLines(descriptor)) {
      const entry = line.includes('"kind":"proxy"') && parseEntry(line);
      if (entry) yield entry;
    }
  } finally {
    closeSync(descriptor);
  }
}
