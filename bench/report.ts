import { Command } from 'commander';
import { type Measurement, readJsonLines } from './support/run-log.ts';
import { summarize } from './support/summary.ts';

new Command('npm run bench:report --')
  .argument('<log>', 'A JSONL run log')
  .option('--by <field>', 'Also break down by "repo" or "group"')
  .action((log: string, { by }: { by?: 'repo' | 'group' }) =>
    console.log(summarize(readJsonLines<Measurement>(log), by)),
  )
  .parse();
