import { plural } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { noteRow, outlineRow, type Row } from '../rows.ts';
import { memberOf, membersOf, parseJson } from './json.ts';

interface Locked {
  offset: number;
  name: string;
  version: string;
}

export const LOCK_FILE = /(\.lock|[.-]lock\.(json|ya?ml)|(^|\/)(npm-shrinkwrap\.json|go\.sum))$/;

const ENTRY_FORMATS = [
  // Cargo, Poetry, uv, PDM
  /^name = "([^"\n]+)"\r?\nversion = "([^"\n]+)"/gm,
  // Yarn
  /^"?(@?[^@\s"]+)@.*:\r?\n {2}version:? "?([^"\s]+)/gm,
  // pnpm
  /^ {2}'?\/?(@?[^@\s']+)@(\d[^:('\s]*)/gm,
  // Bundler
  /^ {4}([\w.-]+) \((\d[^)\n]*)\)/gm,
  // Go
  /^(\S+) (v[^\s/]+)(?:\/go\.mod)? h1:/gm,
  // Mix
  /^ {2}"(\w+)": \{:hex, :\w+, "([^"\n]+)"/gm,
];

const PACKAGES_PER_ROW = 10;

/** The packages and their versions, without hashes and addresses. */
export function lockRows(source: SourceText): Row[] {
  const found = /^\s*\{/.test(source.text) ? lockedInJson(source) : lockedInText(source);
  const titles = new Set<string>();
  const rows: Row[] = [];
  const unique = found.filter(({ name, version }) => titles.size < titles.add(`${name} ${version}`).size);
  for (let start = 0; start < unique.length; start += PACKAGES_PER_ROW) {
    const group = unique.slice(start, start + PACKAGES_PER_ROW);
    const text = group.map(({ name, version }) => `${name} ${version}`).join(', ');
    rows.push(outlineRow(source.lineAt(group[0].offset), source.lineAt(group[group.length - 1].offset), text));
  }
  return rows.length ? [noteRow(plural(unique.length, 'package'), 1), ...rows] : [];
}

function lockedInText({ text }: SourceText): Locked[] {
  const readings = ENTRY_FORMATS.map((format) =>
    Array.from(text.matchAll(format), ({ 1: name, 2: version, index }) => ({ offset: index, name, version })),
  );
  return readings.reduce((best, reading) => (reading.length > best.length ? reading : best));
}

/** npm and Pipenv key packages by name; Composer lists them. */
function lockedInJson(source: SourceText): Locked[] {
  return membersOf(parseJson(source)).flatMap(([, group]) => {
    const entries =
      group.type === 'array' ? (group.children ?? []).map((item) => ['', item] as const) : membersOf(group);
    return entries.flatMap(([key, entry]) => {
      const version: unknown = memberOf(entry, 'version')?.value;
      const name = key.replace(/^.*node_modules\//, '') || String(memberOf(entry, 'name')?.value ?? '');
      return name && typeof version === 'string' ? { offset: entry.offset, name, version } : [];
    });
  });
}
