import { definitionKey } from '../index/marks.ts';
import { IS_LOCAL } from '../index/segment.ts';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { symbolAtLine } from '../index/units.ts';
import { unqualified } from '../languages/facts.ts';
import { roleOf } from '../search/file-roles.ts';
import { groupBy, memoized } from '../support/collections.ts';
import { sha256, spellingsOf } from '../support/text.ts';

const REF = /^[0-9a-f]{8}$/;
const FILE_DIGITS = 4;

/** Eight characters that name a symbol while its path and name stay: half for the file, half for the name. */
export function refOf(snapshot: Snapshot, unit: number): string {
  const { path, firstUnit } = snapshot.fileOf(unit);
  const name = snapshot.nameOf(unit);
  let earlier = 0;
  for (let other = firstUnit; other < unit; other++) if (snapshot.nameOf(other) === name) earlier++;
  return digits(path) + digits(`${name} ${earlier}`);
}

function digits(text: string): string {
  return sha256(text).slice(0, FILE_DIGITS);
}

/** The symbols that `Name`, `Class.method`, `path:Class.method`, `path:line` or a ref names, the likeliest first. */
export function lookUpSymbol(snapshot: Snapshot, written: string): number[] {
  // A stack frame has `path:line:column`, Lua has `Type:method`, and a test runner writes `path::Class::test[case]`.
  const text = written
    .trim()
    .replace(/\(\)$/, '')
    .replace(/(:\d+):\d+$/, '$1')
    .replace(/(\.lua:[\w.]+):/, '$1.')
    .replace(/^([^:]*\.\w+)::([^[]+)(\[.*\])?$/s, (whole, path: string, name: string) =>
      filesAt(snapshot, path).length ? `${path}:${name.replaceAll('::', '.')}` : whole,
    );
  const [, path, rest] = /^(.*[^:]):([^:].*)$/.exec(text) ?? [];
  const files = path === undefined ? [] : filesAt(snapshot, path);
  const line = /^(\d+)(-\d+)?$/.exec(rest ?? '')?.[1];
  if (line) return files.flatMap((file) => atLine(snapshot, file, Number(line)));
  if (files.length) return named(snapshot, rest, (unit) => files.includes(snapshot.fileOf(unit)));
  const units = spellingsOf(text).flatMap((spelling) => named(snapshot, spelling, () => true));
  return units.length === 0 && REF.test(text) ? withRef(snapshot, text) : units;
}

/** The file at a path or, failing that, those whose paths end so. */
export function filesAt(snapshot: Snapshot, written: string): IndexedFile[] {
  const paths = spellingsOf(written.replaceAll('\\', '/').replace(/^\.\//, ''));
  const [exact] = paths.flatMap((path) => snapshot.fileAt(path) ?? []);
  return exact ? [exact] : paths.flatMap((path) => snapshot.files.filter((file) => file.path.endsWith(`/${path}`)));
}

function atLine(snapshot: Snapshot, file: IndexedFile, line: number): number[] {
  const outline = snapshot.outline(file);
  const symbol = outline.symbols.find((each) => each.line === line) ?? symbolAtLine(outline, line);
  return symbol ? [file.firstUnit + outline.symbols.indexOf(symbol)] : [];
}

function named(snapshot: Snapshot, written: string, isWanted: (unit: number) => boolean): number[] {
  const name = written.replace(/::?|->|(?<=[^.])#/g, '.');
  const keys = new Set([unqualified(name), written].map(definitionKey));
  const units = [...keys].flatMap((key) => [...snapshot.postings(key).units]).filter(isWanted);
  const matching = (fits: (qualified: string, unit: number) => boolean): number[] =>
    units.filter((unit) => fits(snapshot.nameOf(unit), unit));
  const inModule = (qualified: string, unit: number): boolean => {
    const module = snapshot.fileOf(unit).path.replace(/(\/(__init__|index))?\.\w+$/, '');
    const folder = module.slice(0, module.lastIndexOf('/'));
    return [module, folder].some((prefix) => `.${prefix.replaceAll('/', '.')}.${qualified}`.endsWith(`.${name}`));
  };
  const direct = matching((qualified) => qualified === written || `.${qualified}`.endsWith(`.${name}`));
  const remoteness = (unit: number): number =>
    4 * +(roleOf(snapshot.fileOf(unit).path) !== 'source') +
    2 * +!!(snapshot.columns.flags[unit] & IS_LOCAL) +
    +(snapshot.nameOf(unit) !== name);
  return (direct.length ? direct : matching(inModule)).sort((a, b) => remoteness(a) - remoteness(b) || a - b);
}

const filesByDigits = memoized(({ files }: Snapshot) => groupBy(files, ({ path }) => digits(path)));

function withRef(snapshot: Snapshot, ref: string): number[] {
  return (filesByDigits(snapshot).get(ref.slice(0, FILE_DIGITS)) ?? [])
    .flatMap(({ firstUnit, content }) => Array.from({ length: content.symbolCount }, (_, index) => firstUnit + index))
    .filter((unit) => refOf(snapshot, unit) === ref);
}
