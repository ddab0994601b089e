import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PithError } from '../support/error.ts';
import { gitLayout, hasLinkedWorktrees, linkedWorktrees, mainCheckout } from './git.ts';
import { relativeInside } from './jail.ts';
import { type Registration, unknownRepository } from './registry.ts';
import { canonicalFolder, implicitRoot } from './roots.ts';

export interface Repository {
  id: string;
  root: string;
  /** The same for all worktrees of one repository, which share parses and memory. */
  family: string;
  origin: 'registered' | 'workspace' | 'worktree';
  /** Whether other worktrees exist, so that a reply must say which one answered. */
  hasSiblings: boolean;
}

/** The repositories that one caller can reach: the one that it works in, the registered ones, and their worktrees. */
export class Repositories {
  constructor(
    private readonly folder: string,
    private readonly registered: Registration[],
    private readonly registeredOnly: boolean,
    /** Zoekt servers, whose ids no folder may take. */
    readonly remote: { id: string }[],
  ) {}

  /** The repository with this id, or without one the repository that the caller works in. */
  find(id?: string): Repository {
    if (id === '*') throw new PithError('invalid_argument', 'Only search_source takes repo_id "*".');
    const repository = id === undefined ? this.current() : this.all().find((candidate) => candidate.id === id);
    if (!repository && this.remote.some((server) => server.id === id)) {
      throw new PithError('remote_repository', `"${id}" is a Zoekt server: use search_source or read_source on it.`);
    }
    if (!repository) throw unknownRepository(id ?? '', [...this.all(), ...this.remote]);
    if (existsSync(repository.root)) return repository;
    throw new PithError('root_missing', `The folder of "${repository.id}" no longer exists. See: pith update --help`);
  }

  /** The caller's own and the registered repositories, without their other worktrees. */
  primary(): Repository[] {
    const registered = this.registered.map(({ id, root }) => describe(id, root, 'registered'));
    try {
      const current = this.current();
      return [current, ...registered.filter(({ id }) => id !== current.id)];
    } catch (error) {
      if (error instanceof PithError) return registered;
      throw error;
    }
  }

  all(): Repository[] {
    const all = this.primary();
    for (const repository of [...all]) {
      const layout = gitLayout(repository.root);
      if (!layout) continue;
      for (const root of [mainCheckout(layout), ...linkedWorktrees(layout)]) {
        if (!root || all.some((known) => known.root === root)) continue;
        all.push(describe(unusedId(this.naturalId(root), [...all, ...this.remote]), root, 'worktree'));
      }
    }
    return all;
  }

  private current(): Repository {
    if (this.registeredOnly) return this.currentRegistered();
    let root: string;
    try {
      root = implicitRoot(this.folder);
    } catch (error) {
      // A client with no workspace starts the server anywhere.
      if (this.registered.length === 0) throw error;
      return this.onlyRegistered('The working directory is no project');
    }
    return this.at(root);
  }

  private currentRegistered(): Repository {
    const folder = canonicalFolder(this.folder);
    const layouts = this.registered.flatMap(({ root }) => gitLayout(root) ?? []);
    const [deepest] = [...this.registered.map(({ root }) => root), ...layouts.flatMap(linkedWorktrees)]
      .filter((root) => relativeInside(root, folder) !== undefined)
      .sort((a, b) => b.length - a.length);
    return deepest ? this.at(deepest) : this.onlyRegistered('registered_only is set and this folder is not registered');
  }

  private onlyRegistered(why: string): Repository {
    const [first, second] = this.registered;
    if (first && !second) return describe(first.id, first.root, 'registered');
    const ids = this.registered.map(({ id }) => id).join(', ');
    const advice = first ? `Pass repo_id, one of: ${ids}.` : 'Run: pith register --repo-id ID --root DIR';
    throw new PithError('no_repository', `${why}. ${advice}`);
  }

  private at(root: string): Repository {
    const registration = this.registered.find((candidate) => candidate.root === root);
    if (registration) return describe(registration.id, root, 'registered');
    return describe(unusedId(this.naturalId(root), [...this.registered, ...this.remote]), root, 'workspace');
  }

  /** The folder's name; for a linked worktree, `main@name`. */
  private naturalId(root: string): string {
    const layout = gitLayout(root);
    const main = layout && mainCheckout(layout);
    if (!main || main === root) return basename(root);
    return `${this.registered.find((candidate) => candidate.root === main)?.id ?? basename(main)}@${basename(root)}`;
  }
}

export function describe(id: string, root: string, origin: Repository['origin']): Repository {
  const layout = gitLayout(root);
  // A plain folder is named as it will be after `git init`, so that it keeps its memory.
  const family = layout?.commonDir ?? join(root, '.git');
  return { id, root, origin, family, hasSiblings: !!layout && hasLinkedWorktrees(layout) };
}

/** Each root under its registered id, or else its folder's name. */
export function named(roots: string[], registered: Registration[]): Registration[] {
  const all: Registration[] = [];
  for (const root of new Set(roots)) {
    const known = registered.find((candidate) => candidate.root === root);
    all.push(known ?? { id: unusedId(basename(root), [...all, ...registered]), root });
  }
  return all;
}

export function unusedId(wanted: string, taken: { id: string }[]): string {
  let id = wanted;
  for (let suffix = 2; taken.some((entry) => entry.id === id); suffix++) id = `${wanted}-${suffix}`;
  return id;
}
