import { type Language as Grammar, type Node, Query } from 'web-tree-sitter';
import { type Match, newMatch, type Part } from './captures.ts';
import { type Span, textAt } from './facts.ts';

/** What is used here of the Emscripten module under web-tree-sitter. */
export interface Runtime {
  /** Replaced when the memory grows. */
  HEAP32: Int32Array;
  _ts_init(): number;
  _ts_query_matches_wasm(query: number, tree: number, ...rangesAndLimits: number[]): void;
  _ts_node_end_index_wasm(tree: number): number;
  _free(address: number): void;
}

/** web-tree-sitter keeps the address of each C object in this property. */
type Handle = { 0: number };
type Predicate = (captures: { name: string; node: { text: string } }[]) => boolean;

// The words of a node are its id, start, row, column and alias. A capture is its number, then its node.
const NODE_WORDS = 5;
const CAPTURE_WORDS = 1 + NODE_WORDS;
const WHOLE_TREE: number[] = [...Array(12).fill(0), 0xffffffff, 0xffffffff];

/**
 * Runs a query and reads the result straight from the runtime's memory. `Query.matches` makes four objects and a dozen
 * calls for each capture, which costs half as much again as the query.
 */
export class Matcher {
  private readonly query: Query;
  private readonly predicates: Predicate[][];
  /** By capture number. Captures that only feed a predicate start with an underscore. */
  private readonly captures: { name: string; role: string; variant: string; isKept: boolean }[];
  /** The word at which the runtime takes its arguments and leaves its results. */
  private readonly transfer: number;
  private readonly endOf: Runtime['_ts_node_end_index_wasm'];

  constructor(
    private readonly runtime: Runtime,
    grammar: Grammar,
    source: string,
  ) {
    this.query = new Query(grammar, source);
    this.predicates = (this.query as unknown as { textPredicates: Predicate[][] }).textPredicates;
    this.captures = this.query.captureNames.map((name) => {
      const [role, variant = ''] = name.split('.');
      return { name, role, variant, isKept: name[0] !== '_' };
    });
    this.transfer = runtime._ts_init() >>> 2;
    this.endOf = runtime._ts_node_end_index_wasm;
  }

  matchesIn(root: Node, text: string): Match[] {
    const { runtime, transfer } = this;
    const tree = (root.tree as unknown as Handle)[0];
    const { row, column } = root.startPosition;
    runtime.HEAP32.set([root.id, root.startIndex, row, column, (root as unknown as Handle)[0]], transfer);
    runtime._ts_query_matches_wasm((this.query as unknown as Handle)[0], tree, ...WHOLE_TREE);
    const count = runtime.HEAP32[transfer];
    const address = runtime.HEAP32[transfer + 1];
    const matches = this.read(runtime.HEAP32, address >>> 2, count, tree, text);
    runtime._free(address);
    return matches;
  }

  /** A match is its pattern, its number of captures, and the captures. */
  private read(heap: Int32Array, first: number, count: number, tree: number, text: string): Match[] {
    const matches: Match[] = [];
    for (let left = count, end = first; left > 0; left--) {
      const pattern = heap[end];
      const start = end + 2;
      end = start + heap[end + 1] * CAPTURE_WORDS;
      if (this.predicates[pattern].length > 0 && !this.passes(heap, pattern, start, end, tree, text)) continue;
      let match: Match | undefined;
      for (let at = start; at < end; at += CAPTURE_WORDS) {
        const { name, role, variant, isKept } = this.captures[heap[at]];
        if (!isKept) continue;
        const span = this.spanAt(heap, at + 1, tree);
        if (match) match.parts[name as Part] = span;
        else match = newMatch(role, variant, span, pattern);
      }
      if (match) matches.push(match);
    }
    return matches;
  }

  private passes(heap: Int32Array, pattern: number, start: number, end: number, tree: number, text: string): boolean {
    const captures: Parameters<Predicate>[0] = [];
    for (let at = start; at < end; at += CAPTURE_WORDS) {
      const span = this.spanAt(heap, at + 1, tree);
      captures.push({ name: this.captures[heap[at]].name, node: { text: textAt(text, span) } });
    }
    return this.predicates[pattern].every((predicate) => predicate(captures));
  }

  private spanAt(heap: Int32Array, node: number, tree: number): Span {
    for (let word = 0; word < NODE_WORDS; word++) heap[this.transfer + word] = heap[node + word];
    return [heap[node + 1], this.endOf(tree)];
  }
}
