import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Database } from '../storage/database.ts';
import { builtFile } from '../support/package.ts';
import { sha256 } from '../support/text.ts';
import type { ParsedSegment } from './batch.ts';
import { decodeSegment, type Segment } from './segment.ts';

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

// Most bytes are in large values, which large pages write in fewer calls.
const PAGE_BYTES = 16_384;

const SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, skipped TEXT, segment INTEGER NOT NULL,
    firstUnit INTEGER, unitCount INTEGER, symbolCount INTEGER, lineCount INTEGER, hasSyntaxErrors INTEGER);
  CREATE INDEX contents_by_segment ON contents (segment);
  CREATE TABLE facts (content INTEGER PRIMARY KEY, outline TEXT NOT NULL, refs TEXT NOT NULL);
  CREATE TABLE roots (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, run TEXT);
  CREATE TABLE files (
    root INTEGER, path TEXT, stamp INTEGER, size INTEGER, content INTEGER, skipped TEXT,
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
  readonly database: Database;
  private readonly rootId: number;

  constructor(path: string, root: string) {
    this.database = new Database(path, [SCHEMA], PAGE_BYTES);
    const find = (): number | undefined =>
      this.database.get<{ id: number }>('SELECT id FROM roots WHERE root = ?', root)?.id;
    if (find() === undefined) {
      this.database.run('INSERT OR IGNORE INTO roots (root) VALUES (?)', root);
      removeOtherFormats(path);
    }
    this.rootId = find() as number;
  }

  /** Changes whenever another connection commits. */
  get version(): number {
    return this.database.pragma('data_version');
  }

  lastRun(): IndexRun | undefined {
    const run = this.database.get<{ run: string | null }>('SELECT run FROM roots WHERE id = ?', this.rootId)?.run;
    return run ? (JSON.parse(run) as IndexRun) : undefined;
  }

  files(): Map<string, FileRecord> {
    type Row = [string, number, number, string | null, number | null, string, string | null, ...number[]];
    // One JSON value crosses from SQLite several times faster than thousands of rows.
    const { rows } = this.database.get<{ rows: string }>(
      `SELECT json_group_array(json_array(path, stamp, size, files.skipped, id, key, contents.skipped, segment,
         firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors)) AS rows
       FROM files LEFT JOIN contents ON id = content WHERE root = ? AND (id IS NOT NULL OR content IS NULL)`,
      this.rootId,
    ) as { rows: string };
    const files = new Map<string, FileRecord>();
    for (const row of JSON.parse(rows) as Row[]) {
      const [path, stamp, size, fileSkipped, id, key, skipped, segment, firstUnit, unitCount, symbolCount, lineCount] =
        row;
      const hasSyntaxErrors = row[12] ? 1 : 0;
      const content: Content | undefined =
        id === null
          ? undefined
          : { id, key, skipped, segment, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors };
      files.set(path, { stamp, size, content, skipped: fileSkipped ?? undefined });
    }
    return files;
  }

  content(key: string): Content | undefined {
    return this.database.get<Content>('SELECT * FROM contents WHERE key = ?', key);
  }

  segment(id: number): Segment | undefined {
    const row = this.database.get<{ data: Uint8Array }>('SELECT data FROM segments WHERE id = ?', id);
    return row && decodeSegment(row.data);
  }

  facts(content: number, part: 'outline' | 'refs'): string | undefined {
    return this.database.get<{ json: string }>(`SELECT ${part} AS json FROM facts WHERE content = ?`, content)?.json;
  }

  addSegment(data: Uint8Array): number {
    return this.database.run('INSERT INTO segments (size, data) VALUES (?, ?)', data.length, data).lastId;
  }

  /** Stored at once, so that an interrupted run resumes. No path points at them before `commit`. */
  addContents({ segment, contents }: ParsedSegment): Content[] {
    return this.database.write(() => {
      const segmentId = this.addSegment(segment);
      return contents.map(({ outline, references, ...parsed }) => {
        const { key, skipped, firstUnit, unitCount, symbolCount, lineCount } = parsed;
        const hasSyntaxErrors = parsed.hasSyntaxErrors ? 1 : 0;
        const { changes, lastId: id } = this.database.run(
          'INSERT OR IGNORE INTO contents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
          ...[key, skipped, segmentId, firstUnit, unitCount, symbolCount, lineCount, hasSyntaxErrors],
        );
        if (!changes) return this.content(key) as Content;
        this.database.run('INSERT INTO facts VALUES (?, ?, ?)', id, outline, references);
        return { ...parsed, id, segment: segmentId, hasSyntaxErrors };
      });
    });
  }

  /** Switches all changed paths in one step. A path with no record is removed. */
  commit(changes: Map<string, FileRecord | undefined>, run: IndexRun): void {
    this.database.write(() => {
      for (const [path, record] of changes) {
        if (!record) this.database.run('DELETE FROM files WHERE root = ? AND path = ?', this.rootId, path);
        else {
          const values = [record.stamp, record.size, record.content?.id ?? null, record.skipped ?? null];
          this.database.run('REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)', this.rootId, path, ...values);
        }
      }
      this.database.run('UPDATE roots SET run = ? WHERE id = ?', JSON.stringify(run), this.rootId);
    });
  }

  /** Forgets every parse. Paths that pointed at one read as new. */
  clearContents(): void {
    this.database.write(() => this.database.exec('DELETE FROM contents; DELETE FROM facts; DELETE FROM segments'));
  }
}

function removeOtherFormats(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(basename(path))) continue;
    try {
      rmSync(join(dirname(path), name), { force: true });
    } catch {
      // On Windows an older Pith that still runs holds it; a later start removes it.
    }
  }
}
