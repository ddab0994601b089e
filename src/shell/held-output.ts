import { isUtf8 } from 'node:buffer';
import { plainText } from './shorten.ts';

export type Descriptor = 1 | 2;

export interface Outlet {
  write(descriptor: Descriptor, bytes: Buffer): void;
  /** What to show for this output, if it was shortened and its original kept. */
  shorten(output: string, ending: BatchEnding): string | undefined;
  /** What a piece of output says beyond its progress. */
  news(piece: string): string;
}

export interface BatchEnding {
  exitCode?: number;
  isPartial?: boolean;
}

const BATCH_BYTES = 4 * 1024 * 1024;
const NEWLINE = 0x0a;

/** What a server or a watcher says when it has started. */
const STARTED =
  /\b(ready|listening|watching|serving|waiting for|press \S+ to)\b|\b(running|started|available|up) (at|on)\b|\bserver (is )?(running|started)|:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0):\d/i;
const PROMPT = /(\?|[:>] |[\])]:? ?)\s*$/;

/** Holds a command's output until it ends, in bounded memory, and lets it through once someone may be waiting for it. */
export class HeldOutput {
  /** Whole lines, so that the two streams are never spliced within one. */
  private chunks: { descriptor: Descriptor; bytes: Buffer }[] = [];
  private readonly unfinished: Record<Descriptor, Buffer> = { 1: Buffer.alloc(0), 2: Buffer.alloc(0) };
  private heldBytes = 0;
  private inspectedChunks = 0;
  private isQuiet = false;
  private isLive = false;

  /** Past `quotaBytes`, output passes through: keeping more would push this run's own originals out of the store. */
  constructor(
    private readonly outlet: Outlet,
    private quotaBytes: number,
  ) {}

  add(descriptor: Descriptor, data: Buffer): void {
    if (this.quotaBytes <= 0) {
      this.outlet.write(descriptor, data);
      return;
    }
    const bytes = Buffer.concat([this.unfinished[descriptor], data]);
    const end = bytes.length > BATCH_BYTES ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (end) this.chunks.push({ descriptor, bytes: bytes.subarray(0, end) });
    this.unfinished[descriptor] = bytes.subarray(end);
    this.heldBytes += end;
    this.isQuiet = false;
    if (this.heldBytes >= BATCH_BYTES) this.release({});
  }

  /** Called at intervals while the command runs. */
  releaseIfAwaited(): void {
    const fresh = this.chunks.slice(this.inspectedChunks).map(({ bytes }) => bytes);
    this.inspectedChunks = this.chunks.length;
    const tails = Object.values(this.unfinished).map((bytes) => plainText(bytes.subarray(-200).toString()));
    const isAsking = this.isQuiet && tails.some((tail) => PROMPT.test(tail) || STARTED.test(tail));
    this.isQuiet = true;
    const piece = plainText(Buffer.concat(fresh).toString());
    // A test run may start a server too. Its progress is then still held.
    const news = this.isLive || STARTED.test(piece) ? this.outlet.news(piece) : '';
    this.isLive ||= STARTED.test(news);
    if (!(this.isLive && news) && !isAsking) return;
    this.release({ isPartial: true });
    if (isAsking) this.releaseUnfinished();
  }

  finish(ending: BatchEnding): void {
    for (const descriptor of [1, 2] as const) {
      if (this.unfinished[descriptor].length) this.chunks.push({ descriptor, bytes: this.unfinished[descriptor] });
      this.unfinished[descriptor] = Buffer.alloc(0);
    }
    this.release(ending);
  }

  private release(ending: BatchEnding): void {
    const { chunks, outlet } = this;
    if (chunks.length === 0) return;
    [this.chunks, this.heldBytes, this.inspectedChunks] = [[], 0, 0];
    const all = Buffer.concat(chunks.map(({ bytes }) => bytes));
    const text = isUtf8(all) ? outlet.shorten(all.toString(), ending) : undefined;
    if (text === undefined) for (const { descriptor, bytes } of chunks) outlet.write(descriptor, bytes);
    else outlet.write(chunks.some(({ descriptor }) => descriptor === 1) ? 1 : 2, Buffer.from(text));
    this.quotaBytes -= all.length;
    if (this.quotaBytes <= 0) this.releaseUnfinished();
  }

  private releaseUnfinished(): void {
    for (const descriptor of [1, 2] as const) {
      this.outlet.write(descriptor, this.unfinished[descriptor]);
      this.unfinished[descriptor] = Buffer.alloc(0);
    }
  }
}
