import { existsSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { Database } from '../storage/database.ts';
import { sha256 } from '../support/text.ts';
import { EmbeddingError } from './provider.ts';
import { rowBytes } from './vectors.ts';

const PAGE_BYTES = 16_384;
const FEWEST_SPARE = 20_000;

const MIGRATIONS = [
  `CREATE TABLE model (dimensions INTEGER NOT NULL);
   CREATE TABLE passages (hash TEXT NOT NULL UNIQUE, row BLOB NOT NULL);
   CREATE TABLE files (root TEXT, path TEXT, version TEXT NOT NULL, rows BLOB NOT NULL, UNIQUE (root, path));`,
  // Vectors may have been paid for, so those from before there were checksums stay.
  'ALTER TABLE passages ADD COLUMN sum INTEGER; ALTER TABLE files ADD COLUMN sum INTEGER',
];

interface Stored {
  bytes: Uint8Array;
  sum: number | null;
}

/**
 * The vectors of one repository in one model. `passages` has each by the hash of its text, so that nothing is embedded
 * twice. `files` has them again in the order of a file's units, so that a start reads one value a file and no source.
 */
export class VectorCache {
  readonly database: Database;

  constructor(
    path: string,
    private readonly root: string,
  ) {
    this.database = new Database(path, MIGRATIONS, PAGE_BYTES);
  }

  get dimensions(): number | undefined {
    return this.database.get<{ dimensions: number }>('SELECT dimensions FROM model')?.dimensions;
  }

  /** Refuses vectors that cannot be compared with the stored ones. */
  checkDimensions(vectors: ArrayLike<number>[]): void {
    const expected = this.dimensions ?? vectors[0].length;
    const odd = vectors.find(({ length }) => length !== expected);
    if (!odd) return;
    throw new EmbeddingError(
      'model_changed',
      `The provider gave a vector of ${odd.length} dimensions, where earlier ones had ${expected}.`,
    );
  }

  passage(hash: string): Uint8Array | undefined {
    return undamaged(this.database.get<Stored>('SELECT row AS bytes, sum FROM passages WHERE hash = ?', hash));
  }

  addPassages(hashes: string[], rows: Uint8Array[], dimensions: number): void {
    this.database.write(() => {
      if (!this.dimensions) this.database.run('INSERT INTO model VALUES (?)', dimensions);
      for (const [at, hash] of hashes.entries())
        if (!this.passage(hash))
          this.database.run('REPLACE INTO passages VALUES (?, ?, ?)', hash, rows[at], crc32(rows[at]));
    });
  }

  file(path: string, version: string): Uint8Array | undefined {
    const sql = 'SELECT rows AS bytes, sum FROM files WHERE root = ? AND path = ? AND version = ?';
    return undamaged(this.database.get<Stored>(sql, this.root, path, version));
  }

  setFile(path: string, version: string, rows: Uint8Array): void {
    this.database.run('REPLACE INTO files VALUES (?, ?, ?, ?, ?)', this.root, path, version, rows, crc32(rows));
  }

  keepFiles(paths: string[]): void {
    const sql = 'DELETE FROM files WHERE root = ? AND path NOT IN (SELECT value FROM json_each(?))';
    this.database.run(sql, this.root, JSON.stringify(paths));
  }

  /**
   * Forgets the files of checkouts that are gone. Of the vectors that no file has any more, the newest stay for a return
   * to a branch: as many as the checkout has units. They may grow to twice that first, so that most calls only count.
   */
  evict(unitCount: number, fewestSpare = FEWEST_SPARE): void {
    const { database, dimensions } = this;
    for (const { root } of database.all<{ root: string }>('SELECT DISTINCT root FROM files'))
      if (!existsSync(root)) database.run('DELETE FROM files WHERE root = ?', root);
    const spare = Math.max(unitCount, fewestSpare);
    const { count = 0 } = database.get<{ count: number }>('SELECT count(*) AS count FROM passages') ?? {};
    if (!dimensions || count <= unitCount + 2 * spare) return;
    database.write(() => {
      const used = this.rowsInFiles(rowBytes(dimensions));
      const unused = database
        .all<{ hash: string }>('SELECT hash FROM passages ORDER BY rowid DESC')
        .filter(({ hash }) => !used.has(sha256(this.passage(hash) ?? '')));
      for (const { hash } of unused.slice(spare)) database.run('DELETE FROM passages WHERE hash = ?', hash);
    });
  }

  /** The digest of each, as `files` does not say which passage a row came from. */
  private rowsInFiles(stride: number): Set<string> {
    const digests = new Set<string>();
    for (const { id } of this.database.all<{ id: number }>('SELECT rowid AS id FROM files')) {
      const [{ rows }] = this.database.all<{ rows: Uint8Array }>('SELECT rows FROM files WHERE rowid = ?', id);
      for (let at = 0; at < rows.length; at += stride) digests.add(sha256(rows.subarray(at, at + stride)));
    }
    return digests;
  }
}

/** Damaged vectors count as missing, and are made again. */
function undamaged(stored: Stored | undefined): Uint8Array | undefined {
  return stored && (stored.sum === null || stored.sum === crc32(stored.bytes)) ? stored.bytes : undefined;
}
