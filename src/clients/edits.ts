import { isDeepStrictEqual } from 'node:util';
import {
  appendParagraph,
  type Format,
  isTable,
  type KeyPath,
  lineEnding,
  removeParagraph,
  splice,
  type Table,
  valueAt,
} from './formats/format.ts';
import { JSONC } from './formats/json.ts';

/** Pith's part of one file. Both directions are idempotent, and throw rather than harm what is not Pith's. */
export interface Edit {
  file: string;
  purpose: 'server' | 'instructions' | 'hooks' | 'shell';
  apply(text: string): string;
  revert(text: string): string;
}

export interface ServerEntry extends Table {
  command: string;
  args: string[];
}

/** An entry that is there already keeps the user's own keys and `serve` flags. */
export function serverEdit(file: string, format: Format, key: string, entry: ServerEntry): Edit {
  const path = [key, 'pith'];
  const merge = (text: string, at: KeyPath, value: unknown): string => {
    const present = valueAt(format.parse(text), at);
    if (!isTable(value) || !isTable(present))
      return isDeepStrictEqual(present, value) ? text : format.set(text, at, value);
    return Object.entries(value).reduce((made, [name, item]) => merge(made, [...at, name], item), text);
  };
  return {
    file,
    purpose: 'server',
    apply(text) {
      const present = valueAt(format.parse(text), path);
      if (present === undefined) return format.set(text, path, entry);
      if (!startsPith(present)) throw new Error(`${path.join('.')} is there already and does not run "pith serve"`);
      const { command, args, env, ...defaults } = entry;
      const missing = Object.entries(defaults).filter(([name]) => !(name in present));
      const flags = present.args.slice(present.args.indexOf('serve'));
      const renewed = { ...Object.fromEntries(missing), command, args: [args[0], ...flags], ...(!!env && { env }) };
      return merge(text, path, renewed);
    },
    revert: (text) => (startsPith(valueAt(format.parse(text), path)) ? format.remove(text, path) : text),
  };
}

/** Not one that reaches Pith through `ssh`, `wsl` or a container: the user wrote that, for another machine. */
function startsPith(entry: unknown): entry is ServerEntry {
  if (!isTable(entry) || !Array.isArray(entry.args) || !entry.args.includes('serve')) return false;
  const launcher = [entry.command, ...entry.args.slice(0, entry.args.indexOf('serve'))].join(' ');
  return (
    /^(npx (-y )?)?pith(-context\S*)?$|[\\/]pith\.js$/.test(launcher) &&
    /^(npx|pith)$|node[^\\/]*$/.test(`${entry.command}`)
  );
}

export interface HookSettings {
  /** Each event, with the tools that it is wanted for. */
  events: Record<string, string | undefined>;
  /** Cursor lists commands directly, in a file with a version. The others group them under matchers. */
  isFlat?: boolean;
}

const OWN_HOOK = /pith\.js'? hook [a-z-]+( --home .+)?$/;

/** Without `mayAdd`, hooks that are there get the current command, and deleted ones stay deleted. */
export function hooksEdit(file: string, command: string, { events, isFlat }: HookSettings, mayAdd: boolean): Edit {
  const add = (text: string, [event, matcher]: [string, string | undefined]): string => {
    const [own] = ownHooks(text, event);
    if (own) return JSONC.set(text, [...own, 'command'], command);
    if (!mayAdd) return text;
    const hook = isFlat ? { command } : { matcher, hooks: [{ type: 'command', command }] };
    const needsVersion = isFlat && valueAt(JSONC.parse(text), ['version']) === undefined;
    return JSONC.set(needsVersion ? JSONC.set(text, ['version'], 1) : text, ['hooks', event, Infinity], hook);
  };
  const removeAll = (text: string): string => {
    const [own] = Object.keys(events).flatMap((event) => ownHooks(text, event));
    if (!own) return text;
    const isAlone = !isFlat && listAt(JSONC.parse(text), own.slice(0, -1)).length === 1;
    const rest = JSONC.remove(text, isAlone ? own.slice(0, -2) : own);
    const isHusk = isFlat && Object.keys(JSONC.parse(rest) as Table).join() === 'version';
    return isHusk ? JSONC.remove(rest, ['version']) : removeAll(rest);
  };
  const hasOwn = (text: string): boolean => text.includes('pith.js');
  return {
    file,
    purpose: 'hooks',
    apply: (text) => (mayAdd || hasOwn(text) ? Object.entries(events).reduce(add, text) : text),
    revert: (text) => (hasOwn(text) ? removeAll(text) : text),
  };
}

function ownHooks(text: string, event: string): KeyPath[] {
  const settings = JSONC.parse(text);
  const within = (list: KeyPath): KeyPath[] =>
    listAt(settings, list).flatMap((item, at) =>
      OWN_HOOK.test(`${valueAt(item, ['command'])}`) ? [[...list, at]] : within([...list, at, 'hooks']),
    );
  return within(['hooks', event]);
}

function listAt(root: unknown, path: KeyPath): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export interface Block {
  /** Makes a comment in the file's language. */
  comment(words: string): string;
  lines: string[];
  /** Tells a line that any release wrote from one that someone else has put between the markers. */
  isOwnLine(line: string): boolean;
  /** What a new file starts with. */
  preamble?: string;
}

export function blockEdit(file: string, purpose: Edit['purpose'], block: Block): Edit {
  const { comment, lines, isOwnLine, preamble = '' } = block;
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
      return rest === preamble ? '' : rest;
    },
  };
}
