import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { StatePaths } from '../config/paths.ts';
import { Database, deleteDatabase, isDamaged } from '../storage/database.ts';
import { sha256 } from '../support/text.ts';
import type { Document } from './document.ts';

/** What a context holds if it can name a version. */
export interface Held {
  path: string;
  view: string;
  text: string;
}

// A text's id is the number of characters stored up to its end, so the newest few megabytes are a range of ids.
const MIGRATIONS = [
  `CREATE TABLE texts (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, text BLOB NOT NULL);
   CREATE TABLE versions (version TEXT PRIMARY KEY, path TEXT, view TEXT, text INTEGER NOT NULL) WITHOUT ROWID;
   CREATE INDEX versions_by_text ON versions (text)`,
  'DELETE FROM versions; ALTER TABLE versions ADD COLUMN sum INTEGER',
];

const KEPT_CHARACTERS = 64 * 1024 * 1024;
const MAX_TEXT_LENGTH = 4 * 1024 * 1024;
const DIGITS = 12;

/**
 * Names one view of one content, so that holding an outline or a first page never passes for holding the file.
 * Decimal, because digits take half the tokens that hexadecimal does.
 */
export function versionOf({ hash, path }: Document, view: string): string {
  const number = Number.parseInt(sha256(JSON.stringify([hash, path, view])).slice(0, 13), 16);
  return `v${String(number % 10 ** DIGITS).padStart(DIGITS, '0')}`;
}

/** A diff against a damaged text would show changes that nobody made. */
function sumOf(version: string, { path, view, text }: Held): number {
  return crc32(text, crc32(`${version} ${path} ${view}`));
}

/** For `engine.service`. */
export function openVersions(paths: StatePaths): VersionStore {
  return new VersionStore(join(paths.cache, 'versions.db'));
}

/** The masked texts behind recent versions, shared by all processes. Losing it only means that content is sent again. */
class VersionStore {
  private opened?: Database;

  constructor(private readonly path: string) {}

  find(version: string): Held | undefined {
    const sql = 'SELECT path, view, sum, texts.text FROM versions JOIN texts ON versions.text = id WHERE version = ?';
    const row = this.attempt((database) =>
      database.get<Omit<Held, 'text'> & { text: Uint8Array; sum: number }>(sql, version),
    );
    if (!row) return undefined;
    const text = Buffer.from(row.text ?? '').toString();
    return row.sum === sumOf(version, { ...row, text }) ? { ...row, text } : undefined;
  }

  keep({ hash, path, source }: Document, version: string, view: string): void {
    if (source.text.length > MAX_TEXT_LENGTH) return;
    this.attempt((database) => {
      if (database.get('SELECT 1 FROM versions WHERE version = ?', version)) return;
      database.write(() => {
        let id = database.get<{ id: number }>('SELECT id FROM texts WHERE hash = ?', hash)?.id;
        if (id === undefined) {
          id =
            (database.get<{ id: number | null }>('SELECT max(id) AS id FROM texts')?.id ?? 0) + source.text.length + 1;
          database.run('INSERT INTO texts VALUES (?, ?, ?)', id, hash, Buffer.from(source.text));
          database.run('DELETE FROM texts WHERE id < ?', id - KEPT_CHARACTERS);
          database.run('DELETE FROM versions WHERE text < ?', id - KEPT_CHARACTERS);
        }
        const sum = sumOf(version, { path, view, text: source.text });
        database.run('REPLACE INTO versions VALUES (?, ?, ?, ?, ?)', version, path, view, id, sum);
      });
    });
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private attempt<T>(work: (database: Database) => T): T | undefined {
    try {
      this.opened ??= new Database(this.path, MIGRATIONS, 16_384);
      return work(this.opened);
    } catch (error) {
      this.close();
      if (isDamaged(error)) deleteDatabase(this.path);
      return undefined;
    }
  }
}
