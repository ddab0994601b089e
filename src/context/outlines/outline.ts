import type { SectionFact } from '../../languages/facts.ts';
import { clip } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { gapRow, outlineRow, type Row } from '../rows.ts';
import { jsonNodes, notebookRows } from './json.ts';
import { LOCK_FILE, lockRows } from './lock-files.ts';
import { logRows } from './logs.ts';
import { MAX_TEXT_LENGTH, type Node, nestedNodes, treeRows } from './tree.ts';

const MIN_SECTIONS = 5;
const MAX_SECTIONS = 40;
const SAMPLED_RECORDS = 5;
const MAX_RECORD_LENGTH = 400;

/** The first that matches a path and finds anything gives the outline. */
const FORMATS: [path: RegExp, rowsOf: (source: SourceText) => Row[]][] = [
  [LOCK_FILE, lockRows],
  [/\.ipynb$/i, notebookRows],
  [/\.(json[c5]?|geojson|har|avsc|webmanifest|lock)$/i, (source) => treeRows(jsonNodes(source))],
  [/\.(ya?ml|lock)$/i, (source) => treeRows(yamlNodes(source))],
  [/\.(toml|ini|cfg)$/i, (source) => treeRows(tableNodes(source))],
  [/\.(rst|txt)$/i, (source) => treeRows(headingNodes(source))],
  [/\.(csv|tsv|jsonl|ndjson)$/i, recordRows],
  [/\.(log(\.\d+)?|out|stdout|stderr)$|^sh:\d+$/i, logRows],
];

/** The outline of data or prose. Empty for a short text that shows no structure. */
export function dataOutline(path: string, source: SourceText, sections: SectionFact[]): Row[] {
  for (const [pattern, rowsOf] of FORMATS) {
    const rows = pattern.test(path) ? rowsOf(source) : [];
    if (rows.length) return rows;
  }
  return sections.length < MIN_SECTIONS ? [] : sectionRows(source, sections);
}

/** Even stretches of any text, each by its first line. */
function sectionRows(source: SourceText, sections: SectionFact[]): Row[] {
  const step = Math.ceil(sections.length / MAX_SECTIONS);
  return sections
    .filter((_, index) => index % step === 0)
    .map(({ line }, index, shown) => {
      const endLine = (shown[index + 1]?.line ?? source.lineCount + 1) - 1;
      return outlineRow(line, endLine, clip(source.line(line).trim(), MAX_TEXT_LENGTH));
    });
}

function yamlNodes(source: SourceText): Node[] {
  let scalarIndent = Infinity;
  return nestedNodes(source, (text) => {
    const indent = text.search(/\S/);
    if (indent > scalarIndent) return undefined;
    scalarIndent = Infinity;
    const [, dash = '', key] =
      /^\s*(-(?: +|$))?((?:"[^"]*"|'[^']*'|[^\s#][^:#]*(?::\S[^:#]*)*):(?= |$))?/.exec(text) ?? [];
    if (!dash && !key) return undefined;
    if (/[:-] [|>][-+\d]*\s*$/.test(text)) scalarIndent = indent + (key ? dash.length : 0);
    // A list may stand at the indent of the key that holds it.
    return { level: indent + (dash ? 0.5 : 0), text: text.trim() };
  });
}

function tableNodes(source: SourceText): Node[] {
  let level = 0;
  return nestedNodes(source, (text) => {
    if (!/^\[.*\]\s*(#.*)?$/.test(text)) return /^[\w"'.-]+\s*=/.test(text) ? { level, text } : undefined;
    level = 1;
    return { level: 0, text };
  });
}

/** Underlined headings. Markdown's are symbols. */
function headingNodes(source: SourceText): Node[] {
  const underlines: string[] = [];
  return nestedNodes(source, (text, line) => {
    const underline = /^([=~^*#+-])\1{2,}\s*$/.exec(source.line(line + 1))?.[1];
    if (!underline || !/^[^\s=~^*#+-]/.test(text) || /[\p{L}\d]/u.test(source.line(line - 1))) return undefined;
    if (!underlines.includes(underline)) underlines.push(underline);
    return { level: underlines.indexOf(underline) + 1, text };
  });
}

function recordRows(source: SourceText): Row[] {
  if (source.lineCount <= SAMPLED_RECORDS + 2) return [];
  const row = (line: number): Row => outlineRow(line, line, clip(source.line(line), MAX_RECORD_LENGTH));
  const first = Array.from({ length: SAMPLED_RECORDS }, (_, index) => row(index + 1));
  return [...first, gapRow(SAMPLED_RECORDS + 1), row(source.lineCount)];
}
