import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { LearnedFile } from '../learning/learned.ts';
import { type Moment, TRIALS_TABLE, Trials } from '../learning/trials.ts';
import type { Use } from '../learning/use.ts';
import { Database, deleteDatabase, mayBeDamage } from '../storage/database.ts';
import { PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { codeOf, PithError } from '../support/error.ts';
import { removePath, renamePath } from '../support/locked-files.ts';
import { clip } from '../support/text.ts';
import { type CountTokens, type Tokenizer, tokenCounter } from '../tokens/count.ts';
import { EMPTY_CHAIN, endsLine, lastEntries, parseEntry, readLines, seal } from './chain.ts';
import { type DeferredEvent, deferredFolder, readDeferred } from './deferred.ts';
import { type Entry, type Event, LEDGER_FORMAT, type Subject, usesTokenizer } from './entry.ts';
import {
  type Grouping,
  readTotals,
  storeTotals,
  TOTALS_TABLE,
  type Total,
  type TotalsFilter,
  totalsChecksum,
} from './totals.ts';

const MIGRATIONS = [
  `${TOTALS_TABLE};
   CREATE TABLE summed (bytes INTEGER NOT NULL, hash TEXT NOT NULL);
   INSERT INTO summed VALUES (0, '');
   CREATE TABLE subjects (id TEXT PRIMARY KEY, sent TEXT NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID`,
  TRIALS_TABLE,
];

/** Writers add to the totals once in this many entries, so that a reader never has much to catch up on. */
const ENTRIES_PER_SUM = 256;
/** How long a text is taken to stay in an agent's context. */
const SUBJECT_LIFE_MS = 60 * 60 * 1000;
const MAX_NAME_LENGTH = 100;
const ENTRY_MARK = /(?:@(\d+))?\.json$/;

/** For `engine.service`. */
export function openLedger(paths: StatePaths): Ledger {
  return new Ledger(paths);
}

/**
 * The file is the record. The database beside it holds sums that can be rebuilt from the file, and its write lock,
 * which the system frees when a holder dies, puts the writers in order.
 */
export class Ledger {
  readonly folder: string;
  readonly file: string;
  private opened?: Database;

  constructor(private readonly paths: StatePaths) {
    this.folder = join(paths.data, 'ledger');
    this.file = join(this.folder, 'ledger.jsonl');
  }

  append(event: Event): Entry {
    return this.locked((descriptor, size) => this.appendAt(descriptor, size, event));
  }

  /** Counts and enters the events that `deferEvent` left, oldest first. */
  async settle(tokenizer: Tokenizer, limit = Infinity): Promise<void> {
    const folder = deferredFolder(this.paths);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
    if (names.length === 0) return;
    const countTokens = await tokenCounter(tokenizer);
    for (const name of names.sort().slice(0, limit)) this.settleFile(join(folder, name), tokenizer, countTokens);
  }

  /** One row for each day, name and so on; without `by`, one row in all. */
  totals(by?: Grouping, filter: TotalsFilter = {}): Total[] {
    return this.withTotals((read) => read(by, filter));
  }

  /** Several readings of one state of the totals, whose checksum is then worked out only once. */
  withTotals<T extends object>(use: (read: (by: Grouping | undefined, filter: TotalsFilter) => Total[]) => T): T {
    for (;;) {
      const result = this.locked(
        (descriptor, size) =>
          this.sumMore(descriptor, size) && use((by, filter) => readTotals(this.database, by, filter)),
      );
      if (result) return result;
    }
  }

  /** A live feed: the last `count` entries, then, given the cursor of the previous call, those since. */
  feed(cursor?: number, count = 50): { entries: Entry[]; cursor: number } {
    return this.locked((descriptor, size) => {
      if (cursor === undefined || cursor > size) return { entries: lastEntries(descriptor, size, count), cursor: size };
      const { lines, next } = readLines(descriptor, cursor, size);
      return { entries: lines.flatMap((line) => parseEntry(line) ?? []), cursor: next };
    });
  }

  /** The file's length at a moment when no write is under way. */
  size(): number {
    return this.locked((_, size) => size);
  }

  /** Forgets what was learned, and the replies that await their outcome. The entries stay. */
  resetLearning(): void {
    this.locked(() => this.trials.reset());
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private get database(): Database {
    this.opened ??= new Database(join(this.folder, 'totals.db'), MIGRATIONS);
    return this.opened;
  }

  private get trials(): Trials {
    return new Trials(this.database, new LearnedFile(this.paths));
  }

  private locked<T>(work: (descriptor: number, size: number) => T): T {
    const attempt = (): T =>
      this.database.write(() => {
        const descriptor = openSync(this.file, 'a+', PRIVATE_FILE_MODE);
        try {
          return work(descriptor, fstatSync(descriptor).size);
        } finally {
          closeSync(descriptor);
        }
      });
    // A user who deletes the folder starts afresh, also while a server has the database open.
    if (this.opened?.isOrphaned) this.close();
    try {
      return attempt();
    } catch (error) {
      if (codeOf(error) !== 'storage_failed' || !mayBeDamage(error)) throw error;
      this.close();
      deleteDatabase(join(this.folder, 'totals.db'));
      return attempt();
    }
  }

  private appendAt(descriptor: number, size: number, event: Event): Entry {
    const { kind, name, repo, sent, baseline, tokenizer, failed, model, usage, time = Date.now() } = event;
    const [head = EMPTY_CHAIN] = lastEntries(descriptor, size, 1);
    if (head.seq % ENTRIES_PER_SUM === 0) this.sumMore(descriptor, size);
    const recovery = baseline?.isRecovery || (baseline?.subject && this.isRecovery(baseline.subject, time));
    const credit = recovery ? 0 : (baseline?.tokens ?? 0);
    const entry = {
      v: LEDGER_FORMAT,
      seq: head.seq + 1,
      time: new Date(time).toISOString(),
      kind,
      name: clip(name, MAX_NAME_LENGTH),
      repo,
      baseline: baseline?.isEstimated ? 0 : credit,
      estimated: baseline?.isEstimated ? credit : undefined,
      sent,
      tokenizer,
      recovery: recovery || undefined,
      failed: failed || undefined,
      model: model && clip(model, MAX_NAME_LENGTH),
      approximate: (model !== undefined && !usesTokenizer(model, tokenizer)) || undefined,
      usage,
    };
    if (event.use) this.observe(event.use, { seq: entry.seq, time, sent });
    const { line, hash } = seal(entry, head);
    // Last, as nothing can undo it. What a torn write left stays, on a line of its own.
    appendFileSync(descriptor, `${endsLine(descriptor, size) ? '' : '\n'}${line}\n`);
    return { ...entry, hash };
  }

  private observe(use: Use, moment: Moment): void {
    try {
      this.trials.observe(use, moment);
    } catch (error) {
      if (error instanceof PithError) throw error;
      // A damaged trial would otherwise stop every later entry.
      this.database.exec('DELETE FROM trials');
    }
  }

  private sentBefore(id: string, time: number): Subject['sent'] | undefined {
    const sql = 'SELECT sent FROM subjects WHERE id = ? AND time > ?';
    return this.database.get<Pick<Subject, 'sent'>>(sql, id, time - SUBJECT_LIFE_MS)?.sent;
  }

  private isRecovery({ id, sent }: Subject, time: number): boolean {
    const before = this.sentBefore(id, time);
    if (before === 'view' ? sent === 'whole' : sent !== 'part') {
      this.database.run('REPLACE INTO subjects VALUES (?, ?, ?)', id, before ? 'whole' : sent, time);
    }
    return before === 'view' || (before === 'whole' && sent === 'view');
  }

  private settleFile(file: string, tokenizer: Tokenizer, countTokens: CountTokens): void {
    const deferred = readDeferred(file);
    if (!deferred) {
      removePath(file, { force: true });
      return;
    }
    const event = 'sentText' in deferred ? counted(deferred, tokenizer, countTokens) : deferred;
    this.locked((descriptor, size) => {
      if (!existsSync(file)) return;
      const [{ seq } = EMPTY_CHAIN] = lastEntries(descriptor, size, 1);
      if (!('sent' in event)) this.observe(event.use, { seq, time: event.time, sent: 0 });
      else if (this.isDue(event) && !wasEntered(file, event, descriptor, size, seq)) {
        // The name says which entry it becomes, so that a kill before its removal cannot have it entered twice.
        const marked = file.replace(ENTRY_MARK, `@${seq + 1}.json`);
        renamePath(file, marked);
        this.appendAt(descriptor, size, event);
        removePath(marked);
      }
      removePath(file, { force: true });
    });
  }

  /** A host's own read counts only against a text that Pith had cut. */
  private isDue({ baseline, time = Date.now() }: Event): boolean {
    return !baseline?.subject || this.sentBefore(baseline.subject.id, time) === 'view';
  }

  /** Adds the next stretch of the file to the totals. Says whether they are now complete. */
  private sumMore(descriptor: number, size: number): boolean {
    const { database } = this;
    const sealAt = (offset: number): string =>
      `${lastEntries(descriptor, offset, 1)[0]?.hash} ${totalsChecksum(database)}`;
    let { bytes = -1, hash } = database.get<{ bytes: number; hash: string }>('SELECT * FROM summed') ?? {};
    if (!Number.isInteger(bytes) || bytes < 0 || bytes > size || sealAt(bytes) !== hash) {
      // The file was cut or replaced, or the sums are damaged.
      database.exec('DELETE FROM totals');
      bytes = 0;
    } else if (bytes === size) return true;
    const { lines, next } = readLines(descriptor, bytes, size);
    storeTotals(
      database,
      lines.flatMap((line) => parseEntry(line) ?? []),
    );
    database.exec('DELETE FROM summed');
    database.run('INSERT INTO summed VALUES (?, ?)', next, sealAt(next));
    database.run('DELETE FROM subjects WHERE time < ?', Date.now() - 24 * SUBJECT_LIFE_MS);
    return next === size;
  }
}

function wasEntered(file: string, { name, time }: Event, descriptor: number, size: number, lastSeq: number): boolean {
  const seq = Number(ENTRY_MARK.exec(file)?.[1] ?? Infinity);
  const entry = seq <= lastSeq ? lastEntries(descriptor, size, lastSeq - seq + 1)[0] : undefined;
  return entry?.name === clip(name, MAX_NAME_LENGTH) && Date.parse(entry.time) === time;
}

function counted(deferred: DeferredEvent, tokenizer: Tokenizer, countTokens: CountTokens): Event {
  const { sentText, baselineText, rereads, ...rest } = deferred;
  const subject = rereads === undefined ? undefined : ({ id: rereads, sent: 'part' } as const);
  const baseline = { tokens: countTokens(baselineText ?? ''), isRecovery: baselineText === undefined, subject };
  const use = subject ? { asked: { id: subject.id } } : rest.use;
  return { ...rest, tokenizer, sent: countTokens(sentText), baseline, use };
}
