import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { type PackedRows, type Row, rowsOf } from '../../languages/rows.ts';
import { appendTo, once } from '../../support/collections.ts';
import { rulesFor } from '../languages/index.ts';
import type { Workspace } from '../resolve/workspace.ts';
import { BindingReader } from './bindings.ts';
import { type FileModel, textOf } from './model.ts';
import { addScopes, enclosing, Scope, scopeAround } from './scopes.ts';
import { Sites } from './sites.ts';

export function buildModel(workspace: Workspace, snapshot: Snapshot, indexed: IndexedFile): FileModel {
  const packed = snapshot.rows(indexed);
  const file: FileModel = {
    workspace,
    path: indexed.path,
    rules: rulesFor(indexed.language),
    source: snapshot.source(indexed),
    symbols: snapshot.outline(indexed).symbols,
    imports: snapshot.imports(indexed),
    top: undefined as unknown as Scope,
    scopes: [],
    scopeStarts: [],
    sites: once(() => new Sites(file, packed)),
    bindings: [],
    locals: [],
    declarations: [],
    exports: new Map(),
    packages: [],
    narrowings: new Map(),
    detachedBases: [],
    landmarks: new Map(),
  };
  file.top = new Scope(file, 'file', 0, Infinity);
  new BindingReader(file, addScopes(file, packed), packed).read();
  addTypes(file, packed);
  addPackages(file, packed);
  addImportedValues(file);
  return file;
}

function addTypes(file: FileModel, packed: PackedRows): void {
  const around = ({ start, end }: Row, ...kinds: Scope['kind'][]): Scope =>
    enclosing(scopeAround(file, start, end), ...kinds);
  for (const row of rowsOf(packed, 'returns')) around(row, 'function').resultType = [row.start, row.end];
  for (const row of rowsOf(packed, 'return')) around(row, 'function').results.push([row.start, row.end]);
  for (const row of rowsOf(packed, 'extends')) {
    if (row.name && row.type) file.detachedBases.push({ name: row.name, type: row.type });
    else around(row, 'class', 'object').bases.push([row.start, row.end]);
  }
  for (const { name, type, body, start, end } of rowsOf(packed, 'narrow')) {
    const [from, to] = body ?? [end, scopeAround(file, start, end).end];
    if (name && type) appendTo(file.narrowings, textOf(file, name), { type, start: from, end: to });
  }
}

function addPackages(file: FileModel, packed: PackedRows): void {
  for (const { name, start, end } of rowsOf(packed, 'package')) {
    const outer = name && file.packages.findLast((other) => other.end > start && other.end < Infinity);
    const written = textOf(file, name ?? [start, end]).replace(/::|\\/g, '.');
    file.packages.push({ name: outer ? `${outer.name}.${written}` : written, start, end: name ? end : Infinity });
  }
}

function addImportedValues(file: FileModel): void {
  for (const { variant, module, span } of file.imports) {
    if (variant !== 'value' && variant !== 'dynamic') continue;
    appendTo(file.landmarks, span[0], { end: span[1], expression: { kind: 'import', file, module } });
  }
}
