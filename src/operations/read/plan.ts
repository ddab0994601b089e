import type { Document } from '../../context/document.ts';
import { chooseMode, type Mode, type ModeRequest } from '../../context/modes.ts';
import { joinRows, type LineRange, noteRow, type Row, sourceRows } from '../../context/rows.ts';
import { fullTokens } from '../../context/sizes.ts';
import type { Held } from '../../context/versions.ts';
import { type ViewOptions, viewRows } from '../../context/view.ts';
import { PithError } from '../../support/error.ts';
import { decodeText, plural, sha256 } from '../../support/text.ts';
import type { CountTokens } from '../../tokens/count.ts';
import { committedBytes } from '../../workspace/committed.ts';
import { SourceText } from '../../workspace/source-text.ts';
import type { Located } from './locate.ts';

/** What a read will send. */
export interface Plan {
  mode: Mode;
  /** With the content, this determines the rows. */
  view: string;
  /** Stands in the heading after the path. */
  title: string;
  rows: Iterable<Row>;
  /** Set where the rows are these lines and nothing else. */
  range?: LineRange;
  /** Set where the rows are the changes since a held text, which no mode names. */
  isReread?: boolean;
  /** Set where the file is whole only because of the learned generosity. */
  isSpared?: boolean;
}

export const WHOLE_FILE = 'full';

/** A reply's heading, marks and notices. */
const FRAME_TOKENS = 80;
/** What a view's heading may take beyond a full read's. */
const TITLE_TOKENS = 6;
/** Facts and markers may take this much of a page. */
const NOTES_TOKENS = 400;

/** Turns a request into a plan, and falls back to the whole file wherever that is no larger. */
export class Planner {
  private readonly document: Document;
  private readonly size: string;

  constructor(
    private readonly located: Located,
    private readonly options: ViewOptions,
    private readonly countTokens: CountTokens,
  ) {
    this.document = located.document;
    this.size = plural(this.document.source.lineCount, 'line');
  }

  async plan({ mode, range, skip }: ModeRequest): Promise<Plan> {
    const { document, options } = this;
    if (range) return this.lines(range);
    if (mode === 'auto') {
      const tokens = fullTokens(document, this.countTokens);
      const choose = (generosity?: number): Mode =>
        chooseMode(document.source, tokens, options.budget - FRAME_TOKENS, options.query, generosity);
      const chosen = choose(options.generosity);
      const plan = await this.plan({ mode: chosen, skip });
      return { ...plan, isSpared: chosen === 'full' && choose() !== 'full' };
    }
    if (mode === 'full' || mode === 'lines') return this.whole();
    if (mode === 'diff') return this.uncommitted();
    const adapted = mode === 'task' && skip === 0 ? await this.adaptedTaskRows() : undefined;
    const found = adapted ?? (await viewRows(document, mode, { ...options, generosity: 1 }));
    if (!found) return this.whole();
    const rows = [...found];
    const settings = {
      task: [options.query, options.budget, options.redundancy, ...(adapted ? [options.generosity] : [])],
      entropy: [options.budget],
      signatures: [options.includePrivate],
    };
    const view = `${mode} ${sha256(JSON.stringify(settings[mode as keyof typeof settings] ?? []))}`;
    return this.isSmaller(rows) ? { mode, view, title: `${mode} of ${this.size}`, rows } : this.whole();
  }

  /** What has changed since a held text, if that fits on one page and is less than `plan` would send. */
  async changesSince(held: Held, plan: Plan): Promise<Plan | undefined> {
    const rows = await this.changeRows(held.text);
    if (!rows) return undefined;
    const text = joinRows(rows);
    const room = this.options.budget - FRAME_TOKENS;
    if (text.length > room * 8 || !this.isSmaller(rows)) return undefined;
    const tokens = this.countTokens(text);
    // A context that holds the whole file keeps it whole, even where an outline would be shorter than the diff.
    const isDearer = held.view !== WHOLE_FILE && !plan.range && tokens > this.countTokens(joinRows(plan.rows));
    if (tokens > room || isDearer) return undefined;
    return { mode: 'diff', view: held.view, title: 'changes only', rows, isReread: true };
  }

  /** Only if they fit on one page: learning may move on between two pages, and the second would then skip lines. */
  private async adaptedTaskRows(): Promise<Row[] | undefined> {
    const { document, options } = this;
    if ((options.generosity ?? 1) === 1) return undefined;
    const rows = [...((await viewRows(document, 'task', options)) ?? [])];
    const text = joinRows(rows);
    const room = options.budget - FRAME_TOKENS - NOTES_TOKENS;
    // The structured form escapes each line end and tab.
    const fits = text.length < room * 5 && this.countTokens(JSON.stringify(text)) < room;
    return rows.length > 0 && fits ? rows : undefined;
  }

  private whole(title = this.size): Plan {
    const range: LineRange = [1, this.document.source.lineCount];
    return { mode: 'full', view: WHOLE_FILE, title, rows: sourceRows(this.document.source, range), range };
  }

  private lines([first, wanted]: LineRange): Plan {
    const { source, path } = this.document;
    if (first > Math.max(1, source.lineCount)) {
      throw new PithError('invalid_argument', `${path} has ${this.size}, so there is no line ${first}.`);
    }
    const range: LineRange = [first, Math.min(wanted, source.lineCount)];
    const view = first === 1 && wanted >= source.lineCount ? WHOLE_FILE : `lines ${range}`;
    return { mode: 'lines', view, title: this.size, rows: sourceRows(source, range), range };
  }

  private async uncommitted(): Promise<Plan> {
    const { document, root, isDeleted } = this.located;
    if (isDeleted) {
      const rows = Array.from(sourceRows(document.source, [1, Infinity]), (row) => ({ ...row, label: '-\t' }));
      return { mode: 'diff', view: 'diff deleted', title: 'deleted', rows };
    }
    if (!root) throw new PithError('not_in_git', `${document.path} is not in a checkout on this machine.`);
    const committed = await committedBytes(root, document.path);
    if (!committed) return this.whole('all new');
    const hash = sha256(committed);
    const view = `diff ${hash}`;
    if (hash === document.hash) return { mode: 'diff', view, title: 'no changes', rows: [] };
    const rows = await this.changeRows(decodeText(committed));
    if (!rows || !this.isSmaller(rows)) return this.whole('changed, whole');
    return { mode: 'diff', view, title: 'uncommitted changes', rows };
  }

  private async changeRows(before: string): Promise<Row[] | undefined> {
    const { changeRows } = await import('../../context/views/changes.ts');
    const rows = changeRows(new SourceText(before), this.document.source);
    return rows?.length === 0 ? [noteRow('Only line endings, the encoding or a masked value differ.', 1)] : rows;
  }

  private isSmaller(rows: Row[]): boolean {
    const text = joinRows(rows);
    const { source } = this.document;
    // A token holds at least a byte and each numbered line takes two, which settles most cases without counting.
    const bytes = Buffer.byteLength(text) + TITLE_TOKENS;
    if (bytes < 2 * source.lineCount) return true;
    const full = fullTokens(this.document, this.countTokens);
    if (full === Infinity) return text.length < source.text.length + 4 * source.lineCount;
    return bytes < full || this.countTokens(text) + TITLE_TOKENS < full;
  }
}
