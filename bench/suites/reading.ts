import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { statePaths } from '../../src/config/paths.ts';
import { Document } from '../../src/context/document.ts';
import { joinRows, sourceRows } from '../../src/context/rows.ts';
import { languageIdOf } from '../../src/languages/detect.ts';
import { languageById } from '../../src/languages/table.ts';
import { Engine } from '../../src/operations/engine.ts';
import { callOperation } from '../../src/operations/pipeline.ts';
import { parseToolsets } from '../../src/operations/registry.ts';
import { roleOf } from '../../src/search/file-roles.ts';
import { groupBy, sum } from '../../src/support/collections.ts';
import { type CountTokens, tokenCounter } from '../../src/tokens/count.ts';
import { type Corpus, loadCorpora } from '../support/evals.ts';
import type { RunLog } from '../support/run-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { isGold } from '../support/scoring.ts';
import type { Suite } from '../support/suite.ts';

interface Options {
  evals: string;
  checkouts: string;
  modes: string[];
}

interface Sized {
  group: string;
  full: number;
  sent: number;
}

const OUTLINES = ['signatures', 'map'];
const LARGE_FILE_LINES = 300;
const FILES_PER_REPOSITORY = 25;

export const suite: Suite<Options> = {
  description: 'Measure what each mode of read_source saves on files over 300 lines, and what it keeps.',
  options: (command) =>
    command
      .requiredOption('--evals <dir>', 'The evaluation sets')
      .requiredOption('--checkouts <dir>', 'Their repositories, each as OWNER+NAME@COMMIT (12 digits)')
      .option('--modes <modes...>', 'Modes', ['task', 'signatures', 'map', 'reference', 'aggressive', 'entropy']),
  async run({ evals, checkouts, modes }, log) {
    const engine = new Engine({ longLived: false, paths: statePaths(new Sandbox().env.PITH_HOME) });
    const trial = new Trial(engine, await tokenCounter(), log);
    for (const mode of modes) {
      const sizes: Sized[] = [];
      const corpora = loadCorpora(evals, checkouts, 'locate');
      if (mode !== 'task') corpora.push(...loadCorpora(evals, checkouts, 'concepts'));
      for (const corpus of corpora)
        sizes.push(...(await (mode === 'task' ? trial.tasks(corpus) : trial.files(corpus, mode))));
      for (const [group, rows] of [['all', sizes] as const, ...groupBy(sizes, ({ group }) => group)]) {
        const saved = 1 - sum(rows.map(({ sent }) => sent)) / sum(rows.map(({ full }) => full));
        log.add({ set: `${mode}, in total`, tool: group, metrics: { saved, files: rows.length } });
      }
    }
    engine.close();
  },
};

class Trial {
  constructor(
    private readonly engine: Engine,
    private readonly countTokens: CountTokens,
    private readonly log: RunLog,
  ) {}

  /** An even sample of a repository's large source files, read to the last page. */
  async files({ folder, repo }: Corpus, mode: string): Promise<Sized[]> {
    const large = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.startsWith('.') && roleOf(path) === 'source' && languageById(languageIdOf(path)))
      .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
      .sort()
      .map((path) => this.document(folder, path))
      .filter(({ source }) => source.lineCount > LARGE_FILE_LINES);
    const step = Math.ceil(large.length / FILES_PER_REPOSITORY);
    const sizes: Sized[] = [];
    for (const file of large.filter((_, index) => index % step === 0)) {
      let text = '';
      for (let next: string | null = mode; next; ) {
        const page = await this.read(folder, { path: file.path, mode: next });
        [text, next] = [`${text}${page.text}\n`, page.next];
      }
      const size = { group: file.language, full: this.fullTokens(file), sent: this.countTokens(text) };
      sizes.push(size);
      const missing = (await file.facts()).outline.symbols.filter(
        ({ isPrivate, isLocal, name }) => !isPrivate && !isLocal && !text.includes(name),
      );
      const metrics = { names_every_public_symbol: +(missing.length === 0) };
      if (OUTLINES.includes(mode))
        this.log.add({ set: mode, tool: 'each file', repo, id: file.path, metrics, detail: size });
    }
    return sizes;
  }

  /** Each locate query on its gold file. Only the first page counts. */
  async tasks({ folder, repo, tasks }: Corpus): Promise<Sized[]> {
    const sizes: Sized[] = [];
    for (const { id, query, group, symbols } of tasks) {
      for (const gold of symbols) {
        const file = this.document(folder, gold.path);
        const distance = ({ line }: { line: number }): number => Math.abs(line - (gold.line ?? line));
        const [symbol] = (await file.facts()).outline.symbols
          .filter(({ qualifiedName }) => isGold({ path: file.path, symbol: qualifiedName }, gold))
          .sort((a, b) => distance(a) - distance(b));
        const { text } = await this.read(folder, { path: file.path, mode: 'task', query });
        const shown = new Set(text.split('\n'));
        const lines = readFileSync(join(folder, file.path), 'utf8').split(/\r?\n/);
        const isWhole =
          symbol &&
          lines
            .slice(symbol.line - 1, symbol.endLine)
            .every((line, at) => !line.trim() || shown.has(`${symbol.line + at}\t${line}`));
        const isLarge = file.source.lineCount > LARGE_FILE_LINES;
        const size = { group: repo, full: this.fullTokens(file), sent: this.countTokens(text) };
        if (isLarge) sizes.push(size);
        const tool = isLarge ? 'files over 300 lines' : 'smaller files';
        this.log.add({
          set: 'task',
          tool,
          repo,
          group,
          id,
          metrics: { gold_whole: +!!isWhole },
          detail: { ...size, query, gold },
        });
      }
    }
    return sizes;
  }

  private fullTokens({ source }: Document): number {
    return this.countTokens(joinRows(sourceRows(source, [1, Infinity])));
  }

  private document(folder: string, path: string): Document {
    return new Document(path, readFileSync(join(folder, path)), { pool: this.engine.pool });
  }

  private async read(folder: string, args: Record<string, unknown>): Promise<{ text: string; next: string | null }> {
    const identity = { connectionId: 'bench' };
    const session = { surface: 'mcp', identity, folder, format: 'text', toolsets: parseToolsets(['core']) } as const;
    const { text, structured, isError } = await callOperation(this.engine, session, 'read_source', args);
    if (isError) throw new Error(text);
    return { text, next: structured.next_mode as string | null };
  }
}
