import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { Command } from 'commander';
import { RunLog } from './support/run-log.ts';
import type { Suite } from './support/suite.ts';
import { summarize } from './support/summary.ts';

const program = new Command('npm run bench --').description('Benchmarks. Each file in bench/suites is one.');
for (const file of readdirSync(new URL('suites', import.meta.url))) {
  const { suite } = (await import(`./suites/${file}`)) as { suite: Suite<object> };
  const command = program.command(basename(file, '.ts')).description(suite.description);
  suite.options(command.option('--log <file>', 'Append each measurement to this JSONL file'));
  command.action(async (options: { log?: string }) => {
    const log = new RunLog(options.log);
    await suite.run(options, log);
    console.log((suite.summarize ?? summarize)(log.records));
  });
}
await program.parseAsync();
