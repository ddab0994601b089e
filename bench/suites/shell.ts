import { resolve } from 'node:path';
import { plainText, shorten } from '../../src/shell/shorten.ts';
import { sum } from '../../src/support/collections.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { type CaptureOptions, capturesOf } from '../shell/capture.ts';
import { PROJECTS } from '../shell/projects.ts';
import { factsOf, tells, tellsVerdict } from '../shell/reports.ts';
import type { Suite } from '../support/suite.ts';

interface Score {
  raw: number;
  tokens: number;
  facts: number;
  lost: string[];
}

export const suite: Suite<CaptureOptions> = {
  description: "Shorten real projects' builds and tests, and check what is kept against the programs' own reports.",
  options: (command) =>
    command
      .requiredOption('--checkouts <dir>', 'Holds the projects, as OWNER+NAME@COMMIT')
      .requiredOption('--work <dir>', 'Where copies are built and their output is kept', (path) => resolve(path))
      .option('--rtk <file>', 'The rtk program, to run the same commands through', (path) => resolve(path)),
  async run(options, log) {
    const countTokens = await tokenCounter();
    const rows = PROJECTS.flatMap((project) => capturesOf(project, options)).map((capture) => {
      const { label, command, output, exitCode, rtkOutput } = capture;
      // A report may hold more than the program prints, and no filter can keep that.
      const facts = factsOf(capture.reportKind, capture.report).filter((fact) => tells(plainText(output), fact));
      const score = (tool: string, text: string): Score => {
        const lost = facts.filter((fact) => !tells(plainText(text), fact)).map((fact) => fact.text);
        if (!tellsVerdict(text, exitCode)) lost.push('the verdict');
        const [raw, tokens] = [countTokens(output), countTokens(text)];
        log.add({ set: 'shell output', tool, id: `${label}: ${command}`, metrics: { raw, tokens }, detail: lost });
        return { raw, tokens, facts: facts.length + 1, lost };
      };
      const pith = score('pith', shorten(capture)?.text ?? output);
      const rtk = rtkOutput === undefined ? undefined : score('rtk', rtkOutput);
      console.log(`${label}: ${command}\n  pith ${total([pith])}${rtk ? `\n  rtk  ${total([rtk])}` : ''}`);
      for (const fact of pith.lost) console.log(`  pith lost: ${fact}`);
      return { pith, rtk, isVerbose: / -v |verbose/.test(command) };
    });
    console.log(`\nAll ${rows.length} runs\n  pith ${total(rows.map(({ pith }) => pith))}`);
    console.log(
      `Without a verbose flag\n  pith ${total(rows.flatMap(({ pith, isVerbose }) => (isVerbose ? [] : pith)))}`,
    );
    const pairs = rows.flatMap(({ pith, rtk }) => (rtk ? { pith, rtk } : []));
    for (const [title, group] of [
      ['rtk has a filter for', pairs],
      ['rtk keeps every fact of', pairs.filter(({ rtk }) => rtk.lost.length === 0)],
    ] as const) {
      if (group.length === 0) continue;
      console.log(`The ${group.length} runs that ${title}`);
      for (const tool of ['pith', 'rtk'] as const) console.log(`  ${tool} ${total(group.map((pair) => pair[tool]))}`);
    }
  },
};

function total(scores: Score[]): string {
  const [raw, tokens, facts] = (['raw', 'tokens', 'facts'] as const).map((key) =>
    sum(scores.map((score) => score[key])),
  );
  const kept = facts - sum(scores.map(({ lost }) => lost.length));
  return `${raw} → ${tokens} tokens (${(100 - (100 * tokens) / (raw || 1)).toFixed(1)}% fewer), ${kept} of ${facts} facts`;
}
