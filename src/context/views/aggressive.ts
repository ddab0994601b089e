import type { Span } from '../../languages/facts.ts';
import type { Document } from '../document.ts';
import { keptRows, type Row } from '../rows.ts';

const HASH_COMMENTED = /(\.(ya?ml|toml|ini|cfg|conf|properties|mk|cmake|tf|r|pl)|(^|\/)(Makefile|Dockerfile))$/i;
const IMPORT_START = /^\s*(import|from|using|use|require\w*|#\s*include)\b/;
const BOILERPLATE = /^(package [\w.]+;?|["']use strict["'];?|#pragma once|\s*#(end)?region\b.*)\s*$/;
const MAX_IMPORT_LINES = 200;

/** The code without comments, blank lines, imports and other boilerplate. A line that holds any code stays whole. */
export async function aggressiveRows(document: Document): Promise<Iterable<Row>> {
  const { source, path } = document;
  const { outline, imports, comments } = await document.parse();
  const docs = outline.symbols.flatMap(({ doc }): Span[] => (doc ? [doc] : []));
  const isComment = new Uint8Array(source.text.length);
  for (const [start, end] of [...comments, ...docs]) isComment.fill(1, start, end);
  const holdsCode = (line: number, text: string): boolean => {
    const start = source.offsetOf(line);
    for (let at = 0; at < text.length; at++) if (!isComment[start + at] && text.charCodeAt(at) > 32) return true;
    return false;
  };

  const importLines = new Set(imports.map(({ line }) => line));
  const dropped = new Set<number>();
  for (let first = 1; first <= source.lineCount; first++) {
    if (!IMPORT_START.test(source.line(first))) continue;
    const lines = statementFrom(first, (line) => source.line(line));
    const hasMore = lines.some((line) => /;\s*[^\s/#]/.test(source.line(line)));
    if (!hasMore && lines.some((line) => importLines.has(line))) for (const line of lines) dropped.add(line);
  }

  const hasHashComments = HASH_COMMENTED.test(path);
  const isCode = outline.symbols.length > 0;
  return keptRows(
    source,
    (line, text) =>
      holdsCode(line, text) &&
      !dropped.has(line) &&
      !(isCode && BOILERPLATE.test(text)) &&
      !(hasHashComments && /^\s*#/.test(text)),
  );
}

/** The lines until the brackets opened on the first one close. */
function statementFrom(first: number, textOf: (line: number) => string): number[] {
  const lines: number[] = [];
  for (let depth = 0; lines.length < MAX_IMPORT_LINES; ) {
    const text = textOf(first + lines.length);
    lines.push(first + lines.length);
    depth += text.split(/[({]/).length - text.split(/[)}]/).length;
    if (depth <= 0) return lines;
  }
  return [];
}
