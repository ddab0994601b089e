import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { appendTo } from '../../support/collections.ts';
import { rulesFor } from '../languages/index.ts';
import { folderOf } from '../languages/paths.ts';
import type { ModuleLocation, ProjectFiles } from '../rules.ts';

/** The paths and manifests of a snapshot. Serves later snapshots too, while those are the same. */
export class SnapshotFiles implements ProjectFiles {
  readonly manifests = new Set<string>();
  private readonly values = new Map<unknown, unknown>();
  private readonly modules = new Map<string, Map<string, ModuleLocation | undefined>>();
  private listing?: { folders: Set<string>; byName: Map<string, string[]> };

  constructor(public snapshot: Snapshot) {}

  has(path: string): boolean {
    return this.snapshot.fileAt(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    return this.list().folders.has(path);
  }

  named(basename: string): string[] {
    return this.list().byName.get(basename) ?? [];
  }

  read(path: string): string | undefined {
    const file = this.snapshot.fileAt(path);
    this.manifests.add(path);
    return file && this.snapshot.source(file).text;
  }

  derived<T>(compute: (project: ProjectFiles) => T): T {
    if (!this.values.has(compute)) this.values.set(compute, compute(this));
    return this.values.get(compute) as T;
  }

  /** Where a specifier leads from a file. */
  moduleAt({ path, language }: IndexedFile, specifier: string): ModuleLocation | undefined {
    const known = this.modules.get(path) ?? new Map<string, ModuleLocation | undefined>();
    if (known.size === 0) this.modules.set(path, known);
    if (!known.has(specifier)) known.set(specifier, rulesFor(language).findModule(this, path, specifier));
    return known.get(specifier);
  }

  private list(): { folders: Set<string>; byName: Map<string, string[]> } {
    if (this.listing) return this.listing;
    const folders = new Set(['']);
    const byName = new Map<string, string[]>();
    for (const { path } of this.snapshot.files) {
      appendTo(byName, path.slice(path.lastIndexOf('/') + 1), path);
      for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
    }
    this.listing = { folders, byName };
    return this.listing;
  }
}
