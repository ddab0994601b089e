import { adapts } from '../../config/learning.ts';
import type { ModeRequest } from '../../context/modes.ts';
import { Page, type Position } from '../../context/page.ts';
import type { LineRange } from '../../context/rows.ts';
import { hostTokens } from '../../context/sizes.ts';
import { openVersions, versionOf } from '../../context/versions.ts';
import { UNADAPTED } from '../../learning/thresholds.ts';
import type { Cut, Use } from '../../learning/use.ts';
import type { Baseline } from '../../ledger/entry.ts';
import { PithError } from '../../support/error.ts';
import { type CountTokens, tokenCounter } from '../../tokens/count.ts';
import type { Call } from '../call.ts';
import { generosityFor } from '../learning.ts';
import type { Draft, View } from '../operation.ts';
import type { Located } from './locate.ts';
import { type Plan, Planner, WHOLE_FILE } from './plan.ts';

export interface ReadRequest extends ModeRequest {
  query?: string;
  /** The version from an earlier reply: proof that the caller's context holds it. */
  known?: string;
  includePrivate?: boolean;
}

/** More than ordinary text has, so that it is the budget that ends a page. */
const MAX_CHARACTERS_PER_TOKEN = 6;
/** Such a reply lacks lines of its view, so its version must not answer a request for them. */
const WITH_REFERENCES = ' with references';
const LITERAL_MODES = new Set(['full', 'lines', 'diff']);

/** Reads a text from anywhere in any mode. */
export async function readDocument(call: Call, located: Located, request: ReadRequest): Promise<Draft | View> {
  const { document } = located;
  const { known, skip, query, includePrivate } = request;
  const topic = `read:${document.language}` as const;
  const { step, read: generosity } = LITERAL_MODES.has(request.mode) ? UNADAPTED : await generosityFor(call, topic);
  const reading = new Reading(
    call,
    located,
    skip,
    { topic, step },
    !!located.isRecovery || LITERAL_MODES.has(request.mode),
  );
  const wantsAnything = request.mode === 'auto' && skip === 0;
  if (wantsAnything && known === versionOf(document, WHOLE_FILE))
    return reading.unchanged(known, 'whole', [1, Infinity]);

  const planner = new Planner(
    located,
    { query, includePrivate, budget: call.budget, generosity, redundancy: call.config.learning.redundancy },
    await tokenCounter(),
  );
  const plan = await planner.plan(request);
  if (known === undefined) return reading.draft(plan);
  const views = reading.viewsOf(plan);
  const same = views.find((view) => versionOf(document, view) === known);
  if (same) {
    const lines = same === plan.view ? plan.range : undefined;
    return reading.unchanged(known, same === WHOLE_FILE ? 'whole' : 'part', lines);
  }

  // A range or a page is a window on the file: after an edit, other lines stand in it.
  const canDiff = skip === 0 && request.mode !== 'lines' && request.mode !== 'diff';
  const held = canDiff ? call.engine.service(openVersions).find(known) : undefined;
  const holdsEnough =
    held?.path === document.path && (views.includes(held.view) || (wantsAnything && held.view === WHOLE_FILE));
  return reading.draft((holdsEnough && (await planner.changesSince(held, plan))) || plan);
}

class Reading {
  constructor(
    private readonly call: Call,
    private readonly located: Located,
    private readonly skip: number,
    private readonly trial: Pick<Cut, 'topic' | 'step'>,
    private readonly isLiteral: boolean,
  ) {}

  /** A page that its budget cut stands only for itself. */
  viewOf({ view }: Plan, isCut: boolean): string {
    const { budget, session } = this.call;
    return [view, this.skip > 0 && `from ${this.skip}`, isCut && `cut at ${budget} ${session.format}`]
      .filter(Boolean)
      .join(' ');
  }

  /** Every view that this request may have been answered with. */
  viewsOf(plan: Plan): string[] {
    const views = [this.viewOf(plan, false), this.viewOf(plan, true)];
    return this.isLiteral ? views : [...views, ...views.map((view) => view + WITH_REFERENCES)];
  }

