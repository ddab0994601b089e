import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { adapts } from '../config/learning.ts';
import { type HeldPassage, HeldSource, LEAST_LINES } from '../context/held-source.ts';
import { MOST_PROOFS, type Proof, REPLY_TAG, receiptOf } from '../context/holdings.ts';
import { comparable, quotesIn } from '../context/quotes.ts';
import { sum } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { decodeText, sha256 } from '../support/text.ts';
import { type CountTokens, tokenCounter } from '../tokens/count.ts';
import { readJailed } from '../workspace/jail.ts';
import { SourceText } from '../workspace/source-text.ts';
import type { Call } from './call.ts';
import type { View } from './operation.ts';
import type { Reply } from './reply.ts';

const PROOFS: z.ZodType<Proof[]> = z
  .array(z.union([z.string(), z.tuple([z.string(), z.string(), z.int().min(1), z.int().min(1)])]))
  .max(MOST_PROOFS);

const KEPT_CHARACTERS = 8 * 1024 * 1024;
const HOW_TO_GET = '. For the text of lines [N-M as …]: read_source mode=lines:N-M';

/** What this process has sent, by receipt. A restart loses it, which only means that content is sent again. */
class SentPassages extends LRUCache<string, HeldPassage[]> {
  close(): void {
    this.clear();
  }
}

function openSent(): SentPassages {
  return new SentPassages({
    maxSize: KEPT_CHARACTERS,
    sizeCalculation: (passages) => 100 + sum(passages.flatMap(({ lines }) => lines.map(({ length }) => length + 16))),
  });
}

/**
 * De-duplication for one call. A hook adds `held` to the arguments: the receipts of the texts that it saw arrive in the
 * caller's context. A text that the host cut or changed has another receipt than the one sent, so it proves nothing.
 */
export class Deduplication {
  private readonly sent: SentPassages;
  private source?: HeldSource;

  private constructor(
    private readonly call: Call,
    private readonly proofs: Proof[],
    private readonly countTokens: CountTokens,
  ) {
    this.sent = call.engine.service(openSent);
  }

  /** Nothing where it is off, or where a program takes the reply. */
  static async of(call: Call): Promise<Deduplication | undefined> {
    const { args, config, session } = call;
    if (session.format === 'structured' || !adapts(config.learning, 'deduplication')) return;
    const proofs = PROOFS.safeParse(args.held ?? []).data;
    if (!proofs) throw new PithError('invalid_argument', "held: is for Pith's hook to set. Leave it out.");
    return new Deduplication(call, proofs, await tokenCounter());
  }

  /** Numbered lines of one file as they would be sent, so that a tool can give their room to other content. */
  readonly abridgeFile = (path: string, rows: string): string =>
    this.abridge(`${path}:\n${rows}`, [{ path }]).slice(path.length + 2);

  /** The view with references in place of repeats, and with a number by which later replies can refer to it. */
  apply(view: View): View {
    const { files = [] } = view;
    const text = view.isLiteral ? view.text : this.abridge(view.text, files);
    const hasReferences = text !== view.text;
    if (!hasReferences && !quotesIn(text, files).some(({ lines }) => lines.length >= LEAST_LINES)) return view;
    const tag = 100_000 + (Number.parseInt(sha256(text).slice(0, 12), 16) % 900_000);
    return { ...view, text: `[reply ${tag}${hasReferences ? HOW_TO_GET : ''}]\n${text}` };
  }

  /** Keeps what a reply quotes, for the calls that bring its receipt. */
  keep({ text, structured }: Reply): void {
    const tag = REPLY_TAG.exec(text)?.[1];
    if (!tag) return;
    const shownIn = `${this.call.operation.name} reply ${tag}`;
    const files = Object.keys(structured.file_digests as object).map((path) => ({ path }));
    const passages = quotesIn(text, files).map(({ path, first, lines }) => ({ path, first, lines, shownIn }));
    this.sent.set(receiptOf(text), passages);
  }

  private abridge(text: string, files: readonly { path: string }[]): string {
    this.source ??= new HeldSource(
      this.proofs.flatMap((proof) => this.passagesOf(proof)),
      this.countTokens,
    );
    return this.source.abridge(text, files);
  }

  private passagesOf(proof: Proof): HeldPassage[] {
    if (typeof proof === 'string') return this.sent.get(proof) ?? [];
    const key = JSON.stringify(proof);
    const passages = this.sent.get(key) ?? [...this.call.touched].flatMap(({ root }) => readByHost(root, proof));
    if (passages.length) this.sent.set(key, passages);
    return passages;
  }
}

/** What the host's own tool showed of a file, if the file still has those very lines. */
function readByHost(root: string, [receipt, file, first, last]: Exclude<Proof, string>): HeldPassage[] {
  try {
    const { path, bytes } = readJailed(root, file, KEPT_CHARACTERS / 8);
    const source = new SourceText(decodeText(bytes));
    const text = source.text.slice(source.offsetOf(first), source.offsetOf(last + 1));
    if (receiptOf(text) !== receipt) return [];
    return [{ path, first, lines: text.split(/\r?\n/).map(comparable), shownIn: 'your last Read of that file' }];
  } catch (error) {
    if (error instanceof PithError) return [];
    throw error;
  }
}
