import { isUtf8 } from 'node:buffer';
import { findNodeAtLocation, parseTree } from 'jsonc-parser/lib/esm/main.js';
import { LRUCache } from 'lru-cache';
import type { StatePaths } from '../config/paths.ts';
import type { Config } from '../config/schema.ts';
import { RecoveryStore } from '../shell/recovery.ts';
import { parseJson } from '../support/json.ts';
import { sha256 } from '../support/text.ts';
import { Decisions } from './decisions.ts';
import type { Dialect } from './routes.ts';
import { framed } from './shorten-result.ts';
import { Shortener } from './shortener.ts';
import { type ShellResult, shellResults } from './tool-results.ts';

export interface Cut {
  result: ShellResult;
  text: string;
  key: string;
}

const RENEW_MS = 10_000;

/** Shortens the shell results in a request, and keeps every other byte of it. */
export class Compressor {
  readonly shortener: Shortener;
  private readonly decisions: Decisions;
  private readonly originals: RecoveryStore;
  private readonly justSaved = new LRUCache<string, true>({ max: 10_000, ttl: RENEW_MS });
  private readonly uncounted = new LRUCache<string, true>({ max: 10_000 });
  private readonly deadlineMs: number;

  constructor(paths: StatePaths, { shell, proxy }: Config) {
    this.shortener = new Shortener(shell.filters);
    this.decisions = new Decisions(paths);
    this.originals = new RecoveryStore(paths.state, shell);
    this.deadlineMs = proxy.deadline_ms;
  }

  /** Gives nothing where the request goes as it came. */
  async compress(dialect: Dialect, body: Buffer): Promise<{ body: Buffer; cuts: Cut[] } | undefined> {
    const json = isUtf8(body) ? body.toString() : '';
    const deadline = AbortSignal.timeout(this.deadlineMs);
    const results = shellResults(dialect, parseJson(json));
    const cuts = (await Promise.all(results.map((result) => this.cut(result, deadline)))).flatMap((cut) => cut ?? []);
    return cuts.length ? { body: Buffer.from(splice(json, cuts)), cuts } : undefined;
  }

  /** A saving is counted once, by the first call that a model answers: not on every turn, nor lost with a retry. */
  takeUncounted(cuts: Cut[]): Cut[] {
    return cuts.filter(({ key }) => this.uncounted.delete(key));
  }

  private async cut(result: ShellResult, deadline: AbortSignal): Promise<Cut | undefined> {
    const key = sha256(JSON.stringify([result.command, result.isError]) + result.text);
    const earlier = this.decisions.find(key);
    const wanted = earlier ? earlier.text : await this.shortener.shorten(result, deadline);
    const isKept = !!wanted && this.keepOriginal(key, result);
    const { text } = earlier ?? this.decisions.make(key, isKept ? wanted : null);
    if (text === null) return undefined;
    if (!earlier) this.uncounted.set(key, true);
    return { result, text, key };
  }

  /** Saved again on later turns, so that a handle lives as long as a conversation shows it. */
  private keepOriginal(key: string, { text }: ShellResult): boolean {
    if (!this.justSaved.has(key) && this.originals.save(framed(text).output)) this.justSaved.set(key, true);
    return this.justSaved.has(key);
  }
}

/** Replaces string literals in place. Writing the JSON anew would change numbers, escapes and the order of keys. */
function splice(json: string, cuts: Cut[]): string {
  const tree = parseTree(json);
  let spliced = '';
  let position = 0;
  for (const { result, text } of cuts) {
    const node = tree && findNodeAtLocation(tree, result.path);
    if (node?.value !== result.text) continue;
    spliced += json.slice(position, node.offset) + JSON.stringify(text);
    position = node.offset + node.length;
  }
  return spliced + json.slice(position);
}
