import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from '../languages/facts.ts';
import { callKey, useKey } from '../languages/references.ts';
import { folderOf } from './languages/paths.ts';

/** A top-level symbol, with all that it holds. */
export interface MapNode {
  unit: number;
  symbol: SymbolFact;
  file: IndexedFile;
  uses: Set<MapNode>;
  usingFiles: Set<IndexedFile>;
  /** Whether another symbol of its own file uses it. */
  isUsedAtHome: boolean;
  wires: Set<MapNode>;
  bases: Set<MapNode>;
  derived: number;
  /** With the methods that are declared away from it. */
  lines: number;
  /** The units inside it, and those declared away from it. */
  members: number[];
  /** The names of the methods declared away from it. */
  methods: string[];
  isEntry: boolean;
}

export const MIN_WIRED = 5;
export const DECLARATION_FILE = /\.(d\.[cm]?ts|pyi)$/;
const MAX_SIBLINGS = 3;
const MAX_NAMESAKES = 2;
const MAX_PER_FILE = 5;
// A repository of few files may show this many symbols between them.
const ROOM = 60;
const SMALL_LINES = 60;
const MINOR_NAME = /^__\w+__$|(Error|Exception|Warning|Benchmark)$/;

/** Of some symbols, the best first, those that say something of the architecture which no better one has said. */
export function withoutTrivia(snapshot: Snapshot, nodes: MapNode[]): Set<MapNode> {
  const perFile = Math.max(MAX_PER_FILE, ROOM / new Set(nodes.map(({ file }) => file)).size);
  const counts = new Map<string, number>();
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) as number;
  const isNews = (node: MapNode): boolean => {
    const [folder, { name, signature }] = [folderOf(node.file.path), node.symbol];
    if (count(`in ${folder}/${signature}`) > 1 || count(`in ${node.file.path}:${name}`) > 1) return false;
    if (count(`named ${name}`) > MAX_NAMESAKES) return false;
    const family = familyOf(node);
    if (family && count(`of ${folder}/${family}`) > MAX_SIBLINGS) return false;
    return count(`from ${node.file.path}`) <= perFile;
  };
  return new Set(nodes.filter((node) => !isDetail(snapshot, node) && isNews(node)));
}

/** What a leaf type shares with its siblings: a base, or where none is declared, its first method. */
function familyOf({ bases, derived, methods, lines }: MapNode): string {
  if (derived) return '';
  const [base] = bases;
  if (base) return String(base.unit);
  return lines < SMALL_LINES ? (methods[0] ?? '') : '';
}

function isDetail(snapshot: Snapshot, node: MapNode): boolean {
  const { symbol, file, usingFiles, lines } = node;
  if (DECLARATION_FILE.test(file.path)) return true;
  if (MINOR_NAME.test(symbol.name)) return node.derived < MIN_WIRED;
  if (node.isEntry || node.wires.size >= MIN_WIRED) return false;
  if (!TYPE_KINDS.has(symbol.kind) && !CALLABLE_KINDS.has(symbol.kind)) return true;
  if (symbol.kind === 'type') return node.methods.length === 0 || !!symbol.isPrivate;
  if (TYPE_KINDS.has(symbol.kind) && (lines >= SMALL_LINES || node.derived > 0)) return false;
  if (symbol.isPrivate) return lines < SMALL_LINES || usingFiles.size === 0;
  const isNamedElsewhere = (key: string): boolean =>
    snapshot.count(key) > 1 || snapshot.filesWith(key).some((other) => other !== file);
  return node.isUsedAtHome && !usingFiles.size && ![callKey(symbol.name), useKey(symbol.name)].some(isNamedElsewhere);
}
