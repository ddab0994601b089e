import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { StatePaths } from '../../config/paths.ts';
import { withConnection } from '../../storage/database.ts';
import { childrenOf, filesIn } from '../../storage/listing.ts';
import { sum } from '../../support/collections.ts';
import { messageOf } from '../../support/error.ts';
import { removePath } from '../../support/locked-files.ts';

/** Memory, the ledger and the audit log are not among them. */
export const PURGEABLE = ['indexes', 'orphans', 'vectors', 'models', 'versions', 'outputs'] as const;

export type Area = (typeof PURGEABLE)[number] | 'memory' | 'ledger' | 'audit' | 'other';

function locations({ data, cache, state }: StatePaths): Record<Area, string[]> {
  const database = (path: string): string[] => [path, `${path}-wal`, `${path}-shm`];
  const indexes = childrenOf(join(cache, 'indexes'));
  const orphans = indexes.filter(isOrphaned);
  const named = {
    indexes: indexes.filter((folder) => !orphans.includes(folder)),
    orphans,
    vectors: [join(cache, 'vectors')],
    models: [join(cache, 'models')],
    versions: database(join(cache, 'versions.db')),
    outputs: [join(state, 'shell-output')],
    memory: database(join(data, 'memory.db')),
    ledger: [join(data, 'ledger')],
    audit: database(join(data, 'governance.db')),
  };
  const counted = new Set(Object.values(named).flat().flatMap(filesIn));
  return { ...named, other: [...new Set([data, cache, state].flatMap(filesIn))].filter((file) => !counted.has(file)) };
}

export function storageUse(paths: StatePaths): { area: Area; bytes: number }[] {
  return Object.entries(locations(paths)).map(([area, places]) => ({ area: area as Area, bytes: bytesIn(places) }));
}

export function purgeStorage(paths: StatePaths, area: (typeof PURGEABLE)[number]): { freed: number } {
  const places = locations(paths)[area];
  const freed = bytesIn(places);
  for (const place of places) removePath(place, { recursive: true, force: true });
  return { freed };
}

/** Rewrites each database without its free pages. One that is busy or damaged is named, and left as it is. */
export function vacuumStorage(paths: StatePaths): { freed: number; failures: string[] } {
  const places = Object.values(locations(paths)).flat();
  const before = bytesIn(places);
  const failures: string[] = [];
  for (const file of places.flatMap(filesIn).filter((file) => file.endsWith('.db'))) {
    try {
      withConnection(file, (connection) => connection.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)'));
    } catch (error) {
      failures.push(`${basename(file)}: ${messageOf(error)}`);
    }
  }
  return { freed: Math.max(0, before - bytesIn(places)), failures };
}

/** Whether every checkout that an index served is gone. Being unregistered is not enough: workspaces never are. */
function isOrphaned(folder: string): boolean {
  const rootsIn = (file: string): { root: string }[] =>
    withConnection(file, (connection) => connection.prepare('SELECT root FROM roots').all() as { root: string }[]);
  try {
    const roots = childrenOf(folder)
      .filter((file) => file.endsWith('.db'))
      .flatMap(rootsIn);
    return roots.length > 0 && !roots.some(({ root }) => existsSync(root));
  } catch {
    // It is being made, or its next use will rebuild it.
    return false;
  }
}

function bytesIn(places: string[]): number {
  return sum(places.flatMap(filesIn).map((file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0));
}
