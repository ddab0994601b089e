import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ProviderName } from '../config/embeddings.ts';
import { type Database, UserDatabase } from '../storage/database.ts';

/** What the user agreed to when they switched embeddings on for a repository. */
export interface Choice {
  /** The provider named on the command line. Without one, the config decides. */
  named: ProviderName | null;
  /** The description of the provider at the time. Code is sent to no other. */
  accepted: string;
}

const MIGRATIONS = [
  `CREATE TABLE choices (family TEXT PRIMARY KEY, named TEXT, accepted TEXT NOT NULL);
   CREATE TABLE unbatched (endpoint TEXT PRIMARY KEY);`,
];

/** Which repositories have embeddings on, and what is known of endpoints. The file exists only once it is needed. */
export class Choices {
  private readonly path: string;
  private opened?: Database;

  constructor(dataFolder: string) {
    this.path = join(dataFolder, 'embeddings.db');
  }

  of(family: string): Choice | undefined {
    return this.existing?.get<Choice>('SELECT named, accepted FROM choices WHERE family = ?', family);
  }

  get isAnyRemote(): boolean {
    return !!this.existing?.get("SELECT 1 FROM choices WHERE accepted NOT LIKE 'local %'");
  }

  switchOn(family: string, { named, accepted }: Choice): void {
    this.database.run('REPLACE INTO choices VALUES (?, ?, ?)', family, named, accepted);
  }

  switchOff(family: string): void {
    this.existing?.run('DELETE FROM choices WHERE family = ?', family);
  }

  canBatch(endpoint: string): boolean {
    return !this.existing?.get('SELECT 1 FROM unbatched WHERE endpoint = ?', endpoint);
  }

  setCanBatch(endpoint: string, canBatch: boolean): void {
    if (canBatch) this.existing?.run('DELETE FROM unbatched WHERE endpoint = ?', endpoint);
    else this.database.run('REPLACE INTO unbatched VALUES (?)', endpoint);
  }

  close(): void {
    this.opened?.close();
  }

  private get database(): Database {
    this.opened ??= new UserDatabase(this.path, MIGRATIONS);
    return this.opened;
  }

  private get existing(): Database | undefined {
    return this.opened ?? (existsSync(this.path) ? this.database : undefined);
  }
}
