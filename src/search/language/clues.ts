/** A name that the query spells as code. */
export interface Mention {
  name: string;
  /** What stood before it, as in `Lexer.next` or `fmt::format`. */
  qualifier?: string;
  /** How surely it is meant as a name, from 0 to 1. */
  strength: number;
}

/** A file that the query points at: by path, by module name or in a stack frame. */
export interface FileClue {
  /** Without its extension, with `/`. It may have folders before or lack some. */
  path: string;
  function?: string;
  /** For a stack frame: how many frames lie between it and the failure. */
  depth?: number;
}

const MAX_CLUES = 200;
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]{0,80}`;
const DOTTED_NAME = new RegExp(String.raw`(?<![\p{L}\p{N}_$])${NAME}(?:(?:\.|::|#|->)${NAME}){0,8}`, 'gu');
const FILE_PATH = /(?<![\w./\\@+-])[\w./\\@+-]{1,300}\.[a-z]{1,5}\b/g;

/** Each gives `path` and `name`. Python prints the failing frame last; the rest print it first. */
const FRAMES = [
  { innermostLast: true, pattern: /File "(?<path>[^"\n]{1,300})", line \d+, in (?<name>\w+)/g },
  { innermostLast: true, pattern: /^\s{0,8}(?:File )?(?<path>\S{1,300}\.py)(?::\d+:?)? in (?:\w+\.)*(?<name>\w+)/gm },
  {
    innermostLast: false,
    pattern: /\bat (?:async |new )?[\w$./<>]{0,200}?(?<name>[\w$]{1,80}) ?\((?<path>[^()\s]{1,300}\.\w+):\d+/g,
  },
  {
    innermostLast: false,
    pattern: /\bat [\w.`<>]{0,200}?(?<name>\w{1,80})\([^)\n]{0,300}\) in (?<path>[^\n]{1,300}\.cs):/g,
  },
  {
    innermostLast: false,
    pattern: /[.:](?<name>\w{1,80})(?:\([^\n]{0,200}\))?\r?\n\s{1,20}(?:at )?(?<path>\S{1,300}\.(?:go|rs)):\d+/g,
  },
  {
    innermostLast: false,
    pattern: /^\s{0,20}(?:from )?(?<path>\S{1,300}\.rb):\d+:in [`'](?:\S+[#.]|[\w ]+ in )?(?<name>\w+)/gm,
  },
];

export function mentionsIn(text: string, isCode: (offset: number) => boolean): Mention[] {
  const mentions = new Map<string, Mention>();
  for (const { 0: written, index } of text.matchAll(DOTTED_NAME)) {
    const parts = written.split(/\.|::|#|->/);
    const isQuoted = text[index - 1] === '`';
    const isCalled = text[index + written.length] === '(';
    parts.forEach((name, position) => {
      const isCompound = /[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}|_/u.test(name);
      const isCapitalised = /^\p{Lu}\p{Ll}/u.test(name);
      const isMarked = isCompound || isQuoted || isCalled || parts.length > 1;
      const strength = isMarked ? (isCode(index) ? 0.6 : 1) : isCapitalised ? 0.6 : 0;
      if (!strength || (name.length < 2 && !isQuoted) || mentions.size >= MAX_CLUES) return;
      const key = `${parts[position - 1]} ${name}`;
      const known = mentions.get(key);
      if (known) known.strength = Math.max(known.strength, strength);
      else mentions.set(key, { name, qualifier: parts[position - 1], strength });
    });
  }
  return [...mentions.values()];
}

export function fileCluesIn(text: string): FileClue[] {
  const clues: FileClue[] = [];
  const framed = new Set<string>();
  for (const { pattern, innermostLast } of FRAMES) {
    const frames = [...text.matchAll(pattern)].map(({ groups }) => groups as { path: string; name: string });
    for (const [depth, { path, name }] of (innermostLast ? frames.reverse() : frames).slice(0, MAX_CLUES).entries()) {
      clues.push({ path: withoutExtension(path), function: name, depth });
      framed.add(withoutExtension(path));
    }
  }
  const paths = new Set(text.match(FILE_PATH)?.map(withoutExtension));
  for (const written of text.match(DOTTED_NAME) ?? []) {
    // `a.b.c.Name` may be the module `a/b/c`.
    const parts = written.split(/\.|::/);
    for (let length = 2; length <= parts.length; length++) paths.add(parts.slice(0, length).join('/'));
  }
  return [
    ...clues,
    ...[...paths]
      .filter((path) => !framed.has(path))
      .slice(0, MAX_CLUES)
      .map((path) => ({ path })),
  ];
}

export function withoutExtension(path: string): string {
  return path.replaceAll('\\', '/').replace(/\.(?<=[^/]\.)\w+$/, '');
}
