import { listAt, valueAt } from '../support/json.ts';
import type { Edit } from './edits.ts';
import type { KeyPath, Table } from './formats/format.ts';
import { JSONC } from './formats/json.ts';
import { wordsOf } from './launch.ts';

export interface HookSettings {
  /** Each event, with the tools that it is wanted for. */
  events: Record<string, string | undefined>;
  /** Cursor lists commands directly, in a file with a version. The others group them under matchers. */
  isFlat?: boolean;
}

const OWN_HOOK = /pith\.js'? hook [a-z-]+( --home .+)?$/;
/** Also as a user may write it. Such a hook is theirs: it is not doubled, changed or taken out. */
const ANY_HOOK = /(^|[\s"'\\/])pith(\.js|\.cmd|-context\S*)?["']? +hook +[a-z-]+/;

/** Without `mayAdd`, hooks that are there get the current command, and deleted ones stay deleted. */
export function hooksEdit(file: string, command: string, { events, isFlat }: HookSettings, mayAdd: boolean): Edit {
  const isAlone = (text: string, own: KeyPath): boolean =>
    !isFlat && listAt(JSONC.parse(text), ...own.slice(0, -1)).length === 1;
  const add = (before: string, [event, matcher]: [string, string | undefined]): string => {
    const owns = ownHooks(before, event);
    const text = owns.reduce((made, own) => JSONC.set(made, [...own, 'command'], command), before);
    const missed = missedTools(text, event, matcher);
    if (!mayAdd || isCovered(text, event, matcher)) return text;
    // A matcher that also serves one of the user's hooks stays as it is.
    const group = owns.find((own) => isAlone(text, own))?.slice(0, -2);
    if (group) return JSONC.set(text, [...group, 'matcher'], [matcherOf(text, group), ...missed].join('|'));
    const hook = isFlat ? { command } : { matcher: matcher && missed.join('|'), hooks: [{ type: 'command', command }] };
    const needsVersion = isFlat && valueAt(JSONC.parse(text), 'version') === undefined;
    return JSONC.set(needsVersion ? JSONC.set(text, ['version'], 1) : text, ['hooks', event, Infinity], hook);
  };
  const removeAll = (text: string): string => {
    const [own] = Object.keys(events).flatMap((event) => ownHooks(text, event));
    if (!own) return text;
    const rest = JSONC.remove(text, isAlone(text, own) ? own.slice(0, -2) : own);
    const isHusk = isFlat && Object.keys(JSONC.parse(rest) as Table).join() === 'version';
    return isHusk ? JSONC.remove(rest, ['version']) : removeAll(rest);
  };
  const hasOwn = (text: string): boolean => text.includes('pith.js');
  return {
    file,
    purpose: 'hooks',
    apply: (text) => (mayAdd || hasOwn(text) ? Object.entries(events).reduce(add, text) : text),
    revert: (text) => (hasOwn(text) ? removeAll(text) : text),
    launchWords: (text) =>
      (hasOwn(text) ? Object.keys(events) : [])
        .flatMap((event) => ownHooks(text, event))
        .flatMap((own) => wordsOf(`${valueAt(JSONC.parse(text), ...own, 'command')}`).slice(0, 2)),
    missedEvents(text) {
      const names = hasOwn(text) ? Object.keys(events) : [];
      if (!names.some((event) => ownHooks(text, event).length > 0)) return [];
      return names.filter((event) => !isCovered(text, event, events[event]));
    },
  };
}

function isCovered(text: string, event: string, wanted: string | undefined): boolean {
  return hooksRunning(ANY_HOOK, text, event).length > 0 && missedTools(text, event, wanted).length === 0;
}

/** The tools of `wanted` that run none of Pith's hooks at this event. */
function missedTools(text: string, event: string, wanted: string | undefined): string[] {
  const matchers = hooksRunning(ANY_HOOK, text, event).map((own) => matcherOf(text, own.slice(0, -2)));
  const isMatched = (tool: string): boolean =>
    matchers.some((matcher) => matcher === '' || matcher === '*' || new RegExp(`^(?:${matcher})$`).test(tool));
  return wanted?.split('|').filter((tool) => !isMatched(tool)) ?? [];
}

function matcherOf(text: string, group: KeyPath): string {
  return `${valueAt(JSONC.parse(text), ...group, 'matcher') ?? ''}`;
}

function ownHooks(text: string, event: string): KeyPath[] {
  return hooksRunning(OWN_HOOK, text, event);
}

function hooksRunning(command: RegExp, text: string, event: string): KeyPath[] {
  const settings = JSONC.parse(text);
  const within = (list: KeyPath): KeyPath[] =>
    listAt(settings, ...list).flatMap((item, at) =>
      command.test(`${valueAt(item, 'command')}`) ? [[...list, at]] : within([...list, at, 'hooks']),
    );
  return within(['hooks', event]);
}
