import { createScanner, type Node as JsonNode, parseTree } from 'jsonc-parser/lib/esm/main.js';
import { clip, plural } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { linesOf, outlineRow, type Row } from '../rows.ts';
import { MAX_TEXT_LENGTH, type Node } from './tree.ts';

const MAX_DEPTH = 6;
const ITEMS_SHOWN = 2;
/** The parser recurses. */
const MAX_NESTING = 500;
const MAX_LENGTH = 32 * 1024 * 1024;

export function parseJson({ text }: SourceText): JsonNode | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === '[' || first === '{') depth++;
    else if (first === ']' || first === '}') depth--;
    if (depth > MAX_NESTING) return undefined;
  }
  return parseTree(text, [], { allowTrailingComma: true });
}

export function membersOf(node: JsonNode | undefined): [key: string, value: JsonNode][] {
  if (node?.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }): [string, JsonNode][] =>
    value ? [[String(key.value), value]] : [],
  );
}

export function memberOf(node: JsonNode | undefined, name: string): JsonNode | undefined {
  return membersOf(node).find(([key]) => key === name)?.[1];
}

/** Keys with short values, the sizes of long ones, and the first items of each list. */
export function jsonNodes(source: SourceText): Node[] {
  const nodes: Node[] = [];
  const add = (key: string, node: JsonNode, depth: number): void => {
    const [line, endLine] = linesOf(source, [node.offset, node.offset + node.length]);
    const count = node.children?.length ?? 0;
    const isShort = count === 0 || node.length < 60;
    const written = source.text.slice(node.offset, node.offset + Math.min(node.length, 2 * MAX_TEXT_LENGTH));
    const size = node.type === 'array' ? `[${plural(count, 'item')}]` : `{${plural(count, 'key')}}`;
    nodes.push({ depth, line, endLine, text: `${key}${isShort ? written : size}`.replace(/\s+/g, ' ') });
    if (!isShort) addChildren(node, depth + 1);
  };
  const addChildren = (node: JsonNode, depth: number): void => {
    if (depth > MAX_DEPTH) return;
    for (const [key, value] of membersOf(node)) add(`${key}: `, value, depth);
    const items = node.type === 'array' ? (node.children ?? []).slice(0, ITEMS_SHOWN) : [];
    for (const [index, item] of items.entries()) add(`[${index}] `, item, depth);
  };
  const root = parseJson(source);
  if (root?.type === 'array') add('', root, 0);
  else if (root) addChildren(root, 0);
  return nodes;
}

/** Each cell's source lines, its first line and what it defines. Outputs are only counted. */
export function notebookRows(source: SourceText): Row[] {
  const cells = memberOf(parseJson(source), 'cells')?.children ?? [];
  if (!cells.every((cell) => memberOf(cell, 'cell_type')?.value)) return [];
  return cells.map((cell, index) => {
    const code = memberOf(cell, 'source') ?? cell;
    const text = (code.children ?? [code]).map(({ value }) => value ?? '').join('');
    const defined = Array.from(text.matchAll(/^(?:async )?(?:def|class|function) (\w+)/gm), ([, name]) => name);
    const outputs = memberOf(cell, 'outputs')?.children ?? [];
    const errors = outputs.flatMap((output) => memberOf(output, 'ename')?.value ?? []);
    const notes = [
      defined.length && `defines ${defined.join(', ')}`,
      outputs.length && plural(outputs.length, 'output'),
      errors.length && `raised ${errors.join(', ')}`,
    ].filter(Boolean);
    const title = `cell ${index + 1} ${memberOf(cell, 'cell_type')?.value}: ${clip(text.trim().split('\n')[0], MAX_TEXT_LENGTH)}`;
    const [line, endLine] = linesOf(source, [code.offset, code.offset + code.length]);
    return outlineRow(line, endLine, notes.length ? `${title} (${notes.join('; ')})` : title);
  });
}
