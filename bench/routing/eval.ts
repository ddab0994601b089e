import { basename } from 'node:path';
import { Command } from 'commander';
import { type Classification, classify } from '../../src/routing/classify.ts';
import { MODES, TIERS } from '../../src/routing/modes.ts';
import { countBy, groupBy } from '../../src/support/collections.ts';
import { clip } from '../../src/support/text.ts';
import { readJsonLines } from '../support/run-log.ts';
import { type Case, TUNING, UNTOUCHED } from './cases.ts';

type Outcome = Case & { got: Classification };
type Label = 'mode' | 'tier';

const MIN_ACCURACY = 0.85;

const options = new Command('npm run eval --')
  .description('Scores the task classifier on model-labelled requests.')
  .option('--set <files...>', 'JSONL files to score instead of the bundled ones')
  .option('--bug-reports <file>', 'Also count the modes given to the "query" of each line of a JSONL file')
  .parse()
  .opts<{ set?: string[]; bugReports?: string }>();

const accuracy = (outcomes: Outcome[], label: Label): number =>
  outcomes.filter((outcome) => outcome.got[label] === outcome[label]).length / outcomes.length;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function printConfusion(outcomes: Outcome[], label: Label, values: readonly string[]): void {
  const rows = values.map((value) => {
    const labelled = outcomes.filter((outcome) => outcome[label] === value);
    const counts = countBy(labelled, ({ got }) => got[label]);
    const cells = Object.fromEntries(values.map((given) => [given, counts[given] ?? 0]));
    return [value, { ...cells, accuracy: labelled.length ? percent(accuracy(labelled, label)) : '-' }];
  });
  console.table(Object.fromEntries(rows));
}

function score(name: string, file: string): void {
  const outcomes = readJsonLines<Case>(file).map((item) => ({ ...item, got: classify(item.request, item.repository) }));
  const [mode, tier] = [accuracy(outcomes, 'mode'), accuracy(outcomes, 'tier')];
  console.log(`\n${name}: ${outcomes.length} requests, mode ${percent(mode)}, tier ${percent(tier)}`);
  for (const [language, group] of groupBy(outcomes, (outcome) => outcome.language)) {
    console.log(`  ${language}: ${group.length} requests, mode ${percent(accuracy(group, 'mode'))}`);
  }
  console.log('Rows are labels, columns are answers.');
  printConfusion(outcomes, 'mode', MODES);
  printConfusion(outcomes, 'tier', TIERS);
  for (const { request, got, ...label } of outcomes) {
    if (got.mode === label.mode && got.tier === label.tier) continue;
    console.log(`miss: ${label.mode}/${label.tier} as ${got.mode}/${got.tier}: ${JSON.stringify(clip(request, 100))}`);
  }
  if (!(Math.min(mode, tier) >= MIN_ACCURACY)) {
    console.error(`${name} is under ${percent(MIN_ACCURACY)}.`);
    process.exitCode = 1;
  }
}

for (const file of options.set ?? [TUNING, UNTOUCHED]) score(basename(file), file);

if (options.bugReports) {
  const answers = readJsonLines<{ query: string }>(options.bugReports).map(({ query }) => classify(query));
  console.log(`\n${answers.length} bug reports:`, { ...countBy(answers, ({ mode, tier }) => `${mode}/${tier}`) });
}
