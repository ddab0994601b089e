import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { type Database, UserDatabase } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { usableRoot } from './roots.ts';

export interface Registration {
  id: string;
  root: string;
}

const MIGRATIONS = ['CREATE TABLE repositories (id TEXT PRIMARY KEY, root TEXT NOT NULL) WITHOUT ROWID'];
const VALID_ID = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;

/** The repositories that the user has named. */
export class Registry {
  private readonly path: string;
  private opened?: Database;

  constructor(dataFolder: string) {
    this.path = join(dataFolder, 'registry.db');
  }

  list(): Registration[] {
    if (!existsSync(this.path)) return [];
    return this.database.all<Registration>('SELECT id, root FROM repositories ORDER BY id');
  }

  register(id: string, folder: string): Registration {
    if (!VALID_ID.test(id)) {
      throw new PithError(
        'invalid_argument',
        'A repository id is 1 to 64 letters, digits, dots, dashes or underscores.',
      );
    }
    const root = usableRoot(folder);
    this.database.run('INSERT OR IGNORE INTO repositories VALUES (?, ?)', id, root);
    return this.update(id, root, { force: false });
  }

  update(id: string, folder: string, { force }: { force: boolean }): Registration {
    const root = usableRoot(folder);
    if (this.find(id).root !== root && !force) {
      throw new PithError(
        'repository_exists',
        `"${id}" already names another folder. To move it: pith update --repo-id ${id} --root DIR --force`,
      );
    }
    this.database.run('UPDATE repositories SET root = ? WHERE id = ?', root, id);
    return { id, root };
  }

  unregister(id: string): void {
    this.database.run('DELETE FROM repositories WHERE id = ?', this.find(id).id);
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private find(id: string): Registration {
    const all = this.list();
    const found = all.find((registration) => registration.id === id);
    if (!found) throw unknownRepository(id, all);
    return found;
  }

  private get database(): Database {
    if (this.opened?.isOrphaned) this.close();
    this.opened ??= new UserDatabase(this.path, MIGRATIONS);
    return this.opened;
  }
}

export function unknownRepository(id: string, known: { id: string }[]): PithError {
  const valid = known.length ? `Valid ids: ${known.map((entry) => entry.id).join(', ')}.` : 'None is registered.';
  return new PithError('unknown_repository', `No repository has the id "${id}". ${valid}`);
}

export function withRegistry<T>({ data }: StatePaths, use: (registry: Registry) => T): T {
  const registry = new Registry(data);
  try {
    return use(registry);
  } finally {
    registry.close();
  }
}
