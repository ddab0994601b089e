import { crc32 } from 'node:zlib';
import { Database, mayBeDamage } from '../storage/database.ts';
import { messageOf, PithError } from '../support/error.ts';

/** The stored index is not what was written. It is deleted, and the call is run again on a new one. */
export class DamagedIndex extends PithError {
  constructor(
    cause: string,
    readonly database: Database,
  ) {
    super('index_damaged', `The index is damaged (${cause}). Try again.`);
  }
}

/** SQLite checks the shape of its pages but not the values in them, so each row carries this. */
export function checksum(values: unknown[], data: string | Uint8Array = ''): number {
  const ofValues = crc32(values.join());
  return data.length ? crc32(data, ofValues) : ofValues;
}

/** A database whose statements are fixed and whose name holds its format, so one that fails shows damage. */
export class IndexDatabase extends Database {
  isClosed = false;

  override close(): void {
    this.isClosed = true;
    super.close();
  }

  override pragma(name: string): number {
    const value = super.pragma(name);
    this.check(name !== 'user_version' || value === 0 || value === 1, 'its header');
    return value;
  }

  check(isSound: boolean, what: string): void {
    if (!isSound) throw new DamagedIndex(what, this);
  }

  protected override failure(error: unknown): unknown {
    return mayBeDamage(error) ? new DamagedIndex(messageOf(error), this) : super.failure(error);
  }
}
