import { grouped, textTable } from '../support/table.ts';
import { USAGE_CLASSES } from './entry.ts';
import type { Ledger } from './ledger.ts';
import type { Total, TotalsFilter } from './totals.ts';

export interface Gain {
  total: Total;
  by_day: Total[];
  by_tool: Total[];
  by_repository: Total[];
  /** What went through the proxy. */
  by_model: Total[];
  tokenizers: string[];
}

const ROWS_SHOWN = 14;

export function gainOf(ledger: Ledger, filter: TotalsFilter = {}): Gain {
  const largestFirst = (rows: Total[]): Total[] => rows.sort((a, b) => Math.abs(b.saved) - Math.abs(a.saved));
  return ledger.withTotals((read) => ({
    total: read(undefined, filter)[0],
    by_day: read('day', filter).reverse(),
    by_tool: largestFirst(read('name', filter)),
    by_repository: largestFirst(read('repo', filter)),
    by_model: read('model', { ...filter, kind: 'proxy' }),
    tokenizers: read('tokenizer', filter).map(({ key }) => key),
  }));
}

export function gainText({ total, by_day, by_tool, by_repository, by_model, tokenizers }: Gain): string {
  if (total.entries === 0) return 'The ledger has no entries to show.';
  const summary = [
    `Net saved, measured: ${grouped(total.saved)} tokens${total.baseline ? ` (${percent(total)})` : ''}`,
    `  ${grouped(total.baseline)} that the agent would have seen, less ${grouped(total.sent)} that Pith sent, its tool list included.`,
    total.recovered > 0 && `  ${grouped(total.recovered)} of those sent went on reading back what had been cut.`,
    total.estimated > 0 && `Estimated, and not counted above: ${grouped(total.estimated)} more avoided.`,
    `Counts are exact for ${tokenizers.join(' and ')}, and approximate for models with another tokenizer, such as Claude and Gemini.`,
  ];
  const savings = (title: string, rows: Total[]): string =>
    table([title, 'entries', 'baseline', 'sent', 'saved', 'estimated'], rows, (row) => [
      row.entries,
      row.baseline,
      row.sent,
      row.saved,
      row.estimated,
    ]);
  const usage = table(['Model', 'requests', ...USAGE_CLASSES, 'saved'], by_model.map(withPrecision), (row) => [
    row.entries,
    ...USAGE_CLASSES.map((name) => row[name]),
    row.saved,
  ]);
  return [
    summary.filter(Boolean).join('\n'),
    savings('Day (UTC)', by_day),
    savings('Tool', by_tool),
    savings('Repository', by_repository),
    ...(by_model.length ? [usage] : []),
  ].join('\n\n');
}

function withPrecision(row: Total): Total {
  return row.approximate ? { ...row, key: `${row.key} (saved is approximate)` } : row;
}

function table(heading: string[], rows: Total[], cellsOf: (row: Total) => number[]): string {
  const cells = [
    heading,
    ...rows.slice(0, ROWS_SHOWN).map((row) => [row.key || '(none)', ...cellsOf(row).map(grouped)]),
  ];
  const lines = [textTable(cells)];
  if (rows.length > ROWS_SHOWN) lines.push(`… ${rows.length - ROWS_SHOWN} more; --json has all`);
  return lines.join('\n');
}

function percent({ saved, baseline }: Total): string {
  return `${Math.floor((100 * saved) / baseline)}%`;
}
