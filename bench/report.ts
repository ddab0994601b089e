import { Command } from 'commander';
import { compare } from './replay/comparison.ts';
import { type Measurement, readJsonLines } from './support/run-log.ts';
import { summarize } from './support/summary.ts';

new Command('npm run bench:report --')
  .argument('<log>', 'A JSONL run log')
  .option('--by <field>', 'Also break down by "repo" or "group"')
  .option('--against <agent>', 'For a replay: compare the other agents with this one')
  .action((log: string, { by, against }: { by?: 'repo' | 'group'; against?: string }) => {
    const records = readJsonLines<Measurement>(log);
    console.log(against ? compare(records, against) : summarize(records, by));
  })
  .parse();
