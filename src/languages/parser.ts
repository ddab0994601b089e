import { readFileSync } from 'node:fs';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { builtFile } from '../support/package.ts';
import type { Match } from './captures.ts';
import type { Language } from './language.ts';
import { Matcher, type Runtime } from './matcher.ts';
import { grammarFile } from './table.ts';
import { compileGrammar } from './wasm.ts';

/** The file is left out of the index, for the reason in the message. */
export class Unparsable extends Error {}

export interface Parsed {
  matches: Match[];
  hasSyntaxErrors: boolean;
}

// A query's cost grows with the square of the depth. Written code stays far below this.
const MAX_DEPTH = 2500;
// The parser reports progress every 100 steps; real files take well under one step a character.
const MAX_STEPS_PER_CHARACTER = 20;
// It asks for about 5,000 characters at a time, and again after each look far ahead, as for the end of a comment.
const MAX_READS = 60_000;

let runtime: Promise<Runtime> | undefined;
let loadedBytes = 0;
const loaded = new Map<string, Promise<LanguageParser>>();

export function loadedGrammarBytes(): number {
  return loadedBytes;
}

export function parserFor(language: Language): Promise<LanguageParser> {
  const key = `${language.grammar} ${language.queries}`;
  const parser = loaded.get(key) ?? load(language);
  loaded.set(key, parser);
  return parser;
}

async function startRuntime(): Promise<Runtime> {
  // Emscripten turns the object that holds its options into the module.
  const module = { wasmBinary: readFileSync(builtFile('grammars', 'runtime.wasm')) };
  await Parser.init(module);
  return module as unknown as Runtime;
}

async function load(language: Language): Promise<LanguageParser> {
  runtime ??= startRuntime();
  const module = await runtime;
  const bytes = readFileSync(builtFile('grammars', grammarFile(language)));
  loadedBytes += bytes.length;
  const grammar = Grammar.loadSync(compileGrammar(bytes));
  const source = language.queries.map((name) => readFileSync(builtFile('queries', `${name}.scm`), 'utf8')).join('\n');
  return new LanguageParser(new Parser().setLanguage(grammar), new Matcher(module, grammar, source));
}

export class LanguageParser {
  constructor(
    private readonly parser: Parser,
    private readonly matcher: Matcher,
  ) {}

  parse(text: string): Parsed {
    let reportsLeft = 1000 + (text.length * MAX_STEPS_PER_CHARACTER) / 100;
    let readsLeft = MAX_READS;
    const read = (index: number): string => {
      readsLeft--;
      return text.slice(index);
    };
    const tree = this.parser.parse(read, null, { progressCallback: () => --reportsLeft < 0 || readsLeft < 0 });
    if (!tree) {
      this.parser.reset();
      throw new Unparsable('too costly to parse');
    }
    try {
      const root = tree.rootNode;
      if (isTooDeep(root)) throw new Unparsable('nested too deeply');
      return { matches: this.matcher.matchesIn(root, text), hasSyntaxErrors: root.hasError };
    } finally {
      tree.delete();
    }
  }
}

/** Enters only subtrees with enough nodes to reach the limit, so most files cost one look. */
function isTooDeep(root: Node): boolean {
  const pending = [{ node: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    if (depth > MAX_DEPTH) return true;
    if (depth + node.descendantCount <= MAX_DEPTH) continue;
    // Brackets that never close lie side by side, and cost a query as much as nested ones.
    if (node.isError && node.childCount > MAX_DEPTH * (node.namedChildCount + 1)) return true;
    for (const child of node.namedChildren) pending.push({ node: child, depth: depth + 1 });
  }
  return false;
}
