import { existsSync, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stampAt, stampOf } from '../storage/stamp.ts';
import { PithError } from '../support/error.ts';
import { FolderWatch } from './folder-watch.ts';
import { checkoutHolding, gitLayout } from './git.ts';
import { GitExcludes, IgnoreRules } from './ignore-rules.ts';
import { relativeInside } from './jail.ts';
import { isSecretFile } from './secret-files.ts';

/** The rules in force inside one folder. */
interface Scope {
  git: IgnoreRules;
  pith: IgnoreRules;
  /** Inside an ignored folder that was entered only for its tracked files. */
  trackedOnly: boolean;
}

interface Folder extends Scope {
  names: Set<string>;
}

const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);
const DEPENDENCY_FOLDERS = new Set(['node_modules', '__pycache__']);
const VIRTUAL_ENVIRONMENT_MARK = 'pyvenv.cfg';
const NAMES_THAT_CHANGE_RULES = new Set(['.gitignore', '.pithignore', '.git', VIRTUAL_ENVIRONMENT_MARK]);

/** The files under a root that are not ignored, kept up to date by watching where that is exact, else by rescanning. */
export class Tree {
  /** Path to stamp. */
  readonly files = new Map<string, number>();
  /** What is left out for its name or kind alone, with the reason. A folder's path ends in `/`. */
  readonly skipped = new Map<string, string>();
  private readonly folders = new Map<string, Folder>();
  /** By top folder: the checkout that holds the root, and those nested in it. */
  private readonly checkouts = new Map<string, GitExcludes>();
  private readonly watch?: FolderWatch;
  /** Ignore files above the root apply too, so rules see paths from the top of the checkout. */
  private readonly top: string;
  private readonly topPrefix: string;
  private tracked = new Set<string>();
  private changed = new Set<string>();
  private outerStamp?: string;

  constructor(
    private readonly root: string,
    options: { watch: boolean },
  ) {
    if (options.watch && FolderWatch.isReliableAt(root)) this.watch = new FolderWatch();
    this.top = checkoutHolding(root) ?? root;
    this.topPrefix = asPrefix(relativeInside(this.top, root));
    this.noteCheckout(this.top);
  }

  get isWatched(): boolean {
    return this.watch?.isWorking ?? false;
  }

  /** Catches up with the disk. Returns the paths that may have been added, edited or removed since the last call. */
  async refresh(): Promise<Set<string>> {
    const first = this.outerStamp === undefined;
    const events = await this.watch?.drain();
    const rulesChanged = await this.refreshRules();
    if (events && !rulesChanged) for (const path of events) this.revisit(path);
    else this.rescan();
    if (!first && [...this.changed].some((path) => path.endsWith('.gitignore'))) {
      for (const checkout of this.checkouts.values()) checkout.expire();
    }
    // The walk may have found nested checkouts or new rules, and with them tracked files that it took for ignored.
    while (await this.refreshCheckouts()) this.rescan();
    const changed = this.changed;
    this.changed = new Set();
    return changed;
  }

  close(): void {
    this.watch?.close();
  }

  private async refreshRules(): Promise<boolean> {
    const rootStats = statSync(this.root, { throwIfNoEntry: false });
    if (!rootStats) throw new PithError('root_missing', "The repository's folder no longer exists.");
    const outerFiles = this.outerPrefixes().flatMap((prefix) => [`${prefix}.gitignore`, `${prefix}.pithignore`]);
    const stamp = [
      rootStats.ino,
      rootStats.birthtimeMs,
      ...outerFiles.map((file) => stampAt(join(this.top, file))),
    ].join();
    const changed = (await this.refreshCheckouts()) || stamp !== this.outerStamp;
    this.outerStamp = stamp;
    return changed;
  }

  private async refreshCheckouts(): Promise<boolean> {
    const changes = await Promise.all([...this.checkouts.values()].map((checkout) => checkout.refresh()));
    return changes.includes(true);
  }

  private noteCheckout(top: string): GitExcludes | undefined {
    const layout = gitLayout(top);
    if (!layout) this.checkouts.delete(top);
    else if (!this.checkouts.has(top)) this.checkouts.set(top, new GitExcludes(top, layout));
    return this.checkouts.get(top);
  }

  private outerPrefixes(): string[] {
    const names = this.topPrefix.split('/').slice(0, -1);
    return names.map((_, depth) => asPrefix(names.slice(0, depth).join('/')));
  }

  private rescan(): void {
    const before = new Map(this.files);
    const pending = this.changed;
    this.changed = new Set();
    this.forgetFolder('');
    this.tracked = new Set();
    for (const [top, excludes] of this.checkouts) {
      const prefix = asPrefix(relativeInside(this.top, top));
      for (const path of excludes.tracked) this.tracked.add(prefix + path);
    }
    let scope: Scope = { git: IgnoreRules.NONE, pith: IgnoreRules.NONE, trackedOnly: false };
    for (const prefix of this.outerPrefixes()) scope = this.scopeInside(prefix, scope, () => true);
    this.scanFolder('', scope);
    for (const path of this.changed) if (before.get(path) !== this.files.get(path)) pending.add(path);
    this.changed = pending;
  }

