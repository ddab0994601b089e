import { definitionKey } from '../../index/marks.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { unqualified } from '../../languages/facts.ts';
import { packageKey } from '../../languages/references.ts';
import { groupBy } from '../../support/collections.ts';
import { isKin } from '../languages/index.ts';
import { folderOf } from '../languages/paths.ts';
import { buildModel } from '../model/build.ts';
import type { Binding, FileModel } from '../model/model.ts';
import type { ProjectFiles } from '../rules.ts';
import { collectSooner, MAX_LOADED_CHARACTERS } from '../scale.ts';
import { Includes } from './includes.ts';
import { Memo } from './memo.ts';
import { SnapshotFiles } from './project-files.ts';

const MANY_CHARACTERS = MAX_LOADED_CHARACTERS / 2;

interface Loaded {
  model: FileModel;
  /** The files whose results drew on this one. */
  dependents: Set<string>;
  /** The keys that its results looked up. All but definitions come with the paths that held them. */
  keys: Map<string, string>;
  modules: Map<string, { find(project: ProjectFiles): unknown; found: unknown }>;
}

/** The files that hold a key. */
interface Answer {
  files: Set<IndexedFile>;
  paths: string;
}

/**
 * The file models of one root and all that is cached in them. It notes what each file's results consulted, so that
 * moving to another snapshot forgets only the results that an edit can have affected.
 */
export class Workspace {
  readonly memo = new Memo();
  files: SnapshotFiles;
  includes: Includes;
  /** How many models have been built. */
  built = 0;
  /** The least recently used first. */
  private readonly loaded = new Map<string, Loaded>();
  private definitions = new Map<string, Map<string, number[]>>();
  private answers = new Map<string, Answer>();
  private characters = 0;

  constructor(public snapshot: Snapshot) {
    this.files = new SnapshotFiles(snapshot);
    this.includes = new Includes(this.files);
  }

  moveTo(snapshot: Snapshot): void {
    while (this.characters > MAX_LOADED_CHARACTERS) this.drop(this.loaded.keys().next().value as string);
    if (snapshot === this.snapshot) return;
    const before = this.snapshot;
    const changed = changedPaths(before, snapshot);
    const modulesMayMove = changed.some(
      (path) => this.files.manifests.has(path) || !snapshot.fileAt(path) || !before.fileAt(path),
    );
    this.snapshot = this.files.snapshot = snapshot;
    if (modulesMayMove) this.files = new SnapshotFiles(snapshot);
    this.definitions = new Map();
    this.answers = new Map();
    for (const path of changed) this.drop(path);
    const touched = new Set(changed.flatMap((path) => renamedKeys(before, snapshot, path)));
    try {
      const includesMayMove = modulesMayMove || !changed.every((path) => this.includes.holds(path));
      if (includesMayMove) this.includes = new Includes(this.files);
      for (const [path, { model, keys, modules }] of this.loaded) {
        const hasMoved = (): boolean =>
          [...modules.values()].some(({ find, found }) => JSON.stringify(find(this.files)) !== JSON.stringify(found));
        const isOutdated = [...keys].some(([key, answer]) =>
          answer ? answer !== this.answer(key).paths : touched.has(key),
        );
        if (isOutdated || (includesMayMove && model.rules.linksDefinitions) || (modulesMayMove && hasMoved()))
          this.forget(path);
      }
    } catch (error) {
      this.includes = new Includes(this.files);
      for (const path of this.loaded.keys()) this.drop(path);
      throw error;
    }
  }

  model(path: string): FileModel | undefined {
    let entry = this.loaded.get(path);
    if (!entry) {
      const indexed = this.snapshot.fileAt(path);
      if (!indexed) return undefined;
      const model = buildModel(this, this.snapshot, indexed);
      entry = { model, dependents: new Set(), keys: new Map(), modules: new Map() };
      const before = this.characters;
      this.characters += model.source.text.length;
      if (before < MANY_CHARACTERS && this.characters >= MANY_CHARACTERS) collectSooner();
      this.built++;
    }
    this.loaded.delete(path);
    this.loaded.set(path, entry);
    const asker = this.memo.current;
    if (asker) entry.dependents.add(asker.path);
    return entry.model;
  }

  /** An answer drawn from paths and manifests. `question` names it among those that `from` asks. */
  fromFiles<T>(from: FileModel, question: string, find: (project: ProjectFiles) => T): T {
    const { modules } = this.asker(from);
    const key = `${from.path}\n${question}`;
    if (!modules.has(key)) modules.set(key, { find, found: find(this.files) });
    return modules.get(key)?.found as T;
  }

