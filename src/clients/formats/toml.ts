import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { valueAt } from '../../support/json.ts';
import { appendParagraph, type Format, isTable, type KeyPath, lineEnding, removeParagraph, splice } from './format.ts';

/** A table's header or a key with its value, as whole lines. */
interface Statement {
  path: KeyPath;
  isHeader: boolean;
  start: number;
  end: number;
}

export const TOML: Format = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
    }
  },

  set(text, path, value) {
    if (!isTable(value)) return checked(setKey(text, path, value), path, value);
    const withHeader = appendParagraph(text, `[${path.join('.')}]`);
    return Object.entries(value).reduceRight((made, [key, item]) => this.set(made, [...path, key], item), withHeader);
  },

  remove(text, path) {
    const own = statementsOf(text).filter((statement) => startsWith(statement.path, path));
    const cut = (rest: string, { start, end, isHeader }: Statement): string =>
      isHeader ? removeParagraph(rest, start, end) : splice(rest, start, end);
    return checked(own.reduceRight(cut, text), path, undefined);
  },
};

function setKey(text: string, path: KeyPath, value: unknown): string {
  const statements = statementsOf(text);
  const literal = stringify({ value }).trim().replace('value = ', '');
  const existing = statements.find((statement) => isDeepStrictEqual(statement.path, path));
  if (existing) {
    const source = text.slice(existing.start, existing.end);
    const ends = [...source.matchAll(/[ \t]*(#|\r?\n|$)/g)].map(({ index }) => index);
    const end = ends.find((candidate) => attempt(source.slice(0, candidate))) as number;
    return splice(text, existing.start + source.indexOf('=') + 1, existing.start + end, ` ${literal}`);
  }
  const parent = statements.find((one) => isDeepStrictEqual(one.path, path.slice(0, -1)));
  if (parent && !parent.isHeader) return setInline(text, parent, `${path.at(-1)}`, literal);
  // A table that dotted keys made gets one more of them.
  const header = parent ?? statements.find((one) => one.isHeader && isDeepStrictEqual(one.path, path.slice(0, -2)));
  if (!header) return text;
  const at = header.start + text.slice(header.start, header.end).trimEnd().length;
  return splice(text, at, at, `${lineEnding(text)}${path.slice(header.path.length).join('.')} = ${literal}`);
}

/** A string in `table = { key = "…" }`. */
function setInline(text: string, { start, end }: Statement, key: string, literal: string): string {
  const source = text.slice(start, end);
  const present = new RegExp(`(?<=[{,]\\s*["']?${key}["']?\\s*=\\s*)("(\\\\.|[^"\\\\])*"|'[^']*')`);
  const edited = present.test(source)
    ? source.replace(present, () => literal)
    : source.replace(/\{(\s*\})?/, (_, isEmpty) => `{ ${key} = ${literal}${isEmpty ? ' }' : ','}`);
  return splice(text, start, end, edited);
}

/** Lines are gathered until they parse, so the inside of a long string or list is never taken for a header. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: KeyPath = [];
  let [start, end] = [0, 0];
  for (const line of text.split(/(?<=\n)/)) {
    end += line.length;
    const source = text.slice(start, end);
    if (!attempt(source)) continue;
    if (/^\s*\[/.test(source)) {
      table = keysOf(attempt(source));
      statements.push({ path: table, isHeader: true, start, end });
    } else if (/^\s*[^\s#]/.test(source)) {
      const key = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'=])+/.exec(source)?.[0];
      statements.push({ path: [...table, ...keysOf(attempt(`${key} = 0`))], isHeader: false, start, end });
    }
    start = end;
  }
  return statements;
}

function keysOf(nested: unknown): string[] {
  const [entry] = isTable(nested) ? Object.entries(nested) : [];
  return entry ? [entry[0], ...keysOf(entry[1])] : [];
}

function attempt(text: string): unknown {
  try {
    return TOML.parse(text);
  } catch {
    return undefined;
  }
}

function checked(text: string, path: KeyPath, expected: unknown): string {
  const parsed = attempt(text);
  if (parsed && isDeepStrictEqual(valueAt(parsed, ...path), expected)) return text;
  throw new Error(`${path.slice(0, -1).join('.')} is written inline, where it cannot be edited safely`);
}

function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, at) => path[at] === key);
}