  private revisit(path: string): void {
    const cut = path.lastIndexOf('/') + 1;
    const [prefix, name] = [path.slice(0, cut), path.slice(cut)];
    const folder = this.folders.get(prefix);
    if (!folder) return;
    if (!NAMES_THAT_CHANGE_RULES.has(name)) {
      this.forget(path);
      this.visit(prefix, name, folder);
    } else if (prefix) this.revisit(prefix.slice(0, -1));
    else this.rescan();
    // A write in the same clock tick as the last one leaves the stamp as it was.
    this.changed.add(path);
  }

  private scopeInside(fromTop: string, outer: Scope, has: (name: string) => boolean): Scope {
    const folder = resolve(this.top, fromTop);
    let [git, pith] = [outer.git.entering(fromTop), outer.pith.entering(fromTop)];
    const checkout = has('.git') ? this.noteCheckout(folder) : undefined;
    for (const file of checkout?.files ?? []) git = git.with(file, fromTop);
    if (has('.gitignore')) git = git.with(join(folder, '.gitignore'), fromTop);
    if (has('.pithignore')) pith = pith.with(join(folder, '.pithignore'), fromTop);
    return { git, pith, trackedOnly: outer.trackedOnly };
  }

  private scanFolder(prefix: string, outer: Scope): void {
    const absolute = `${this.root}/${prefix}`;
    // Watched before it is listed, so that nothing created in between is missed.
    this.watch?.add(absolute, prefix);
    let names: string[];
    let scope: Scope;
    try {
      names = readdirSync(absolute);
      scope = this.scopeInside(this.topPrefix + prefix, outer, (name) => names.includes(name));
    } catch {
      this.watch?.remove(prefix);
      if (existsSync(absolute)) this.skipped.set(prefix, 'unreadable');
      return;
    }
    const folder: Folder = { ...scope, names: new Set() };
    this.folders.set(prefix, folder);
    const reason = prefix && this.reasonToSkipFolder(absolute, names);
    if (reason) this.skipped.set(prefix, reason);
    else for (const name of names) this.visit(prefix, name, folder);
  }

  private reasonToSkipFolder(absolute: string, names: string[]): string | undefined {
    if (names.includes(VIRTUAL_ENVIRONMENT_MARK)) return 'dependency folder';
    const layout = names.includes('.git') ? gitLayout(absolute) : undefined;
    return layout && layout.commonDir === this.checkouts.get(this.top)?.layout.commonDir
      ? 'another worktree'
      : undefined;
  }

  private visit(prefix: string, name: string, folder: Folder): void {
    if (VERSION_CONTROL.has(name) || this.skipped.has(prefix)) return;
    const stats = lstatOrNothing(`${this.root}/${prefix}${name}`);
    if (!stats && !isMisnamed(`${this.root}/${prefix}`, name)) return;
    const path = prefix + name + (stats?.isDirectory() ? '/' : '');
    const fromTop = this.topPrefix + path;
    const ignored = folder.trackedOnly || folder.git.ignores(fromTop);
    if (ignored && !this.tracked.has(fromTop)) return;
    folder.names.add(name);
    const reason = folder.pith.ignores(fromTop) ? '.pithignore' : stats && reasonToSkip(path, name, stats);
    if (reason || !stats) this.skipped.set(path, reason ?? 'name is not UTF-8');
    else if (stats.isDirectory()) this.scanFolder(path, { ...folder, trackedOnly: ignored });
    else {
      this.files.set(path, stampOf(stats));
      this.changed.add(path);
    }
  }

  private forget(path: string): void {
    if (this.files.delete(path)) this.changed.add(path);
    else if (!this.skipped.delete(path)) this.forgetFolder(`${path}/`);
  }

  private forgetFolder(prefix: string): void {
    for (const name of this.folders.get(prefix)?.names ?? []) this.forget(prefix + name);
    this.skipped.delete(prefix);
    this.folders.delete(prefix);
    this.watch?.remove(prefix);
  }
}

function reasonToSkip(path: string, name: string, stats: Stats): string | undefined {
  if (stats.isSymbolicLink()) return 'symbolic link';
  if (isSecretFile(path)) return 'secret';
  if (stats.isDirectory()) return DEPENDENCY_FOLDERS.has(name) ? 'dependency folder' : undefined;
  return stats.isFile() ? undefined : 'not a regular file';
}

/** Such a name is listed with a replacement character, by which it cannot be opened. */
function isMisnamed(folder: string, name: string): boolean {
  return name.includes('\ufffd') && existsSync(folder) && readdirSync(folder).includes(name);
}

function lstatOrNothing(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function asPrefix(folder: string | undefined): string {
  return folder ? `${folder}/` : '';
}