  /** The symbols with a qualified name, in `from`'s family of languages, in path order. Only wanted files are read. */
  declarations(from: FileModel, qualifiedName: string, isWanted = (_: IndexedFile) => true): Binding[] {
    const units = this.unitsNamed(from, unqualified(qualifiedName)).get(qualifiedName);
    return (units ?? []).flatMap((unit) => {
      const file = this.snapshot.fileOf(unit);
      return isKin(file, from.rules) && isWanted(file) ? [this.declarationOf(unit)] : [];
    });
  }

  /** A test that passes every file that can be part of a package. */
  mayBeIn(from: FileModel, packageName: string): (file: IndexedFile) => boolean {
    if (from.rules.packages === 'folder') return ({ path }) => folderOf(path) === packageName;
    return (file) => !packageName || this.holders(from, packageKey(packageName)).has(file);
  }

  /** The units with a name in any letter case, by qualified name. No file is read. */
  unitsNamed(from: FileModel, name: string): Map<string, number[]> {
    const key = definitionKey(name);
    this.asker(from).keys.set(key, '');
    let units = this.definitions.get(key);
    if (!units) {
      units = groupBy(this.snapshot.postings(key).units.toSorted(), (unit) => this.snapshot.nameOf(unit));
      this.definitions.set(key, units);
    }
    return units;
  }

  declarationOf(unit: number): Binding {
    const { path, firstUnit } = this.snapshot.fileOf(unit);
    return (this.model(path) as FileModel).declarations[unit - firstUnit];
  }

  filesWith(from: FileModel, key: string): FileModel[] {
    const kin = [...this.holders(from, key)].filter((file) => isKin(file, from.rules));
    return kin.map(({ path }) => this.model(path) as FileModel);
  }

  unitOf({ scope, symbol }: Binding): number {
    return (this.snapshot.fileAt(scope.file.path) as IndexedFile).firstUnit + symbol;
  }

  private asker(from: FileModel): Loaded {
    return this.loaded.get((this.memo.current ?? from).path) as Loaded;
  }

  /** The files that hold a key. None is read. */
  holders(from: FileModel, key: string): Set<IndexedFile> {
    const { files, paths } = this.answer(key);
    this.asker(from).keys.set(key, paths);
    return files;
  }

  private answer(key: string): Answer {
    let answer = this.answers.get(key);
    if (!answer) {
      const files = this.snapshot.filesWith(key);
      answer = { files: new Set(files), paths: JSON.stringify(files.map(({ path }) => path)) };
      this.answers.set(key, answer);
    }
    return answer;
  }

  private drop(path: string): void {
    this.forget(path);
    this.characters -= this.loaded.get(path)?.model.source.text.length ?? 0;
    this.loaded.delete(path);
  }

  /** Forgets the results of a file, and all that drew on them. A model depends on nothing but its file, and stays. */
  private forget(first: string): void {
    const pending = [first];
    for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
      const entry = this.loaded.get(path);
      if (!entry) continue;
      this.memo.forget(entry.model);
      for (const dependent of entry.dependents) pending.push(dependent);
      for (const consulted of [entry.dependents, entry.keys, entry.modules]) if (consulted.size) consulted.clear();
    }
  }
}

function changedPaths(before: Snapshot, after: Snapshot): string[] {
  const keys = new Map(before.files.map(({ path, content }) => [path, content.key]));
  const changed: string[] = [];
  for (const { path, content } of after.files) {
    if (keys.get(path) !== content.key) changed.push(path);
    keys.delete(path);
  }
  return [...changed, ...keys.keys()];
}

/** The keys of the symbols that a file gained or lost. */
function renamedKeys(before: Snapshot, after: Snapshot, path: string): string[] {
  const counts = new Map<string, number>();
  for (const snapshot of [before, after]) {
    const { firstUnit = 0, content } = snapshot.fileAt(path) ?? {};
    for (let unit = firstUnit; unit < firstUnit + (content?.symbolCount ?? 0); unit++) {
      const name = snapshot.nameOf(unit);
      counts.set(name, (counts.get(name) ?? 0) + (snapshot === after ? 1 : -1));
    }
  }
  return [...counts].flatMap(([name, count]) => (count ? [definitionKey(unqualified(name))] : []));
}
