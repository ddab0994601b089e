import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { floorIndex, memoized } from '../support/collections.ts';
import { overriddenBy, overridesOf, structuralImplementations } from './hierarchy.ts';
import { type Binding, type FileModel, headerOf, isCall, type Site, type SiteKind, symbolOf } from './model/model.ts';
import { constructorsOf } from './resolve/calls.ts';
import { definitionsOf } from './resolve/linkage.ts';
import { holderOf } from './resolve/members.ts';
import { CONFIDENCE, type Resolution, resolveSite } from './resolve/sites.ts';
import { type Origin, packageAt, type Reason } from './resolve/values.ts';
import { Workspace } from './resolve/workspace.ts';
import { likeliestFiles, type Shortlist } from './shortlist.ts';
import { mayDeriveFrom } from './subtypes.ts';
import { candidateSites, filesNaming } from './usages.ts';

export const DEFAULT_CONFIDENCE = 0.5;

/** A place where a unit calls or uses a name, and what that leads to. */
export interface Link {
  /** The innermost symbol around the site, or else its section. */
  from: number;
  to?: number;
  /** Where the name stands. */
  line: number;
  name: string;
  kind: SiteKind;
  status: Resolution['status'];
  confidence: number;
  reason?: Reason;
  /** Further units that it may lead to. */
  others: number[];
  origin?: Origin;
}

export type Edge = Link & { to: number };

export function isEdge(link: Link, minConfidence = DEFAULT_CONFIDENCE): link is Edge {
  return link.to !== undefined && link.confidence >= minConfidence;
}

const workspaces = new WeakMap<object, Workspace>();

/** Edges are resolved when asked for. What was resolved stays, until an edit can have changed it. */
export const graphOf = memoized((snapshot: Snapshot) => {
  const workspace = workspaces.get(snapshot.origin) ?? new Workspace(snapshot);
  workspaces.set(snapshot.origin, workspace);
  return new Graph(snapshot, workspace, likeliestFiles(snapshot));
});

const symbolStarts = memoized((file: FileModel) => file.symbols.map(({ span }) => span[0]));

export class Graph {
  constructor(
    readonly snapshot: Snapshot,
    private readonly shared: Workspace,
    readonly shortlist: Shortlist,
  ) {}

  reading(shortlist: Shortlist): Graph {
    return new Graph(this.snapshot, this.shared, shortlist);
  }

  get workspace(): Workspace {
    this.shared.moveTo(this.snapshot);
    return this.shared;
  }

  model({ path }: IndexedFile): FileModel {
    return this.workspace.model(path) as FileModel;
  }

  callees(unit: number): Edge[] {
    return this.linksFrom(unit).filter((link) => isEdge(link));
  }

  callers(unit: number, among?: (file: IndexedFile) => boolean): Edge[] {
    return this.linksTo(unit, among).filter((link) => isEdge(link));
  }

  /** Of the files that `among` passes, those that use any of some symbols. One shortlist serves them all. */
  usersOf(units: number[], among: (file: IndexedFile) => boolean): IndexedFile[] {
    if (units.length === 0) return [];
    const naming = units.map((unit) => filesNaming(this.workspace.declarationOf(unit)));
    const candidates = [...new Set(naming.flat())].filter(among);
    const home = this.model(this.snapshot.fileOf(units[0]));
    const listed = new Set(
      this.shortlist(candidates, { list: 'users', home, owners: [this.snapshot.nameOf(units[0])] }),
    );
    const isWhole = listed.size === candidates.length;
    const users = new Set<IndexedFile>();
    const isOpen = (file: IndexedFile): boolean => (isWhole ? among(file) : listed.has(file)) && !users.has(file);
    for (const [index, unit] of units.entries()) {
      if (!isWhole && !naming[index].some(isOpen)) continue;
      for (const { from } of this.callers(unit, isOpen)) users.add(this.snapshot.fileOf(from));
    }
    return [...users].filter(among);
  }

  /** A file's calls, whatever they lead to, and with `uses` what it passes or names as a type. */
  linksIn(file: IndexedFile, { uses }: { uses: boolean }): Link[] {
    return this.links(
      this.model(file)
        .sites()
        .between()
        .filter((site) => uses || isCall(site)),
    );
  }

  /** A file's calls of one name. */
  callsNamed(file: IndexedFile, name: string): Link[] {
    return this.links(this.model(file).sites().named(name).filter(isCall));
  }

  /** The calls and uses in a unit, those of the functions inside it included. */
  linksFrom(unit: number): Link[] {
    const { sites, source } = this.model(this.snapshot.fileOf(unit));
    const { line, endLine, symbol } = this.snapshot.unit(unit);
    const [start, end] = symbol?.span ?? [source.offsetOf(line), source.offsetOf(endLine + 1)];
    return this.links(sites().between(start, end));
  }

