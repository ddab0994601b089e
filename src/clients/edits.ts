import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../support/json.ts';
import {
  appendParagraph,
  type Format,
  isTable,
  type KeyPath,
  lineEnding,
  removeParagraph,
  splice,
  type Table,
} from './formats/format.ts';
import { wordsOf } from './launch.ts';

/** Pith's part of one file. Both directions are idempotent, and throw rather than harm what is not Pith's. */
export interface Edit {
  file: string;
  purpose: 'server' | 'instructions' | 'hooks' | 'shell';
  apply(text: string): string;
  revert(text: string): string;
  /** The words that the file now starts Pith with. */
  launchWords(text: string): string[];
  /** Where the file has some of Pith's hooks, the events that they miss in whole or in part. */
  missedEvents?(text: string): string[];
}

export interface ServerEntry extends Table {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface ServerOptions {
  /** A team may share the file, so an entry that holds no machine's paths is theirs. */
  isShared?: boolean;
  /** Copilot CLI also reads servers at a file's top level, but only while the file lacks the usual key. */
  bareServers?: 'join' | 'refuse';
  /** Variables that give way to those of an entry that is there. */
  defaultEnv?: Record<string, string>;
}

/** An entry that is there already keeps the user's own keys and flags. */
export function serverEdit(
  file: string,
  format: Format,
  key: string,
  entry: ServerEntry,
  { isShared, bareServers, defaultEnv }: ServerOptions = {},
): Edit {
  const merge = (text: string, at: KeyPath, value: unknown): string => {
    const present = valueAt(format.parse(text), ...at);
    if (!isTable(value) || !isTable(present))
      return isDeepStrictEqual(present, value) ? text : format.set(text, at, value);
    return Object.entries(value).reduce((made, [name, item]) => merge(made, [...at, name], item), text);
  };
  const locate = (text: string): { path: KeyPath; present: unknown; isBare: boolean } => {
    const root = format.parse(text);
    const isBare = !!bareServers && isTable(root) && !(key in root) && Object.values(root).some(isServer);
    const path = isBare ? ['pith'] : [key, 'pith'];
    return { path, present: valueAt(root, ...path), isBare };
  };
  const isTeams = ({ command }: ServerEntry): boolean => !!isShared && /^(pith|npx)$/.test(command);
  const { command, args, env: wantedEnv, ...defaults } = entry;
  const envBeside = (present: unknown): { env?: Table } => {
    const absent = Object.entries(defaultEnv ?? {}).filter(([name]) => !valueAt(present, 'env', name));
    const env = { ...wantedEnv, ...Object.fromEntries(absent) };
    return Object.keys(env).length > 0 ? { env } : {};
  };
  return {
    file,
    purpose: 'server',
    apply(text) {
      const { path, present, isBare } = locate(text);
      if (isBare && bareServers === 'refuse') throw new Error(`its servers must first be put under "${key}"`);
      if (present === undefined) return format.set(text, path, { ...entry, ...envBeside(present) });
      if (!startsPith(present)) throw new Error(`${path.join('.')} is there already and does not run "pith serve"`);
      if (isTeams(present)) return text;
      const missing = Object.entries(defaults).filter(([name]) => !(name in present));
      const serve = present.args.indexOf('serve');
      const nodeFlags = NODE.test(present.command) ? present.args.slice(0, serve - 1) : [];
      const renewed = { command, args: [...nodeFlags, args[0], ...present.args.slice(serve)], ...envBeside(present) };
      return merge(text, path, { ...Object.fromEntries(missing), ...renewed });
    },
    revert(text) {
      const { path, present } = locate(text);
      return startsPith(present) && !isTeams(present) ? format.remove(text, path) : text;
    },
    launchWords(text) {
      const { present } = locate(text);
      return startsPith(present) ? [present.command, ...present.args.slice(0, present.args.indexOf('serve'))] : [];
    },
  };
}

function isServer(value: unknown): boolean {
  return isTable(value) && ('command' in value || 'url' in value);
}

const NODE = /(^|[\\/])node[^\\/]*$/;
const PITH = /(^|[\\/])pith(\.js|\.cmd)?$/;

/** Not one that reaches Pith through `ssh`, `wsl` or a container: the user wrote that, for another machine. */
function startsPith(entry: unknown): entry is ServerEntry {
  if (!isTable(entry) || !Array.isArray(entry.args) || !entry.args.includes('serve')) return false;
  const [command, before] = [`${entry.command}`, entry.args.slice(0, entry.args.indexOf('serve'))];
  if (NODE.test(command)) return PITH.test(`${before.at(-1)}`);
  if (/(^|[\\/])npx(\.cmd)?$/.test(command)) return /^((-y|--yes) )?pith(-context\S*)?$/.test(before.join(' '));
  return PITH.test(command) && before.length === 0;
}

export interface Block {
  /** Makes a comment in the file's language. */
  comment(words: string): string;
  lines: string[];
  /** Tells a line that any release wrote from one that someone else has put between the markers. */
  isOwnLine(line: string): boolean;
  /** Its first group is where a line names Node and Pith. */
  launch: RegExp;
  /** What a new file starts with. */
  preamble?: string;
}

export function blockEdit(file: string, purpose: Edit['purpose'], block: Block): Edit {
  const { comment, lines, isOwnLine, launch, preamble = '' } = block;
  const [begin, finish] = [comment('pith:begin'), comment('pith:end')];
  const find = (text: string): { start: number; end: number; foreign: string } | undefined => {
    const all = text.split(/(?<=\n)/);
    const [first, last] = [begin, finish].map((marker) => all.findIndex((line) => line.trim() === marker));
    if (first < 0 && last < 0) return undefined;
    if (first < 0 || last < first) throw new Error(`its "${begin}" and "${finish}" lines do not pair up`);
    const foreign = all.slice(first + 1, last).filter((line) => !isOwnLine(line.trimEnd()));
    const offset = (line: number): number => all.slice(0, line).join('').length;
    return { start: offset(first), end: offset(last + 1), foreign: foreign.join('') };
  };
  return {
    file,
    purpose,
    apply(text) {
      const found = find(text);
      if (!found) return appendParagraph(text || preamble, [begin, ...lines, finish].join('\n'));
      const join = (some: string[]): string => some.map((line) => line + lineEnding(text)).join('');
      return splice(text, found.start, found.end, join([begin, ...lines]) + found.foreign + join([finish]));
    },
    revert(text) {
      const found = find(text);
      if (!found) return text;
      const { start, end, foreign } = found;
      const rest = foreign.trim() ? splice(text, start, end, foreign) : removeParagraph(text, start, end);
      return rest.replaceAll('\r\n', '\n') === preamble ? '' : rest;
    },
    launchWords: (text) => wordsOf(launch.exec(text)?.[1] ?? ''),
  };
}
