import { type Match, newMatch } from './captures.ts';
import type { Span } from './facts.ts';

// No one grammar reads every dialect, and one clause that it cannot read costs the statements around it.

const NAME = /"[^"\n]+"|`[^`\n]+`|\[[^[\]\n]+\]|[\p{L}\p{N}_#@]+(?:\$\w+)*/u.source;
const TOKEN = new RegExp(
  [
    /(?<skipped>--.*|^#\s.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|stdin;[\s\S]*?(?:^\\\.|(?![\s\S])))/.source,
    /(?<separator>^(?:go|\/)(?=[ \t]*$)|^delimiter\b.*)/.source,
    /(?<=\b(?:as|do)\s{1,80})(?<tag>\$\w*\$)[\s\S]*?(?:\k<tag>|(?![\s\S]))/.source,
    /'[\s\S]*?(?:(?<!\\)'|'(?=[,);\s])|(?![\s\S]))/.source,
    NAME,
    '[(),;]',
  ].join('|'),
  'gimu',
);
const KINDS: Record<string, string> = {
  table: 'struct',
  view: 'struct',
  type: 'type',
  domain: 'type',
  function: 'function',
  aggregate: 'function',
  procedure: 'function',
  proc: 'function',
  trigger: 'function',
  package: 'module',
  index: 'variable',
  sequence: 'variable',
};
const HEAD = new RegExp(
  `create\\s+(?:(?!publication\\s|rule\\s|policy\\s)[^\\s;(]+\\s+){0,9}?(${Object.keys(KINDS).join('|')})\\s+` +
    `(?:(?:body|concurrently|if\\s+not\\s+exists)\\s+)*(?!(?:on|concurrently)\\s)(?:(?:${NAME})\\.)*(${NAME})`,
  'iuy',
);
const NEXT_STATEMENT = /^(create|alter|drop|grant)$/;
const CONSTRAINT = /^(constraint|primary|foreign|unique|check|index|fulltext|spatial|exclude|like)$/;
const INLINE_KEY = /^key\s*(?!(?:n?var)?char)[\w`]*\s*\(\s*\D/i;

interface Token {
  /** In lower case. A batch separator reads as `go`. */
  word: string;
  span: Span;
}

/** What the `CREATE` statements of a file define, and the columns of its tables. */
export function sqlDefinitions(text: string): Match[] {
  const tokens: Token[] = [];
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    const word = groups?.separator ? 'go' : token.slice(0, 12).toLowerCase();
    if (!groups?.skipped) tokens.push({ word, span: [index, index + token.length] });
  }
  const definitions: Match[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const start = tokens[at].span[0];
    HEAD.lastIndex = start;
    const head = /^(grant|revoke|show|,)$/.test(tokens[at - 1]?.word) ? null : HEAD.exec(text);
    if (!head) continue;
    const object = head[1].toLowerCase();
    const name: Span = [HEAD.lastIndex - head[2].length, HEAD.lastIndex];
    while (tokens[at + 1]?.span[0] < name[1]) at++;
    const last = lastToken(text, tokens, at, object);
    const rest = tokens.slice(at + 1, last + 1);
    const end = tokens[last].span[1];
    const hasColumns = object === 'table' && rest[0]?.word === '(';
    const opener = hasColumns ? rest[0] : rest.find(({ word }) => /^(as|is|begin)$/.test(word));
    const body: Span | undefined = opener && KINDS[object] !== 'type' ? [opener.span[0], end] : undefined;
    definitions.push(definition(KINDS[object], [start, end], name, body));
    if (hasColumns) definitions.push(...columns(text, rest));
    at = last;
  }
  return definitions;
}

/** Where the statement ends whose name is the token at `from`. */
function lastToken(text: string, tokens: Token[], from: number, object: string): number {
  const isPackage = object === 'package';
  const hasCode = KINDS[object] === 'function';
  const blocks: string[] = [];
  // Between `AS` and `BEGIN`, a semicolon ends only a declaration.
  let isDeclaring = isPackage;
  for (let at = from + 1; at < tokens.length; at++) {
    const { word, span } = tokens[at];
    const next = tokens[at + 1]?.word ?? '';
    const startsNext = blocks.length === 0 && text[span[0] - 1] === '\n' && NEXT_STATEMENT.test(word);
    if (word === 'go' || startsNext || (word === ';' && blocks.length === 0 && !isDeclaring)) return at - 1;
    if (!hasCode) continue;
    if (/^(as|is|declare)$/.test(word)) isDeclaring ||= /^(?!select|return|with|not|null|distinct)[a-z_@]/.test(next);
    else if (word === 'begin' && !next.startsWith('tran')) blocks.push(word);
    else if (word === 'case' && tokens[at - 1].word !== 'end') blocks.push(word);
    else if (word === 'end' && !/^(if|loop|while|repeat)$/.test(next)) {
      if (blocks.pop() === 'begin' && blocks.length === 0 && !/^(else|try|catch)$/.test(next)) return at;
    }
  }
  return tokens.length - 1;
}

/** `tokens` starts with the bracket that opens the list. */
function columns(text: string, tokens: Token[]): Match[] {
  const found: Match[] = [];
  let [depth, first] = [0, 1];
  for (const [at, { word }] of tokens.entries()) {
    depth += +(word === '(') - +(word === ')');
    if (depth > 1 || (depth === 1 && word !== ',')) continue;
    if (first < at) {
      const { word: lead, span: name } = tokens[first];
      const span: Span = [name[0], tokens[at - 1].span[1]];
      if (!CONSTRAINT.test(lead) && !INLINE_KEY.test(text.slice(...span))) found.push(definition('field', span, name));
    }
    if (depth === 0) break;
    first = at + 1;
  }
  return found;
}

function definition(kind: string, span: Span, name: Span, body?: Span): Match {
  const match = newMatch('definition', kind, span);
  Object.assign(match.parts, { name, body });
  return match;
}
