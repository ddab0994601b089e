import { roleOf } from '../search/file-roles.ts';
import { clip } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';

export interface TestBlock {
  line: number;
  endLine: number;
  title: string;
}

const OPENER =
  /^\s*(?:RSpec\.)?([fx]?(?:describe|context|suite|it|test|specify))(?:\.\w+)*(?:[(`<]| ["']| [A-Z][\w:]*[, ].*\bdo$| [A-Z][\w:]* do$)/;
const CLOSER = /^\s*(?:(?:[}\]]|end\b).*\)|\)|end)[;,]?$/;
const GOES_ON = /(?:[{([,`]|=>|\bdo(?: \|.*\|)?|\bfunction ?\([^)]*\))\s*(?:(?:\/\/|--|#) .*)?$/;
const TITLE = /^\s*(?:[\w.]+[( ]|.*?\)\()?(["'`])((?:\\.|(?!\1).)+)\1/;
const MAX_LINE_LENGTH = 400;
const MAX_TITLE_LENGTH = 100;

/**
 * Suites and tests that are written as calls, outermost first. They define no name, so they are no symbols; their
 * layout is alike in Jest, Mocha, RSpec and Busted, so they are found by indentation.
 */
export function testBlocks(path: string, source: SourceText): TestBlock[] {
  if (roleOf(path) !== 'test') return [];
  const blocks: TestBlock[] = [];
  const open: { block: TestBlock; indent: number }[] = [];
  const textOf = (line: number): string => source.line(line).slice(0, MAX_LINE_LENGTH).trimEnd();
  const titleAt = (line: number): string | undefined => TITLE.exec(textOf(line))?.[2];
  for (let line = 1; line <= source.lineCount; line++) {
    const text = textOf(line);
    const indent = text.search(/\S/);
    if (indent < 0) continue;
    const keyword = OPENER.exec(text)?.[1];
    // A block whose end was not recognised ends before the next one.
    while (keyword && open.length && open[open.length - 1].indent >= indent) open.pop();
    for (const { block } of open) block.endLine = line;
    const innermost = open.at(-1);
    const goesOn = GOES_ON.test(text);
    if (keyword) {
      const title = titleAt(line) ?? (/^[^(]*\($|\)\($/.test(text) ? titleAt(line + 1) : undefined);
      const block = {
        line,
        endLine: line,
        title: title ? titled(keyword, title) : clip(text.trim(), MAX_TITLE_LENGTH),
      };
      if (title || goesOn) blocks.push(block);
      if (goesOn) open.push({ block, indent });
    } else if (innermost?.indent === indent && goesOn) {
      // In `test.each([…])('title', …)` the title follows the table.
      const title =
        /^\s*[\]`]\)?\(/.test(text) && (/(["'`])(.+)\1/.exec(text.trim().slice(1))?.[2] ?? titleAt(line + 1));
      if (title) innermost.block.title = titled(/^\w+/.exec(innermost.block.title)?.[0] ?? '', title);
    } else if (innermost?.indent === indent && CLOSER.test(text)) open.pop();
  }
  return blocks;
}

function titled(keyword: string, title: string): string {
  return `${keyword} "${clip(title, MAX_TITLE_LENGTH)}"`;
}
