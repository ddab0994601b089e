import { floorIndex } from '../support/collections.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { Captures, Match } from './captures.ts';
import { type Span, textAt } from './facts.ts';
import { NO_ROWS, type PackedRows, packRows } from './rows.ts';

export interface ImportFact {
  /** As written, without quotes. Empty in `export { a as b }`. */
  module: string;
  line: number;
  span: Span;
  /** `module`, `name`, `default`, `all`, `global`, `value`, `dynamic`, or empty for a bare dependency. */
  variant: string;
  name?: string;
  alias?: string;
  /** Seen only by the file's importers. */
  isExport?: true;
}

/** What a file uses. Stored apart from its outline, which searches read without this. */
export interface References {
  imports: ImportFact[];
  rows: PackedRows;
}

export const NO_REFERENCES: References = { imports: [], rows: NO_ROWS };

/** Files with this key import names for a whole project. */
export const GLOBAL_IMPORT_KEY = 'import:*';

/** Files with this key take all that some module has, and so can pass on a name that they never write. */
export const WHOLE_IMPORT_KEY = 'whole:*';

/** Files with this key have an `export { a }`, which can pass on what they import and leaves no fact. */
export const EXPORT_LIST_KEY = 'export:*';

const MAX_ALIAS_LENGTH = 120;
const RENAMED = /(?<![\w$])[\w$]+(?=\s*:)/g;
const WORD = /[\p{L}\p{N}_$]+/gu;
const PATH = /^[\p{L}_$@][\p{L}\p{N}_$.:#>-]*$/u;

export function extractReferences(source: SourceText, captures: Captures): References {
  const statements = ['import', 'export'].flatMap((role) => oneNameEach(captures.of(role), captures.of('specifier')));
  return { imports: statements.map((match) => importFact(source, match)), rows: packRows(captures) };
}

/**
 * A statement of the variant `list` stands for each `specifier` in it. One pattern could capture a name with the module
 * after it, but its time would grow with the cube of the list's length.
 */
function oneNameEach(statements: Match[], specifiers: Match[]): Match[] {
  const starts = specifiers.map(({ span }) => span[0]);
  return statements.flatMap((statement) => {
    if (statement.variant !== 'list') return statement;
    const [start, end] = statement.span;
    const { module } = statement.parts;
    return specifiers
      .slice(floorIndex(starts, start) + 1, floorIndex(starts, end - 1) + 1)
      .filter(({ parts }) => module || parts.alias)
      .map(({ parts }) => ({ ...statement, variant: 'name', parts: { ...parts, module } }));
  });
}

function importFact(source: SourceText, { role, variant, span, parts }: Match): ImportFact {
  const textOf = (part: Span | undefined): string | undefined => part && textAt(source.text, part);
  const module = parts.module ?? (parts.name || parts.alias ? undefined : span);
  return {
    module: textOf(module)?.replace(/^["'`<]|["'`>]$/g, '') ?? '',
    line: source.lineAt((module ?? span)[0]),
    span,
    variant,
    name: textOf(parts.name),
    alias: textOf(parts.alias),
    isExport: role === 'export' || undefined,
  };
}

/** Where the last name of `a.b.c` starts. */
export function lastNameStart(text: string, start: number, end: number): number {
  let at = end;
  while (at > start && !'.:>\\ \t\n'.includes(text[at - 1])) at--;
  return at === end ? start : at;
}

/** The exact keys under which the index finds this file again. */
export function referenceKeys(text: string, captures: Captures, { imports }: References): Set<string> {
  const keys = new Set<string>();
  for (const { span, parts } of captures.of('call')) keys.add(callKey(lastName(text, parts.name ?? span)));
  for (const { span } of captures.of('use')) keys.add(useKey(lastName(text, span)));
  for (const { parts } of captures.of('bind')) addAliasKeys(keys, text, parts);
  for (const { span, parts } of captures.of('extends')) {
    if (parts.name) keys.add(baseKey(lastSegment(textAt(text, parts.name).replace(/<[\s\S]*/, ''))));
    else for (const name of textAt(text, span).match(WORD) ?? []) keys.add(subtypeKey(name));
  }
  for (const { span, parts } of captures.of('package')) keys.add(packageKey(textAt(text, parts.name ?? span)));
  if (captures.of('export').some(({ variant, parts }) => variant === 'list' && !parts.module))
    keys.add(EXPORT_LIST_KEY);
  for (const { module, variant, name, alias } of imports) {
    keys.add(variant === 'global' ? GLOBAL_IMPORT_KEY : importKey(module));
    if (module) keys.add(specifierKey(module));
    if (variant === 'all' || variant === 'value') keys.add(WHOLE_IMPORT_KEY);
    if (name || variant === 'default') keys.add(importKey(name ?? variant));
    else if (variant !== '') for (const outer of module.split('.').slice(1, -1)) keys.add(importInsideKey(outer));
    if (alias) keys.add(aliasKey(name ?? lastSegment(module)));
  }
  return keys;
}

function addAliasKeys(keys: Set<string>, text: string, { name, value }: Match['parts']): void {
  if (!name || !value) return;
  if (text[name[0]] === '{') {
    for (const renamed of textAt(text, name).match(RENAMED) ?? []) keys.add(aliasKey(renamed));
  } else if (value[1] - value[0] < MAX_ALIAS_LENGTH && text[value[1] - 1] !== ')' && PATH.test(textAt(text, value))) {
    keys.add(aliasKey(lastName(text, value)));
  }
}

function lastName(text: string, span: Span): string {
  return text.slice(lastNameStart(text, span[0], span[1]), span[1]);
}

export function callKey(name: string): string {
  return `call:${name}`;
}

export function useKey(name: string): string {
  return `use:${name}`;
}

/** Of the files that give this name another. */
export function aliasKey(name: string): string {
  return `alias:${name}`;
}

/** Of the files that give a type a base away from its definition. */
export function baseKey(name: string): string {
  return `base:${name}`;
}

/** Of the files in which a type has this name among its bases, or their type arguments. */
export function subtypeKey(name: string): string {
  return `subtype:${name}`;
}

/** Of the files that declare a package whose name ends as this one does. */
export function packageKey(name: string): string {
  return `package:${lastSegment(name)}`;
}

/** Of the files that import a module whose specifier, or path, ends as this one does. */
export function importKey(module: string): string {
  const file = module.includes('/') ? module.slice(module.lastIndexOf('/') + 1).replace(/\..*/, '') : undefined;
  return `import:${(file ?? lastSegment(module)).toLowerCase()}`;
}

/**
 * Of the files with an import that ends in the same two steps, where the way up counts as one: `../a/b`, `..a.b` and
 * `x.a.b` share a key, and so do `./b` and `..b`. In `x/a/b` any part can be an alias, so only the last one counts.
 */
export function specifierKey(module: string): string {
  const written = module.slice(-MAX_ALIAS_LENGTH).replace(/\?.*/, '');
  const isPath = written.includes('/');
  const steps = written.split(isPath ? '/' : '.').filter((step) => !/^\.*$/.test(step));
  const [name = '', outer] = steps.reverse().map((step) => step.replace(/(?<=.)\..*/, ''));
  if (module.startsWith('.')) return `from:${outer ?? '.'}/${name}`;
  return `from:${isPath ? '' : (outer ?? '')}/${name}`;
}

/** Of the files that import something from inside this, as `a.Outer.Inner` does. */
export function importInsideKey(name: string): string {
  return `inside:${name}`;
}

export function lastSegment(module: string): string {
  return /[^./\\:]*$/.exec(module.slice(-MAX_ALIAS_LENGTH))?.[0] ?? '';
}
