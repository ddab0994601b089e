import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser/lib/esm/main.js';
import { type Format, type KeyPath, lineEnding, splice } from './format.ts';

/** JSON with comments. The parser's own `modify` would reformat neighbouring lines and drop their comments. */
export const JSONC: Format = {
  parse(text) {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },

  set(text, path, value) {
    const root = treeOf(text);
    if (!root) return this.set(`${text}${/\S$/.test(text) ? '\n' : ''}{}\n`, path, value);
    const existing = nodeAt(root, path);
    if (existing) return splice(text, existing.offset, endOf(existing), render(text, value, existing));
    const [parentPath, key] = [path.slice(0, -1), path[path.length - 1]];
    const parent = nodeAt(root, parentPath);
    if (!parent) return this.set(text, parentPath, typeof key === 'number' ? [value] : { [key]: value });
    const kind = typeof key === 'number' ? 'array' : 'object';
    if (parent.type !== kind) throw new Error(`${parentPath.join('.') || 'the top level'} is not an ${kind}`);
    return append(text, parent, key, value);
  },

  remove(text, path) {
    const node = nodeAt(treeOf(text), path) as Node;
    const member = node.parent?.type === 'property' ? node.parent : node;
    const container = member.parent as Node;
    const siblings = container.children as Node[];
    const start = text.slice(0, member.offset).trimEnd().length;
    const comma = commaAfter(text, member) ?? commaAfter(text, siblings[siblings.indexOf(member) - 1]);
    const after = text.slice(endOf(member)).replace(/^,/, '');
    // What follows on the member's last line must not land in a comment above it.
    const isBelowComment = !stripComments(`${text.slice(0, start)}_`).endsWith('_');
    const from = isBelowComment && !/^[ \t]*\r?\n/.test(after) ? member.offset : start;
    const cuts = [[from, endOf(member)], ...(comma === undefined ? [] : [[comma, comma + 1]])];
    const rest = cuts.sort(([a], [b]) => b - a).reduce((left, [first, last]) => splice(left, first, last), text);
    const close = endOf(container) - 1 - (text.length - rest.length);
    if (rest.slice(container.offset + 1, close).trim()) return rest;
    return path.length > 1 ? this.remove(rest, path.slice(0, -1)) : splice(rest, container.offset + 1, close);
  },
};

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return root;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)})`);
}

/** Of a key that stands twice, clients take the last, and the parser's own search the first. */
function nodeAt(root: Node | undefined, path: KeyPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    if (typeof key === 'number') return node?.type === 'array' ? node.children?.[key] : undefined;
    const members = node?.type === 'object' ? node.children : undefined;
    return members?.findLast(({ children }) => children?.[0].value === key)?.children?.[1];
  }, root);
}

function append(text: string, container: Node, key: KeyPath[number], value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const label = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
  const outer = lineEnding(text) + indentAt(text, container.offset);
  const inner = outer + indentUnit(text);
  const isOneLine = last && !text.slice(container.offset, close).includes('\n');
  const member = isOneLine
    ? ` ${label}${JSON.stringify(value)}`
    : inner + label + JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', inner);
  if (!last) return splice(text, at, at, text.slice(at, close).includes('\n') ? member : member + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',');
}

function render(text: string, value: unknown, { offset }: Node): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnding(text) + indentAt(text, offset));
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
