import { LRUCache } from 'lru-cache';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { unqualified } from '../languages/facts.ts';
import { importKey } from '../languages/references.ts';
import { memoized, sum } from '../support/collections.ts';
import type { Graph } from './graph.ts';
import { rulesFor } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import type { MapNode as Node } from './map-trivia.ts';
import { type Keep, type Use, usesIn } from './map-uses.ts';
import { isLarge } from './scale.ts';

/** The top-level symbols of some files, and what they use of each other. No query has a part in it. */
export interface Structure {
  files: Set<IndexedFile>;
  nodes: Node[];
  /** By the unit of a node, or of one of its members. */
  nodeOf: Map<number, Node>;
  memberUses: Map<number, number>;
  /** Whether the calls of some files were not read. */
  isPartial: boolean;
}

// In a larger repository the calls of the most imported files stand for all.
const MAX_LINES_READ = 90_000;
// In a very large one, those files alone are ranked.
const MAX_LINES_RANKED = 400_000;
const STRUCTURES_KEPT = 4;

const ENTRY_FILE = /(^|\/)(__main__\.py|main\.\w+|cli\.\w+|Program\.cs|(bin|cmd)\/.*)$/;
const ENTRY_NAME = /^(cli|run|create_app|createApp)$/;

const structuresOf = memoized((_: Graph) => new LRUCache<string, Structure>({ max: STRUCTURES_KEPT }));

export async function structureOf(graph: Graph, files: IndexedFile[], keep?: Keep): Promise<Structure> {
  const key = files.map(({ id }) => id).join();
  const structure = structuresOf(graph).get(key) ?? (await build(graph, files, keep));
  structuresOf(graph).set(key, structure);
  return structure;
}

async function build(graph: Graph, all: IndexedFile[], keep?: Keep): Promise<Structure> {
  const { snapshot } = graph;
  const importers = snapshot.countEach(
    all.map(({ path }) => importKey(`/${path.replace(/\/(__init__|index)\.\w+$/, '')}`)),
  );
  const byImporters = [...all.keys()].sort((a, b) => importers[b] - importers[a]).map((at) => all[at]);
  const files = isLarge(snapshot) ? leading(byImporters, MAX_LINES_RANKED).sort((a, b) => a.id - b.id) : all;
  const nodeOf = topLevelNodes(snapshot, files);
  const read = leading(byImporters, MAX_LINES_READ);
  const memberUses = connect(read, await usesIn(graph, read, keep), nodeOf);
  markEntries(graph, nodeOf);
  const isPartial = sum(all.map(({ content }) => content.lineCount)) > MAX_LINES_READ;
  return { files: new Set(files), nodes: [...new Set(nodeOf.values())], nodeOf, memberUses, isPartial };
}

function leading(files: IndexedFile[], lines: number): IndexedFile[] {
  let left = lines;
  return files.filter(({ content }) => {
    left -= content.lineCount;
    return left >= 0;
  });
}

/** Enters the calls of some files into the nodes. Returns how much each unit is used. */
function connect(files: IndexedFile[], uses: Use[][], nodeOf: Map<number, Node>): Map<number, number> {
  const memberUses = new Map<number, number>();
  for (const [index, file] of files.entries()) {
    for (const [user, used, isValue, bases] of uses[index]) {
      const [from, to] = [nodeOf.get(user), nodeOf.get(used)];
      memberUses.set(used, (memberUses.get(used) ?? 0) + (from === to ? 0.1 : 1));
      if (!to || from === to) continue;
      if (to.file !== file) to.usingFiles.add(file);
      else if (from) to.isUsedAtHome = true;
      from?.uses.add(to);
      if (from?.unit === user && bases?.includes(to.unit)) {
        // An alias is no subtype.
        if (!from.bases.has(to) && from.symbol.kind !== 'type') to.derived++;
        from.bases.add(to);
      } else if (isValue && used === to.unit && to.symbol.bodyStart !== undefined) from?.wires.add(to);
    }
  }
  return memberUses;
}

export function topLevelNodes(snapshot: Snapshot, files: IndexedFile[]): Map<number, Node> {
  const nodeOf = new Map<number, Node>();
  const types = new Map<string, Node>();
  const detached: [unit: number, owner: string][] = [];
  for (const file of files) {
    const { symbols } = snapshot.outline(file);
    symbols.forEach((symbol, index) => {
      const unit = file.firstUnit + index;
      const parent = nodeOf.get(file.firstUnit + symbol.parent);
      const key = `${folderOf(file.path)}/${symbol.qualifiedName.split('.')[0]}`;
      if (symbol.parent >= 0 && parent && parent.symbol.kind !== 'module') nodeOf.set(unit, parent);
      else if (symbol.kind === 'method') detached.push([unit, key]);
      else if (symbol.kind !== 'extension' && !symbol.isLocal) {
        const sets = { uses: new Set<Node>(), wires: new Set<Node>(), bases: new Set<Node>() };
        const node: Node = {
          unit,
          symbol,
          file,
          ...sets,
          usingFiles: new Set(),
          derived: 0,
          lines: symbol.endLine - symbol.line,
          members: [],
          methods: [],
          isUsedAtHome: false,
          isEntry: false,
        };
        nodeOf.set(unit, node);
        if (!types.has(key)) types.set(key, node);
      }
    });
  }
  for (const [unit, owner] of detached) {
    const node = types.get(owner);
    if (!node) continue;
    nodeOf.set(unit, node);
    node.methods.push(unqualified(snapshot.nameOf(unit)));
    node.lines += snapshot.columns.lines[unit];
  }
  for (const [unit, node] of nodeOf) if (unit !== node.unit) node.members.push(unit);
  return nodeOf;
}

/** A program's `main`, and what does the work in the file that the root's manifest names. */
function markEntries({ snapshot, workspace }: Graph, nodeOf: Map<number, Node>): void {
  const main = rulesFor('javascript').findModule(workspace.files, '', '.');
  const inMainFile = [...nodeOf.values()].filter(({ file }) => main && 'file' in main && main.file === file.path);
  const [busiest] = inMainFile.sort((a, b) => b.uses.size - a.uses.size);
  for (const [unit, node] of nodeOf) {
    const { path } = node.file;
    const name = unqualified(snapshot.nameOf(unit));
    const isOwn = unit === node.unit && node.symbol.bodyStart !== undefined;
    const isMain = /^main$/i.test(name) && snapshot.unit(unit).symbol?.bodyStart !== undefined;
    const isInMainFile = node === busiest;
    node.isEntry ||= isMain || (isOwn && (isInMainFile || (ENTRY_NAME.test(name) && ENTRY_FILE.test(path))));
  }
}
