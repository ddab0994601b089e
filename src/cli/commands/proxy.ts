import { type ProxySettings, proxySettings } from '../../config/services.ts';
import { announceServer, exitOnSignals } from '../../daemon/running.ts';
import { parsePort } from '../../http/listen.ts';
import { openLedger } from '../../ledger/ledger.ts';
import { Engine } from '../../operations/engine.ts';
import { PithError } from '../../support/error.ts';
import { textTable } from '../../support/table.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';
import { parseDay } from '../parse-day.ts';

export const proxy: DefineCommand = (command) => {
  command
    .command('start')
    .description('Relay model API calls on loopback, and record their usage.')
    .option('--port <port>', 'The port; 0 takes a free one (default: 4444)', parsePort)
    .option('--anthropic <url>', 'The upstream for Anthropic Messages')
    .option('--openai <url>', 'The upstream for OpenAI Chat and Responses')
    .option('--gemini <url>', 'The upstream for Gemini')
    .option('--upstream <url>', 'The upstream for whatever has none of its own, such as a gateway')
    .option('--compress', 'Shorten the results of shell tools')
    .action(start);
  command
    .command('usage')
    .description('Show the recorded usage and its cost, by model and cache class.')
    .option('--since <day>', 'The first day, as YYYY-MM-DD in UTC', parseDay)
    .option('--json', 'Print the structured form')
    .action(showUsage);
};

async function start(flags: Partial<ProxySettings>): Promise<void> {
  const engine = new Engine({ longLived: false });
  const { data: settings, error } = proxySettings.safeParse({ ...engine.configFile.current().proxy, ...flags });
  if (error) throw new PithError('invalid_argument', `--${error.issues[0].path.join()} ${error.issues[0].message}.`);
  const { clientSetup, startProxy } = await import('../../proxy/start.ts');
  const address = await startProxy(engine, settings);
  exitOnSignals();
  announceServer(engine.paths, { kind: 'proxy', address });
  print([`The proxy is listening on ${address}`, ...clientSetup(address, settings)].join('\n'));
}

async function showUsage({ since, json }: { since?: string; json?: boolean }): Promise<void> {
  const engine = new Engine({ longLived: false });
  const { spendByModel } = await import('../../ledger/cost.ts');
  const models = spendByModel(engine.service(openLedger), engine.configFile.current().prices, since);
  if (json) return print(JSON.stringify({ models }));
  if (models.length === 0) return print('The proxy has recorded nothing.');
  const rows = [
    Object.keys(models[0]),
    ...models.map((row) =>
      Object.values({ ...row, cost: row.cost === null ? '?' : `$${row.cost.toFixed(4)}` }).map(String),
    ),
  ];
  print(textTable(rows));
  if (models.some(({ cost, requests, unmetered }) => cost === null && unmetered < requests)) {
    print('? has no known price. Give it one under [prices."MODEL"] in config.toml.');
  }
}
