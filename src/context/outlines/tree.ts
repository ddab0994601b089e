import { clip } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { noteRow, outlineRow, type Row } from '../rows.ts';

/** A key, heading or section. A list of them is in file order, parents first. */
export interface Node {
  depth: number;
  line: number;
  endLine: number;
  text: string;
}

const USUAL_ROWS = 120;
export const MAX_TEXT_LENGTH = 100;

/** As many whole levels as fit on a page; always the first. */
export function treeRows(nodes: Node[]): Row[] {
  const counts: number[] = [];
  for (const { depth } of nodes) counts[depth] = (counts[depth] ?? 0) + 1;
  let [deepest, total] = [0, counts[0]];
  // A lone root says nothing, so what it holds is shown however much it is.
  while (total + counts[deepest + 1] <= USUAL_ROWS || (total < 3 && counts[deepest + 1])) total += counts[++deepest];
  const rows = nodes
    .filter(({ depth }) => depth <= deepest)
    .map(({ line, endLine, text, depth }) => outlineRow(line, endLine, clip(text, MAX_TEXT_LENGTH), depth));
  return total < nodes.length ? [...rows, noteRow(`… ${nodes.length - total} deeper entries`, Infinity)] : rows;
}

/** Nests the lines that `headingAt` recognises by their level. Each spans the lines up to the next that is no deeper. */
export function nestedNodes(
  source: SourceText,
  headingAt: (text: string, line: number) => { level: number; text: string } | undefined,
): Node[] {
  const nodes: Node[] = [];
  const open: { level: number; node: Node }[] = [];
  let lastFilled = 0;
  const close = (level: number): void => {
    while (open.length && open[open.length - 1].level >= level)
      (open.pop() as (typeof open)[0]).node.endLine = lastFilled;
  };
  for (let line = 1; line <= source.lineCount; line++) {
    const text = source.line(line);
    if (!/\S/.test(text)) continue;
    const heading = headingAt(text.slice(0, 1000), line);
    if (heading) {
      close(heading.level);
      const node = { depth: open.length, line, endLine: line, text: heading.text };
      nodes.push(node);
      open.push({ level: heading.level, node });
    }
    lastFilled = line;
  }
  close(-Infinity);
  return nodes;
}
