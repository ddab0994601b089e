import type { Config } from '../config/schema.ts';
import { keyOnDisk } from './ingest.ts';
import type { FileRecord } from './store.ts';

export interface Progress {
  done: number;
  total: number;
  /** Without one, it counts files. */
  phase?: 'embeddings';
}

export interface UpdateOptions {
  config: Config;
  workers?: number;
  /** Parse everything again. */
  full?: boolean;
  /** Hash every file, whatever its stamp says. */
  verifyHashes?: boolean;
  /** Only find what would change. */
  dryRun?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface UpdateSummary {
  added: string[];
  changed: string[];
  removed: string[];
  /** Files whose content the index had not seen. */
  parsed: number;
  /** In a dry run, whether there is anything to store, if only the new stamp of a touched file. */
  isOutdated?: boolean;
}

/** What an update would do about the paths whose stamps differ from those recorded. */
export function previewUpdate(
  outdated: string[],
  { root, stamps, records }: { root: string; stamps: Map<string, number>; records: Map<string, FileRecord> },
  { config }: UpdateOptions,
): UpdateSummary {
  const differs = (path: string): boolean => records.get(path)?.content?.key !== keyOnDisk(root, path, config.index);
  const onDisk = outdated.filter((path) => stamps.has(path));
  return {
    added: onDisk.filter((path) => !records.has(path)),
    changed: onDisk.filter((path) => records.has(path) && differs(path)),
    removed: outdated.filter((path) => !stamps.has(path)),
    parsed: 0,
    isOutdated: outdated.length > 0,
  };
}