  /**
   * The sites that lead to a unit, directly or through what it overrides. Calls of its name that could not be
   * resolved come with them, and have no `to`. Files that `among` refuses need not be read.
   */
  linksTo(unit: number, among?: (file: IndexedFile) => boolean): Link[] {
    const target = this.declaration(unit);
    if (!target) return [];
    const { same, names } = this.identityOf(target);
    const bases = target.body?.kind === 'class' ? [] : overriddenBy(target);
    const { file } = target.scope;
    const isGetter = target.body?.kind === 'function' && file.rules.getter?.test(headerOf(target.body));
    const isBuiltIn = packageAt(file, target.start) === file.rules.builtInPackage;
    const sites = candidateSites(target, {
      shortlist: this.shortlist,
      list: 'callers',
      among,
      alsoNamed: names,
      bases,
    });
    const links = sites.flatMap((site): Link[] => {
      // After `path = url.raw_path`, `path` holds what the property gave, and not the property.
      if (isGetter && site.name !== target.name && !isCall(site)) return [];
      const resolution = resolveSite(site);
      const reached = resolution.target ? [resolution.target, ...resolution.others] : [];
      if (reached.some((each) => same.includes(each))) return [{ ...this.link(site), to: unit }];
      if (resolution.status === 'resolved' && isCall(site) && reached.some((each) => bases.includes(each))) {
        const confidence = Math.min(resolution.confidence, CONFIDENCE.dispatch);
        return isDispatched(site) ? [{ ...this.link(site), to: unit, reason: 'dispatch', confidence }] : [];
      }
      const isOpen =
        resolution.status === 'unresolved' ||
        resolution.reason === 'name' ||
        (isBuiltIn && resolution.status === 'external');
      return isOpen && site.name === target.name
        ? [{ ...this.link(site), to: undefined, status: 'unresolved', confidence: 0 }]
        : [];
    });
    return links.sort((a, b) => a.from - b.from || a.line - b.line);
  }

  /** What a method overrides or implements, or what a type derives from. */
  overridden(unit: number): number[] {
    const binding = this.declaration(unit);
    return binding ? this.units(overriddenBy(binding)) : [];
  }

  /** The overrides of a method, or the types that derive from a type. */
  implementations(unit: number): number[] {
    const binding = this.declaration(unit);
    if (binding?.body?.kind !== 'class') return binding ? this.units(overridesOf(binding, this.shortlist)) : [];
    const among = mayDeriveFrom(binding.body);
    const headed = candidateSites(binding, { shortlist: this.shortlist, list: 'implementations', among }).flatMap(
      ({ scope, at }) =>
        scope.bases.some(([start, end]) => start <= at && at < end) && scope.binding ? [scope.binding] : [],
    );
    const derived = headed.filter((type) => overriddenBy(type).includes(binding));
    return this.units([...derived, ...structuralImplementations(binding, this.shortlist)]).sort((a, b) => a - b);
  }

  private declaration(unit: number): Binding | undefined {
    return this.snapshot.unit(unit).symbol && this.workspace.declarationOf(unit);
  }

  /** A type and its constructors are called as one, and a function's signatures are the function. */
  private identityOf(target: Binding): { same: Binding[]; names: string[] } {
    const { file, names } = target.scope;
    const isConstructor = symbolOf(target)?.kind === 'constructor' || file.rules.constructors.includes(target.name);
    const related = file.workspace.memo.ask(file, () => {
      if (target.body?.kind === 'class') return constructorsOf(target.body);
      if (file.rules.linksDefinitions && !isConstructor) return definitionsOf(target, file);
      return isConstructor ? [holderOf(target)?.binding ?? target] : [];
    });
    const twins = file.rules.overloads ? [] : (names?.get(target.name) ?? []).filter(({ body }) => body && target.body);
    const same = [target, ...twins, ...(isConstructor && file.rules.overloads ? [] : (related ?? []))];
    return { same, names: isConstructor ? (related ?? []).map(({ name }) => name) : [] };
  }

  private units(bindings: Binding[]): number[] {
    return [...new Set(bindings.filter(({ symbol }) => symbol >= 0).map((binding) => this.shared.unitOf(binding)))];
  }

  private links(sites: Site[]): Link[] {
    return sites.filter((site) => isCall(site) || resolveSite(site).target).map((site) => this.link(site));
  }

  private link(site: Site): Link {
    const { status, target, others, confidence, reason, origin } = resolveSite(site);
    const { name, kind, at, scope } = site;
    const line = scope.file.source.lineAt(at);
    const to = target && this.shared.unitOf(target);
    const from = this.unitAround(scope.file, at, line);
    return { from, to, line, name, kind, status, confidence, reason, others: this.units(others), origin };
  }

  private unitAround(file: FileModel, at: number, line: number): number {
    const { symbols } = file;
    const indexed = this.snapshot.fileAt(file.path) as IndexedFile;
    const before = floorIndex(symbolStarts(file), at);
    let index = before;
    while (index >= 0 && symbols[index].span[1] <= at) index = symbols[index].parent;
    if (index >= 0) return indexed.firstUnit + index;
    const section = this.snapshot
      .outline(indexed)
      .sections.findIndex((each) => each.line <= line && line <= each.endLine);
    return indexed.firstUnit + (section < 0 ? Math.max(0, before) : symbols.length + section);
  }
}

/** `super.m()` runs the base's method and no override. */
function isDispatched({ scope: { file }, start }: Site): boolean {
  return !file.rules.parent.some((word) => new RegExp(`^${word}\\b`).test(file.source.text.slice(start, start + 12)));
}