  /** It saves only the `lines` that the context is known to hold. */
  unchanged(version: string, held: 'part' | 'whole', lines: LineRange | undefined): View {
    const { document } = this.located;
    const text = 'unchanged';
    return {
      text,
      data: { path: document.path, mode: 'unchanged', text, version },
      files: [document],
      quotesNothing: true,
      baseline: (countTokens) => this.baseline(held, lines ?? '', countTokens),
    };
  }

  draft(plan: Plan): Draft {
    const { call, skip } = this;
    const { document } = this.located;
    const page = new Page(plan.rows, skip, call.budget * MAX_CHARACTERS_PER_TOKEN);
    if (page.size === 0 && skip > 0) {
      throw new PithError('invalid_argument', `mode: this view of ${document.path} ends before @${skip}.`);
    }
    // A reply that shows nothing would lead nowhere, so the first piece is not optional.
    const least = Math.min(1, page.size);
    const isLiteral = this.isLiteral || plan.mode === 'diff';
    const sentView = (body: string, isCut: boolean): string => {
      const sent = isLiteral ? body : (call.deduplication?.abridgeFile(document.path, body) ?? body);
      return this.viewOf(plan, isCut) + (sent === body ? '' : WITH_REFERENCES);
    };
    return {
      parts: page.size - least,
      onSent: (shown) => {
        const { text: body, next } = page.cut(least + shown);
        const view = sentView(body, next !== undefined);
        call.engine.service(openVersions).keep(document, versionOf(document, view), view);
        call.use = this.useOf(plan);
      },
      render: (shown) => {
        const { text: body, next } = page.cut(least + shown);
        const view = this.viewOf(plan, next !== undefined);
        const version = versionOf(document, sentView(body, next !== undefined));
        const nextMode = next && continuation(plan, next, document.source.lineCount);
        const lines = [`${document.path}, ${plan.title}, ${version}`, body, next && `[cut; next: mode=${nextMode}]`];
        const text = lines.filter(Boolean).join('\n');
        return {
          text,
          data: {
            path: document.path,
            mode: plan.mode,
            text,
            version,
            total_lines: document.source.lineCount,
            next_mode: nextMode ?? null,
          },
          files: [document],
          isCut: next !== undefined,
          isLiteral,
          baseline: (countTokens) => {
            const [first, last] = plan.range ?? [1, Infinity];
            const range: LineRange = [first, next ? next.line - 1 : last];
            if (view === WHOLE_FILE) return this.baseline('whole', range, countTokens);
            // Lines and uncommitted changes are what the agent's own tools would have shown as well.
            if (plan.range || plan.view.startsWith('diff')) return this.baseline('part', body, countTokens);
            return this.baseline('view', range, countTokens);
          },
        };
      },
    };
  }

  private useOf({ mode, view, range, isSpared }: Plan): Use {
    const { document, isRecovery } = this.located;
    if (this.skip > 0 || mode === 'diff') return {};
    if (isRecovery) return { asked: { id: document.path, isWhole: true } };
    const id = document.hash;
    const asked = { id, lines: range, isWhole: view === WHOLE_FILE };
    if ((range && !isSpared) || !adapts(this.call.config.learning, 'thresholds')) return { asked };
    return { asked, cut: { ...this.trial, gaps: range ? [] : [{ id }], quoted: [id] } };
  }

  private baseline(sent: 'view' | 'part' | 'whole', instead: LineRange | string, countTokens: CountTokens): Baseline {
    const { document, isRecovery } = this.located;
    if (isRecovery) return { tokens: 0, isRecovery };
    const tokens = typeof instead === 'string' ? countTokens(instead) : hostTokens(document, instead, countTokens);
    return { tokens, subject: { id: document.hash, sent } };
  }
}

function continuation({ mode, range, isReread }: Plan, { line, column, skip }: Position, lineCount: number): string {
  if (isReread) return `lines:${Math.min(line, lineCount)}-`;
  if (!range) return `${mode}@${skip}`;
  return `lines:${line}-${range[1]}${column ? `@${column}` : ''}`;
}
