import type { Span } from '../../languages/facts.ts';
import { type ImportFact, lastSegment } from '../../languages/references.ts';
import { type PackedRows, type Row, Rows } from '../../languages/rows.ts';
import { appendTo, floorIndex, groupBy, once } from '../../support/collections.ts';
import { readPattern } from '../syntax/patterns.ts';
import { type Binding, type FileModel, symbolOf, textOf } from './model.ts';
import { enclosing, Scope, scopeAround, scopeAt } from './scopes.ts';

const PARAMETER_KINDS = new Set(['parameter', 'optional', 'rest', 'receiver', 'member']);
const MEMBER_PATH = /^(?:([\p{L}\p{N}_$.#]+)(?:\.|->|::)|@)([\p{L}\p{N}_$#]+)$/u;

export function isParameter({ kind }: Binding): boolean {
  return PARAMETER_KINDS.has(kind);
}

function enter(scope: Scope | undefined, table: 'names' | 'attached', binding: Binding): void {
  if (!scope) return;
  scope[table] ??= new Map();
  appendTo(scope[table], binding.name, binding);
}

function sortNames(scopes: Scope[]): void {
  for (const { names } of scopes)
    for (const group of names?.values() ?? []) if (group.length > 1) group.sort((a, b) => a.start - b.start);
}

type Assignment = [Binding, owner: string | undefined];

/** Enters a file's symbols, imports, variables and parameters into the scopes that own their names. */
export class BindingReader {
  private readonly symbolsByName: Map<string, Binding[]>;
  private readonly hoisted: Set<number>;
  private readonly rows: Rows;
  /** Takes each new binding. */
  private made: Binding[];

  constructor(
    private readonly file: FileModel,
    private readonly bodies: (Scope | undefined)[],
    packed: PackedRows,
  ) {
    this.rows = new Rows(packed, 'bind');
    this.hoisted = new Set(new Rows(packed, 'hoisted').starts);
    file.declarations = file.symbols.map(({ name, span: [start, end] }, symbol) => {
      const body = bodies[symbol];
      const scope = body?.parent ?? scopeAround(file, start, end);
      const binding: Binding = { name, kind: 'symbol', scope, start, end, symbol, body };
      if (body) body.binding ??= binding;
      return binding;
    });
    file.bindings = this.made = [...file.declarations];
    this.symbolsByName = groupBy(file.declarations, ({ name }) => name);
  }

  read(): void {
    const { file } = this;
    const { now, later } = this.partition();
    const assignments = this.readRows(now);
    for (const imported of file.imports) this.addImport(imported);
    for (const binding of file.declarations.filter((each) => !this.declareSymbol(each)))
      enter(this.holderNamed(binding.owner as string, binding.scope), 'attached', binding);
    for (const [binding, owner] of assignments) this.assign(binding, owner);
    sortNames([file.top, ...file.scopes]);
    for (const [body, rows] of later) this.putOff(body, rows);
  }

  /** The rows to read now, and by function those that can wait, since nothing outside it depends on them. */
  private partition(): { now: number[]; later: Map<Scope, number[]> } {
    const { symbols } = this.file;
    const leaves = this.bodies.filter(
      (body, index): body is Scope => body?.kind === 'function' && !(symbols[index + 1]?.span[0] < body.end),
    );
    const starts = leaves.map(({ start }) => start);
    const now: number[] = [];
    const later = new Map<Scope, number[]>();
    const open = new Set<Scope>();
    for (let index = 0; index < this.rows.starts.length; index++) {
      const row = this.rows.at(index);
      const at = row.name?.[0] ?? row.start;
      const leaf = leaves[floorIndex(starts, at)];
      if (!leaf || at >= leaf.end) now.push(index);
      else {
        appendTo(later, leaf, index);
        if (this.reachesOut(row, leaf)) open.add(leaf);
      }
    }
    const opened = [...open].flatMap((leaf) => later.get(leaf) as number[]);
    for (const leaf of open) later.delete(leaf);
    return { now: now.concat(opened).sort((a, b) => a - b), later };
  }

  /** Whether a row of a function can declare or assign to a name outside it, its own included. */
  private reachesOut({ variant, name, start, end }: Row, body: Scope): boolean {
    if (variant !== 'assign' && variant !== 'variable') return variant === 'member';
    if (variant === 'assign' && !this.file.rules.assignmentDeclares) return true;
    const span = name ?? [start, end];
    return (
      span[0] < (symbolOf(body.binding as Binding)?.bodyStart ?? body.end) || /[.>:@]/.test(textOf(this.file, span))
    );
  }

  private putOff(body: Scope, rows: number[]): void {
    const { scopes, scopeStarts, locals } = this.file;
    const inside = scopes
      .slice(floorIndex(scopeStarts, body.start - 1) + 1, floorIndex(scopeStarts, body.end - 1) + 1)
      .filter(({ end }) => end <= body.end);
    const read = once(() => {
      for (const scope of inside) scope.readLocals = undefined;
      this.made = [];
      this.readRows(rows);
      sortNames(inside);
      return this.made;
    });
    for (const scope of inside) scope.readLocals = read;
    locals.push(read);
  }

  /** Returns the assignments, which can be placed only when all names are declared. */
  private readRows(indexes: number[]): Assignment[] {
    const { file, hoisted } = this;
    const assignments: Assignment[] = [];
    for (const row of this.distinct(indexes.map((index) => this.rows.at(index)))) {
      const span = row.name ?? [row.start, row.end];
      const text = textOf(file, span);
      const path = row.variant === 'assign' || row.variant === 'variable' ? MEMBER_PATH.exec(text) : null;
      if (path) {
        assignments.push([this.bind(row, span, path[2]), path[1] ?? file.rules.self[0]]);
        continue;
      }
      const bindings = readPattern(text).map(({ name, steps }) => this.bind(row, span, name, steps));
      if (PARAMETER_KINDS.has(row.variant)) this.addParameter(row, span, text, bindings);
      for (const binding of bindings) {
        if (hoisted.has(span[0])) binding.isHoisted = true;
        if (binding.symbol >= 0) continue;
        if (row.variant === 'assign' && !file.rules.assignmentDeclares) assignments.push([binding, undefined]);
        else this.declare(binding);
      }
    }
    return assignments;
  }

  /** One row a name. The earlier pattern decides its kind, and a later one adds what that lacks. */
  private distinct(rows: Row[]): Row[] {
    const byName = new Map<number, Row>();
    for (const row of rows) {
      const at = row.name?.[0] ?? row.start;
      const first = byName.get(at);
      if (!first) byName.set(at, row);
      else [first.type, first.value] = [first.type ?? row.type, first.value ?? row.value];
    }
    return [...byName.values()];
  }

  private bind(row: Row, span: Span, name: string, steps?: Binding['steps']): Binding {
    const { file } = this;
    const scope = scopeAt(file, span[0]);
    const isShorthand = scope.kind === 'object' && !row.name;
    const value = isShorthand ? span : row.value;
    const canBeSymbol = row.variant === 'variable' || row.variant === 'assign';
    const symbol = canBeSymbol ? this.symbolDeclaredAt(name, span, scope) : undefined;
    if (symbol) return Object.assign(symbol, { type: row.type, value, steps });
    const kind = row.variant === 'parameter' && value ? 'optional' : row.variant;
    const end = Math.max(span[1], value?.[1] ?? 0);
    const binding: Binding = { name, kind, scope, start: span[0], end, symbol: -1, type: row.type, value, steps };
    this.made.push(binding);
    return binding;
  }

  private symbolDeclaredAt(name: string, [at]: Span, scope: Scope): Binding | undefined {
    return this.symbolsByName.get(name)?.findLast((binding) => {
      if (at < binding.start || at >= binding.end) return false;
      return binding.body
        ? binding.body === scope && at < (symbolOf(binding)?.bodyStart ?? 0)
        : binding.scope === scope;
    });
  }

  private addParameter(row: Row, span: Span, text: string, bindings: Binding[]): void {
    const [first] = bindings;
    if (first?.name === 'this' && this.file.rules.self.includes('this')) return;
    const whole = first && !first.steps ? first : this.bind(row, span, '');
    if (/^(\.\.\.|\*)/.test(text)) whole.kind = 'rest';
    const holder = enclosing(whole.scope, 'function', 'class');
    holder.parameters.push(whole);
    holder.parameters.sort((a, b) => a.start - b.start);
    if (row.variant === 'member' && holder.kind === 'function') enter(holder.parent, 'attached', whole);
  }

  private declare(binding: Binding): void {
    const { scope, kind } = binding;
    if (kind === 'generic') {
      const earlier = scope.generics.find(({ name }) => name === binding.name);
      if (earlier) earlier.type ??= binding.type;
      else scope.generics.push(binding);
      return;
    }
    let home = binding.isHoisted ? enclosing(scope, 'function', 'class') : scope;
    const skipsLoops = this.file.rules.assignmentDeclares;
    while (home.parent && (home.kind === 'branch' || (home.kind === 'loop' && skipsLoops))) home = home.parent;
    enter(home, 'names', binding);
  }

  /** Whether the symbol's name belongs where it is written, and nowhere else. */
  private declareSymbol(binding: Binding): boolean {
    const { name, qualifiedName, parent } = this.file.symbols[binding.symbol];
    const owner = qualifiedName.slice(0, -name.length - 1);
    const isAtHome = !owner || owner === this.file.symbols[parent]?.qualifiedName;
    const { kind } = enclosing(binding.scope, 'class', 'object', 'function', 'extension');
    const holdsMembers = kind === 'class' || kind === 'object';
    if (!owner || holdsMembers) this.declare(binding);
    if (!owner || (isAtHome && holdsMembers)) return true;
    binding.owner = owner;
    return false;
  }

  private addImport(imported: ImportFact): void {
    const { file } = this;
    const { variant, module, span } = imported;
    if (variant !== 'module' && variant !== 'name' && variant !== 'default') return;
    const usual = variant === 'module' ? file.rules.importedAs?.(module)[0] : imported.name;
    const name = imported.alias ?? usual ?? lastSegment(module);
    const scope = imported.isExport ? file.top : scopeAround(file, ...span);
    const binding: Binding = { name, kind: 'import', scope, start: span[0], end: span[0], symbol: -1, imported };
    this.made.push(binding);
    if (imported.isExport) appendTo(file.exports, name, binding);
    else this.declare(binding);
  }

  private assign(binding: Binding, owner: string | undefined): void {
    const { rules, exports } = this.file;
    if (owner === undefined) {
      const group = this.groupOf(binding.name, binding.scope);
      if (group) group.push(binding);
      else if (!rules.exportObject?.test(binding.name)) enter(enclosing(binding.scope, 'function'), 'names', binding);
    } else if (rules.exportObject?.test(`${owner}.${binding.name}`)) appendTo(exports, '', binding);
    else if (rules.exportObject?.test(owner)) appendTo(exports, binding.name, binding);
    else if (binding.symbol < 0) enter(this.holderNamed(owner, binding.scope), 'attached', binding);
  }

  /** The scope that keeps the members of `self`, or of a type or variable of this file. */
  private holderNamed(written: string, from: Scope): Scope | undefined {
    const { rules } = this.file;
    const [name, ...members] = written.replace(/\.prototype$/, '').split('.');
    if (rules.self.includes(name)) return members.length ? undefined : this.holderOfSelf(from);
    let binding = this.groupOf(name, from)?.[0];
    if (binding && isParameter(binding) && members.length === 0) {
      const isSelf = rules.firstParameter && binding.scope.parameters[0] === binding;
      const type = enclosing(binding.scope.parent ?? from, 'class', 'function');
      if (isSelf && type.kind === 'class') return type;
    }
    for (const member of members) {
      const holder: Scope | undefined = binding?.body ?? binding?.extras;
      binding = (holder?.attached?.get(member) ?? holder?.names?.get(member))?.[0];
    }
    if (!binding || binding.body || rules.overloads || rules.openTypes) return binding?.body;
    binding.extras ??= new Scope(this.file, 'object', binding.start, binding.start, binding.scope);
    return binding.extras;
  }

  private holderOfSelf(from: Scope): Scope | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.kind === 'class') return scope;
      if (scope.kind !== 'function' || !scope.binding) continue;
      const { owner } = scope.binding;
      if (owner !== undefined && !this.file.rules.self.includes(owner.split('.')[0]))
        return this.holderNamed(owner, scope.parent as Scope);
      if (scope.parent?.kind === 'object') return scope.parent;
      if (symbolOf(scope.binding)?.kind === 'function' && enclosing(scope, 'class').kind !== 'class') return scope;
    }
    return undefined;
  }

  private groupOf(name: string, from: Scope): Binding[] | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      const isModule = scope.binding && symbolOf(scope.binding)?.kind === 'module';
      const isVisible = scope.kind !== 'object' && (scope.kind !== 'class' || isModule || this.file.rules.implicitSelf);
      const group = isVisible ? scope.names?.get(name) : undefined;
      if (group) return group;
    }
    return undefined;
  }
}
