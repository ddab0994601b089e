import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { SqlValue } from '../storage/database.ts';
import { builtFile } from '../support/package.ts';
import { sha256 } from '../support/text.ts';
import type { ParsedSegment } from './batch.ts';
import { checksum, IndexDatabase } from './damage.ts';
import type { PackedFacts } from './packed-facts.ts';
import { decodeSegment, type Segment } from './segment.ts';
import type { Sketch } from './sketch.ts';

/** What the index holds for one file content in one language. */
export interface Content {
  id: number;
  key: string;
  skipped: string | null;
  segment: number;
  firstUnit: number;
  unitCount: number;
  symbolCount: number;
  lineCount: number;
  hasSyntaxErrors: 0 | 1;
}

/** What a path held when it was last read. It has either a content or a reason to be skipped. */
export interface FileRecord {
  /** 0 where the file must be read again whatever its stamp. */
  stamp: number;
  size: number;
  content?: Content;
  skipped?: string;
}

/** The last completed update of one root. */
export interface IndexRun {
  id: string;
  commit: string | null;
  finishedAt: number;
  /** The settings that decided what was skipped. */
  settings: string;
}

type Summed<Row> = Row & { sum: number };

const FACT_PARTS = ['imports', 'outline', 'rows'] as const;

// Most bytes are in large values, which large pages write in fewer calls.
const PAGE_BYTES = 16_384;

const SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY, size INTEGER NOT NULL, sum INTEGER, data BLOB NOT NULL);
  CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, skipped TEXT, segment INTEGER NOT NULL,
    firstUnit INTEGER, unitCount INTEGER, symbolCount INTEGER, lineCount INTEGER, hasSyntaxErrors INTEGER, sum INTEGER);
  CREATE INDEX contents_by_segment ON contents (segment);
  CREATE TABLE facts (
    content INTEGER PRIMARY KEY, importsSum INTEGER, outlineSum INTEGER, rowsSum INTEGER,
    imports TEXT NOT NULL, outline TEXT NOT NULL, rows BLOB NOT NULL);
  CREATE TABLE sketches (content INTEGER PRIMARY KEY, sum INTEGER, bits BLOB NOT NULL);
  CREATE TABLE roots (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, run TEXT, sum INTEGER);
  CREATE TABLE files (
    root INTEGER, path TEXT, stamp INTEGER, size INTEGER, content INTEGER, skipped TEXT, sum INTEGER,
    PRIMARY KEY (root, path)) WITHOUT ROWID;`;

/** Where the index of a repository and all its worktrees lives. The name changes with the code that makes facts. */
export function indexPath(cacheFolder: string, family: string): string {
  const format = readFileSync(builtFile('index-format'), 'utf8');
  return join(cacheFolder, 'indexes', sha256(family).slice(0, 16), `${format}.db`);
}

export function contentKey(hash: string, language: string): string {
  return `${hash}:${language}`;
}

export function splitContentKey(key: string): [hash: string, language: string] {
  return [key.slice(0, 64), key.slice(65)];
}

/** One root's view of the index database. Contents are shared; which path holds which is per root. */
export class IndexStore {
  readonly database: IndexDatabase;
  private readonly rootId: number;

  constructor(path: string, root: string) {
    this.database = new IndexDatabase(path, [SCHEMA], PAGE_BYTES);
    // Waiting for the disk guards only against a power cut, whose damage the checksums find.
    this.database.exec('PRAGMA synchronous = OFF');
    const find = (): number | undefined =>
      this.database.get<{ id: number }>('SELECT id FROM roots WHERE root = ?', root)?.id;
    if (find() === undefined) {
      this.database.run('INSERT OR IGNORE INTO roots (root) VALUES (?)', root);
      removeOtherFormats(path);
    }
    this.rootId = find() as number;
    this.database.check(Number.isInteger(this.rootId), 'its roots');
  }

  /** Changes whenever another connection commits. */
  get version(): number {
    return this.database.pragma('data_version');
  }

  lastRun(): IndexRun | undefined {
    const row = this.database.get<Summed<{ run: string | null }>>('SELECT * FROM roots WHERE id = ?', this.rootId);
    if (!row?.run) return undefined;
    this.database.check(row.sum === checksum([row.run]), 'its last run');
    return JSON.parse(row.run) as IndexRun;
  }

  files(): Map<string, FileRecord> {
    type Row = [string, number, number, string | null, number, number | null, string, string | null, ...number[]];
    // One JSON value crosses from SQLite several times faster than thousands of rows.
    const { rows } = this.database.get<{ rows: string }>(
      `SELECT json_group_array(json_array(path, stamp, size, files.skipped, files.sum, id, key, contents.skipped,
         segment, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors, contents.sum)) AS rows
       FROM files LEFT JOIN contents ON id = content WHERE root = ? AND (id IS NOT NULL OR content IS NULL)`,
      this.rootId,
    ) as { rows: string };
    const files = new Map<string, FileRecord>();
    for (const row of JSON.parse(rows) as Row[]) {
      const [path, stamp, size, fileSkipped, sum, id, key, skipped, segment, firstUnit, unitCount, symbolCount] = row;
      const record: FileRecord = { stamp, size, content: undefined, skipped: fileSkipped ?? undefined };
      if (id !== null) {
        const [lineCount, hasSyntaxErrors] = [row[12], row[13] as 0 | 1];
        const content = { id, key, skipped, segment, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors };
        record.content = this.checked(content, row[14]);
      }
      this.database.check(sum === sumOfFile(path, record), 'a file');
      files.set(path, record);
    }
    return files;
  }

  content(key: string): Content | undefined {
    const row = this.database.get<Summed<Content>>('SELECT * FROM contents WHERE key = ?', key);
    this.database.check(!row || row.key === key, 'its keys');
    return row && this.checked(row, row.sum);
  }

  contentsIn(segment: number): Content[] {
    const rows = this.database.all<Summed<Content>>('SELECT * FROM contents WHERE segment = ?', segment);
    return rows.map((row) => this.checked(row, row.sum));
  }

  /** Nothing if another process has merged it away. */
  segment(id: number): Segment | undefined {
    const { database } = this;
    const row = database.get<Summed<{ data: Uint8Array }>>('SELECT data, sum FROM segments WHERE id = ?', id);
    const isSound = row
      ? row.data instanceof Uint8Array && row.sum === checksum([id], row.data)
      : !database.get('SELECT 1 FROM contents NOT INDEXED WHERE segment = ?', id);
    database.check(isSound, 'a segment');
    return row && decodeSegment(row.data);
  }

  /** Nothing if another process has dropped the content, or another call the whole index. */
  facts<Part extends keyof PackedFacts>(
    content: Pick<Content, 'id' | 'key'>,
    part: Part,
  ): PackedFacts[Part] | undefined {
    return this.derived(content, `SELECT ${part} AS data, ${part}Sum AS sum FROM contents LEFT JOIN facts`);
  }

  /** Nothing where `facts` would give nothing. */
  sketch(content: Pick<Content, 'id' | 'key'>): Sketch | undefined {
    return this.derived(content, 'SELECT bits AS data, sketches.sum FROM contents LEFT JOIN sketches');
  }

  /** Reads all that is stored, and throws if any of it is damaged. */
  verify(): void {
    const { database } = this;
    database.read(() => {
      database.check(database.get<{ quick_check: string }>('PRAGMA quick_check')?.quick_check === 'ok', 'its pages');
      this.files();
      for (const { id } of database.all<{ id: number }>('SELECT DISTINCT segment AS id FROM contents')) {
        this.segment(id);
        for (const content of this.contentsIn(id)) {
          for (const part of FACT_PARTS) this.facts(content, part);
          this.sketch(content);
        }
      }
    });
  }

  addSegment(data: Uint8Array): number {
    // Chosen here, since the checksum covers it. No id is used twice, so segments in memory never go out of date.
    const id = randomInt(2 ** 47);
    this.database.run('INSERT INTO segments VALUES (?, ?, ?, ?)', id, data.length, checksum([id], data), data);
    return id;
  }

  /** Stored at once, so that an interrupted run resumes. No path points at them before `commit`. */
  addContents({ segment: data, contents }: ParsedSegment): Content[] {
    return this.database.write(() => {
      const segment = this.addSegment(data);
      return contents.map((parsed) => {
        const { key, skipped, firstUnit, unitCount, symbolCount, lineCount, sketch } = parsed;
        const hasSyntaxErrors = parsed.hasSyntaxErrors ? 1 : 0;
        const content: Content = {
          id: 0,
          key,
          skipped,
          segment,
          firstUnit,
          unitCount,
          symbolCount,
          lineCount,
          hasSyntaxErrors,
        };
        const values = valuesOf(content);
        const { changes, lastId } = this.database.run(
          'INSERT OR IGNORE INTO contents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
          ...values,
          checksum(values),
        );
        if (!changes) return this.content(key) as Content;
        content.id = lastId;
        const parts = FACT_PARTS.map((part) => parsed[part]);
        const sums = parts.map((part) => checksum([key], part));
        this.database.run('INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)', lastId, ...sums, ...parts);
        this.database.run('INSERT INTO sketches VALUES (?, ?, ?)', lastId, checksum([key], sketch), sketch);
        return content;
      });
    });
  }

  moveContent(content: Content, segment: number, firstUnit: number): void {
    const sum = checksum(valuesOf({ ...content, segment, firstUnit }));
    const sql = 'UPDATE contents SET segment = ?, firstUnit = ?, sum = ? WHERE id = ?';
    this.database.run(sql, segment, firstUnit, sum, content.id);
  }

  /** Switches all changed paths in one step. A path with no record is removed. */
  commit(changes: Map<string, FileRecord | undefined>, run: IndexRun): void {
    const { database, rootId } = this;
    database.write(() => {
      for (const [path, record] of changes) {
        if (!record) database.run('DELETE FROM files WHERE root = ? AND path = ?', rootId, path);
        else {
          const values = [record.stamp, record.size, record.content?.id ?? null, record.skipped ?? null];
          const sum = sumOfFile(path, record);
          database.run('REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)', rootId, path, ...values, sum);
        }
      }
      const json = JSON.stringify(run);
      database.run('UPDATE roots SET run = ?, sum = ? WHERE id = ?', json, checksum([json]), rootId);
    });
  }

  /** Forgets every parse. Paths that pointed at one read as new. */
  clearContents(): void {
    this.database.write(() =>
      this.database.exec('DELETE FROM contents; DELETE FROM facts; DELETE FROM sketches; DELETE FROM segments'),
    );
  }

  private derived<Data>({ id, key }: Pick<Content, 'id' | 'key'>, select: string): Data | undefined {
    if (this.database.isClosed) return undefined;
    const row = this.database.get<Summed<{ data: unknown }>>(`${select} ON content = id WHERE id = ?`, id);
    if (!row) return undefined;
    const { data, sum } = row;
    const isSound = (typeof data === 'string' || data instanceof Uint8Array) && sum === checksum([key], data);
    this.database.check(isSound, "a file's facts");
    return data as Data;
  }

  private checked(content: Content, sum: number): Content {
    this.database.check(sum === checksum(valuesOf(content)), 'a content');
    return content;
  }
}

function valuesOf(content: Content): SqlValue[] {
  const { key, skipped, segment, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors } = content;
  return [key, skipped, segment, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors];
}

function sumOfFile(path: string, { stamp, size, content, skipped }: FileRecord): number {
  return checksum([path, stamp, size, content?.key, skipped]);
}

function removeOtherFormats(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(basename(path))) continue;
    try {
      rmSync(join(dirname(path), name), { recursive: true, force: true });
    } catch {
      // On Windows an older Pith that still runs holds it; a later start removes it.
    }
  }
}
