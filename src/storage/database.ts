import { accessSync, constants as fileConstants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { basename, dirname } from 'node:path';
import type * as sqlite from '@photostructure/sqlite';
import { asPithError, codeOf, diskFull, messageOf, NO_ROOM_CODES, PithError } from '../support/error.ts';
import { removePath } from '../support/locked-files.ts';
import { touchPrivateFile } from './private-files.ts';

export type SqlValue = string | number | null | Uint8Array;

const BUSY_TIMEOUT_MS = 30_000;
const WAL_LIMIT_BYTES = 8 * 1024 * 1024;

/** Pith's statements are fixed, so one that does not fit the schema means that the schema is not as it was written. */
const DAMAGE =
  /disk image is malformed|file is not a database|malformed database schema|unsupported file format|no such (table|column)|has no column|(table|index|trigger) \S+ already exists/;

const OTHER_CAUSES =
  /is locked|locking protocol|disk is full|disk I\/O|unable to open|out of memory|not open|finalized/i;
/** What a process meets when the write-ahead log was deleted under another. */
const SQLITE_IOERR_SHORT_READ = 522;

// Loaded on first use: commands that open no database do not pay for the addon.
let library: typeof sqlite | undefined;

function connect(path: string, timeout: number): sqlite.DatabaseSyncInstance {
  touchPrivateFile(path);
  library ??= loadSqlite();
  try {
    return new library.DatabaseSync(path, { timeout });
  } catch (error) {
    throw explain(error, path);
  }
}

/** Claude Desktop on macOS refuses addons that it has not signed. A recent Node has the same API built in. */
function loadSqlite(): typeof sqlite {
  try {
    return createRequire(import.meta.url)('@photostructure/sqlite') as typeof sqlite;
  } catch (error) {
    const builtIn = process.getBuiltinModule('node:sqlite') as Partial<typeof sqlite> | undefined;
    // `backup` marks Node 22.16, which also brought `isTransaction` and `timeout`.
    if (!builtIn?.backup) throw error;
    return builtIn as typeof sqlite;
  }
}

/** An owner-only SQLite database in WAL mode that several processes may share. */
export class Database {
  private readonly connection: sqlite.DatabaseSyncInstance;
  private readonly inode?: bigint;
  private readonly statements = new Map<string, sqlite.StatementSyncInstance>();

  /** `migrations[n]` takes the schema from version n to n + 1. A released one is never edited. */
  constructor(
    readonly path: string,
    migrations: readonly string[],
    pageBytes = 4096,
  ) {
    this.connection = connect(path, BUSY_TIMEOUT_MS);
    this.inode = inodeAt(path);
    try {
      this.exec(`PRAGMA page_size = ${pageBytes}`);
      this.enterWalMode();
      this.exec(`PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES}`);
      if (this.pragma('user_version') !== migrations.length) this.write(() => this.migrate(migrations));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether its file was deleted or replaced, after which no other process sees its rows or its locks. */
  get isOrphaned(): boolean {
    return inodeAt(this.path) !== this.inode;
  }

  exec(sql: string): void {
    try {
      this.connection.exec(sql);
    } catch (error) {
      throw this.failure(error);
    }
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.withStatement(sql, (statement) => statement.all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.withStatement(sql, (statement) => statement.get(...values) as Row | undefined);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; lastId: number } {
    const result = this.withStatement(sql, (statement) => statement.run(...values));
    return { changes: Number(result.changes), lastId: Number(result.lastInsertRowid) };
  }

  pragma(name: string): number {
    return this.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
  }

  /** Runs `work` on one consistent view of the data. */
  read<T>(work: () => T): T {
    return this.transaction('BEGIN', work);
  }

  /** Runs `work` as the only writer; all of it is stored or none. */
  write<T>(work: () => T): T {
    return this.transaction('BEGIN IMMEDIATE', work);
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  protected failure(error: unknown): unknown {
    return explain(error, this.path);
  }

  private transaction<T>(begin: string, work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.connection.isTransaction) this.run('ROLLBACK');
    }
  }

  private withStatement<T>(sql: string, use: (statement: sqlite.StatementSyncInstance) => T): T {
    try {
      let statement = this.statements.get(sql);
      if (!statement) {
        statement = this.connection.prepare(sql);
        this.statements.set(sql, statement);
      }
      return use(statement);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** SQLite does not wait for the lock that this switch needs, and processes that start together race for it. */
  private enterWalMode(): void {
    for (let waitedMs = 0; ; waitedMs += 10) {
      try {
        this.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!isBusy(error) || waitedMs > BUSY_TIMEOUT_MS) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }

  private migrate(migrations: readonly string[]): void {
    const version = this.pragma('user_version');
    if (version > migrations.length) {
      throw new PithError(
        'newer_format',
        `${basename(this.path)} was written by a newer Pith. Upgrade Pith to open it.`,
      );
    }
    for (const migration of migrations.slice(version)) this.exec(migration);
    this.exec(`PRAGMA user_version = ${migrations.length}`);
  }
}

/** Holds what cannot be rebuilt, so its damage is reported, and is never taken for that of a cache. */
export class UserDatabase extends Database {
  protected override failure(error: unknown): unknown {
    return isDamaged(error) ? damaged(this.path) : super.failure(error);
  }
}

/** Reads every page of a `UserDatabase`. */
export function requireSound(path: string): void {
  const check = `SELECT quick_check = 'ok' AND (user_version > 0 OR NOT EXISTS (SELECT 1 FROM sqlite_schema)) AS isSound
    FROM pragma_quick_check, pragma_user_version`;
  try {
    if (withConnection(path, (connection) => connection.prepare(check).get()?.isSound)) return;
  } catch (error) {
    if (!isDamaged(error)) throw error;
  }
  throw damaged(path);
}

function damaged(path: string): PithError {
  return new PithError(
    'damaged_file',
    `${basename(path)} in Pith's data folder is damaged, and was left as it is. Put back a copy, or move it away to start afresh.`,
  );
}

/** Takes a lock across processes that the system frees if its holder dies. Returns its release, or nothing if held. */
export function tryLock(path: string): (() => void) | undefined {
  const connection = connect(path, 0);
  try {
    connection.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return () => connection.close();
  } catch (error) {
    connection.close();
    if (isBusy(error)) return undefined;
    throw explain(error, path);
  }
}

/** For upkeep of a database whose schema the caller does not know. */
export function withConnection<T>(path: string, work: (connection: sqlite.DatabaseSyncInstance) => T): T {
  const connection = connect(path, BUSY_TIMEOUT_MS);
  try {
    return work(connection);
  } catch (error) {
    throw explain(error, path);
  } finally {
    connection.close();
  }
}

export function deleteDatabase(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) removePath(path + suffix, { force: true });
}

function inodeAt(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** SQLite names no file, and calls most failures to grow one a "disk I/O error". */
function explain(error: unknown, path: string): unknown {
  if (codeOf(error) !== 'ERR_SQLITE_ERROR') return error;
  const { message, systemErrno = 0 } = error as Error & { systemErrno?: number };
  if (/disk is full/.test(message) || NO_ROOM_CODES.some((code) => constants.errno[code] === systemErrno)) {
    return diskFull(`${basename(path)} cannot be written`);
  }
  try {
    if (/readonly database|unable to open/.test(message)) {
      for (const needed of [dirname(path), path]) accessSync(needed, fileConstants.W_OK);
    }
  } catch (cause) {
    if (codeOf(cause) !== 'ENOENT') return asPithError(cause);
  }
  return new PithError('storage_failed', `${basename(path)}: ${message}`);
}

function isBusy(error: unknown): boolean {
  return /database is locked/.test(messageOf(error));
}

export function isDamaged(error: unknown): boolean {
  return DAMAGE.test(messageOf(error));
}

/** For a cache, where a needless rebuild costs only time. A changed byte can cause almost any error from SQLite. */
export function mayBeDamage(error: unknown): boolean {
  const { sqliteExtendedCode } = error as { sqliteExtendedCode?: number };
  return sqliteExtendedCode === SQLITE_IOERR_SHORT_READ || !OTHER_CAUSES.test(messageOf(error));
}
