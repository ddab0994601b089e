import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { lastNameStart, type References, type Row, rowsOf } from '../../languages/references.ts';
import { appendTo } from '../../support/collections.ts';
import { rulesFor } from '../languages/index.ts';
import type { Workspace } from '../resolve/workspace.ts';
import { BindingReader } from './bindings.ts';
import {
  type FileModel,
  isCall,
  isConstructorReference,
  type Scope,
  type Site,
  type SiteKind,
  textOf,
} from './model.ts';
import { addScopes, enclosing, newScope, scopeAround, scopeAt } from './scopes.ts';

export function buildModel(workspace: Workspace, snapshot: Snapshot, indexed: IndexedFile): FileModel {
  const references = snapshot.references(indexed);
  const file: FileModel = {
    workspace,
    path: indexed.path,
    rules: rulesFor(indexed.language),
    source: snapshot.source(indexed),
    symbols: snapshot.outline(indexed).symbols,
    imports: references.imports,
    top: undefined as unknown as Scope,
    scopes: [],
    scopeStarts: [],
    sites: [],
    bindings: [],
    declarations: [],
    exports: new Map(),
    packages: [],
    narrowings: new Map(),
    detachedBases: [],
    landmarks: new Map(),
  };
  file.top = newScope(file, 'file', 0, Infinity);
  new BindingReader(file, addScopes(file, references)).read(references);
  addTypes(file, references);
  addPackages(file, references);
  addSites(file, references);
  return file;
}

function addTypes(file: FileModel, references: References): void {
  const around = ({ start, end }: Row, ...kinds: Scope['kind'][]): Scope =>
    enclosing(scopeAround(file, start, end), ...kinds);
  for (const row of rowsOf(references, 'returns')) around(row, 'function').resultType = [row.start, row.end];
  for (const row of rowsOf(references, 'return')) around(row, 'function').results.push([row.start, row.end]);
  for (const row of rowsOf(references, 'extends')) {
    if (row.name && row.type) file.detachedBases.push({ name: row.name, type: row.type });
    else around(row, 'class', 'object').bases.push([row.start, row.end]);
  }
  for (const { name, type, body, start, end } of rowsOf(references, 'narrow')) {
    const [from, to] = body ?? [end, scopeAround(file, start, end).end];
    if (name && type) appendTo(file.narrowings, textOf(file, name), { type, start: from, end: to });
  }
}

function addPackages(file: FileModel, references: References): void {
  for (const { name, start, end } of rowsOf(references, 'package')) {
    const outer = name && file.packages.findLast((other) => other.end > start && other.end < Infinity);
    const written = textOf(file, name ?? [start, end]).replace(/::|\\/g, '.');
    file.packages.push({ name: outer ? `${outer.name}.${written}` : written, start, end: name ? end : Infinity });
  }
}

function addSites(file: FileModel, references: References): void {
  const { text } = file.source;
  const named = new Set<number>();
  const add = (kind: SiteKind, row: Row): void => {
    const { name, receiver } = row;
    const [start, end] = row.value ?? [row.start, row.end];
    const [from, to] = name ?? [start, end];
    const at = lastNameStart(text, from, to);
    if (named.has(at)) return;
    named.add(at);
    const site: Site = { kind, name: text.slice(at, to), at, start, end, scope: scopeAt(file, at), receiver };
    file.sites.push(site);
    if (isCall(site) && end > to && !isConstructorReference(site))
      appendTo(file.landmarks, start, { end, expression: { kind: 'call', site } });
  };
  for (const { variant, module, span } of file.imports) {
    if (variant !== 'value' && variant !== 'dynamic') continue;
    appendTo(file.landmarks, span[0], { end: span[1], expression: { kind: 'import', file, module } });
  }
  for (const row of rowsOf(references, 'call')) add((row.variant || 'call') as SiteKind, row);
  for (const row of rowsOf(references, 'use')) add((row.variant || 'value') as SiteKind, row);
  file.sites.sort((a, b) => a.at - b.at);
  for (const group of file.landmarks.values()) if (group.length > 1) group.sort((a, b) => b.end - a.end);
}
