import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy, sum } from '../../src/support/collections.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { type CorpusOptions, corpusOptions, eachCorpus } from '../support/call-sites.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';
import { seededRandom } from '../support/summary.ts';

interface Place {
  path: string;
  line: number;
}

interface Inspection {
  symbol: (Place & { end_line: number; kind: string }) | null;
  packet: { callers: Place[]; callees: Place[]; omitted: Record<string, number> };
}

export const suite: Suite<CorpusOptions & { symbols: number }> = {
  description: "Compare inspect_symbol's packets with the compiler's neighbours of each symbol.",
  options: (command) =>
    corpusOptions(command).option('--symbols <count>', 'Symbols drawn from each repository', Number, 40),
  async run(options, log) {
    const countTokens = await tokenCounter();
    for (const { root, sites } of eachCorpus(options)) {
      const defined = sites.filter(({ isDefined }) => isDefined);
      const byTarget = [...groupBy(defined, ({ targets }) => targets.at(-1)?.join(':') ?? '')];
      const { call, client } = await new Sandbox(join(options.cache, 'pith')).servePith(root, 'legacy_dual');
      const random = seededRandom(1);
      const totals = { neighbours: 0, shown: 0, counted: 0, tokens: 0, fileTokens: 0 };
      for (let drawn = 0; drawn < options.symbols; drawn++) {
        const [query, calls] = byTarget[Math.floor(random() * byTarget.length)];
        const { data, text } = await call<Inspection>('inspect_symbol', { query, view: 'full' });
        const { symbol, packet } = data;
        const isInside = ({ path, line }: Place): boolean =>
          path === symbol?.path && symbol.line <= line && line <= symbol.end_line;
        const callers = [...groupBy(calls, ({ path, line }) => `${path}:${line}`).values()].map(([site]) => [site]);
        const targets = defined.filter(isInside).map((site) => site.targets.map(([path, line]) => ({ path, line })));
        const callees = [...groupBy(targets, (places) => JSON.stringify(places)).values()]
          .map(([places]) => places)
          .filter((places) => !places.some(isInside));
        for (const [list, wanted] of [
          ['callers', callers],
          ['callees', callees],
        ] as const) {
          const has = ({ path, line }: Place): boolean =>
            packet?.[list].some((place) => place.path === path && place.line === line);
          const shown = wanted.filter((places) => places.some(has)).length;
          totals.neighbours += wanted.length;
          totals.shown += shown;
          totals.counted += Math.min(wanted.length - shown, packet?.omitted[list] ?? 0);
        }
        const files = new Set([query.replace(/:\d+$/, ''), ...[...callers, ...callees].map(([{ path }]) => path)]);
        totals.tokens += countTokens(text);
        totals.fileTokens += sum([...files].map((path) => countTokens(readFileSync(join(root, path), 'utf8'))));
      }
      await client.close();
      const metrics = {
        shown: totals.shown / totals.neighbours,
        shown_or_counted: (totals.shown + totals.counted) / totals.neighbours,
        tokens_saved: 1 - totals.tokens / totals.fileTokens,
      };
      log.add({ set: `packets of ${basename(root)}`, tool: 'pith', metrics });
    }
  },
};
