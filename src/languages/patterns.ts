import type { SourceText } from '../workspace/source-text.ts';
import { type SymbolFact, type SymbolKind, TYPE_KINDS } from './facts.ts';

const MODIFIERS =
  '(?:(?:pub|public|private|protected|internal|static|export|final|abstract|async|local|inline|override|shared|friend|pure|recursive|elemental|partial) )*';
const NAME = String.raw`(?<name>[\p{L}_](?:[\p{L}\p{N}_!?-]|::?(?=\w)|\.(?=\w))*)`;

function keywords(words: string): RegExp {
  return new RegExp(
    String.raw`^\s*[(@]?${MODIFIERS}(?:${words})\s+${NAME}(?![\p{L}\p{N}_])(?!\s+(?!is|as|extends|implements|where|do)\w+ \w+ \w+ \w)`,
    'iu',
  );
}

const PATTERNS: [SymbolKind, RegExp][] = [
  [
    'function',
    keywords(
      'def|defn-?|defun|defmacro|defmethod|fn|fun|func|function!?|sub|subroutine|proc|procedure|method|macro|rpc',
    ),
  ],
  ['class', keywords('class|object|implementation|service')],
  ['interface', keywords('interface|trait|protocol|defprotocol')],
  ['struct', keywords('struct|record|message|union|defrecord|defstruct|model')],
  ['enum', keywords('enum')],
  ['type', keywords('type alias|type|deftype')],
  ['module', keywords('module|package|namespace|program')],
  // (define (name …), function(name …)
  ['function', new RegExp(String.raw`^\s*(?:\(define \(|(?:function|macro)\()${NAME}`, 'u')],
  // name <- function(…), name = function(…), name = (…) ->
  ['function', new RegExp(String.raw`^\s*${NAME}\s*(?:<-|=|:)\s*(?:function\s*\(|\([^()]*\)\s*[-=]>)`, 'u')],
  // name(…) ->
  ['function', new RegExp(String.raw`^${NAME}\(.*\)(?: when .*)? ->`, 'u')],
  // - (void)name:(id)sender {
  ['method', /^[-+] ?\([^()]+\)\s*(?<name>\w+)/u],
  // resource "kind" "name" {
  ['struct', /^\w+ (?:"[\w-]+" )?"(?<name>[\w-]+)" \{/],
  // int name(…) {
  [
    'function',
    /^\s*(?!(?:else|return|new|throw)\b)(?:[\w<>[\],*]+ +)+\**(?!(?:if|for|foreach|while|switch|catch)\b)(?<name>\w+)\([^;]*\)\s*\{\s*$/,
  ],
];
const CLOSER = /^\s*(?:[)\]}]|@?end)/i;
const MAX_LINE_LENGTH = 300;

/** A rough outline for a language with no grammar: definitions by their keywords, and their ends by indentation. */
export function guessSymbols(source: SourceText): SymbolFact[] {
  const symbols: SymbolFact[] = [];
  const open: { indent: number; index: number }[] = [];
  for (let line = 1; line <= source.lineCount; line++) {
    const text = source.line(line);
    const indent = text.search(/\S/);
    if (indent < 0) continue;
    const start = source.offsetOf(line);
    const isBracket = CLOSER.test(text) || text[indent] === '{';
    open.length = open.findLastIndex((outer) => outer.indent < indent + +isBracket) + 1;
    for (const { index } of open) {
      const outer = symbols[index];
      outer.bodyStart ??= start + indent;
      outer.span[1] = start + text.length;
      outer.endLine = line;
    }
    const guess = text.length > MAX_LINE_LENGTH ? undefined : guessAt(text);
    if (!guess) continue;
    const parent = open.at(-1)?.index ?? -1;
    const isMember = TYPE_KINDS.has(symbols[parent]?.kind);
    open.push({ indent, index: symbols.length });
    symbols.push({
      name: guess.name,
      qualifiedName: isMember ? `${symbols[parent].name}.${guess.name}` : guess.name,
      kind: isMember && guess.kind === 'function' ? 'method' : guess.kind,
      parent,
      line,
      endLine: line,
      span: [start + indent, start + text.length],
      signature: text.replace(/[{:;]\s*$/, '').trim(),
      isGuessed: true,
    });
  }
  return symbols;
}

function guessAt(text: string): { kind: SymbolKind; name: string } | undefined {
  for (const [kind, pattern] of PATTERNS) {
    const name = pattern.exec(text)?.groups?.name;
    if (name) return { kind, name };
  }
  return undefined;
}
