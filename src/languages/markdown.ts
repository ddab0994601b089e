import { clip } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';
import type { SymbolFact } from './facts.ts';

interface Heading {
  level: number;
  title: string;
  line: number;
  bodyLine: number;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-{2,})\s*$/;
const PARAGRAPH_LINE = /^ {0,3}(?![-*+>]\s|\d+[.)]\s|[|<])\S/;
const MAX_TITLE_LENGTH = 120;

/** One symbol for each heading, which reaches to the next heading of the same or a higher level. */
export function markdownHeadings(source: SourceText): SymbolFact[] {
  const symbols: SymbolFact[] = [];
  const open: { level: number; index: number }[] = [];
  const close = (level: number, nextLine: number): void => {
    let last = nextLine - 1;
    while (last > 1 && !source.line(last).trim()) last--;
    for (const { index } of open.splice(open.findLastIndex((outer) => outer.level < level) + 1)) {
      symbols[index].endLine = last;
      symbols[index].span[1] = source.offsetOf(last) + source.line(last).length;
      if ((symbols[index].bodyStart ?? 0) >= symbols[index].span[1]) symbols[index].bodyStart = undefined;
    }
  };
  for (const { level, title, line, bodyLine } of headingsOf(source)) {
    close(level, line);
    const name = clip(title, MAX_TITLE_LENGTH);
    const start = source.offsetOf(line);
    const parent = open.at(-1)?.index ?? -1;
    open.push({ level, index: symbols.length });
    symbols.push({
      name,
      qualifiedName: name,
      kind: 'heading',
      parent,
      line,
      endLine: line,
      span: [start, start],
      signature: `${'#'.repeat(level)} ${name}`,
      bodyStart: source.offsetOf(bodyLine),
    });
  }
  close(1, source.lineCount + 1);
  return symbols;
}

function* headingsOf(source: SourceText): Generator<Heading> {
  // What ends the front matter, code block or comment that is being skipped.
  let closer: RegExp | undefined;
  for (let line = 1; line <= source.lineCount; line++) {
    const text = source.line(line);
    if (closer) {
      if (closer.test(text)) closer = undefined;
      continue;
    }
    const fence = FENCE.exec(text)?.[1];
    const hashes = HASHES.exec(text);
    if (fence) closer = new RegExp(`^\\s*${fence}+\\s*$`);
    else if (line === 1 && /^(---|\+\+\+)\n[\s\S]*?\n\1/.test(source.text.replaceAll('\r', '')))
      closer = /^(---|\+\+\+)/;
    else if (/^\s*<!--(?!.*-->)/.test(text)) closer = /-->/;
    else if (hashes) {
      yield { level: hashes[1].length, title: hashes[2].trim().replace(/\s#+$/, '').trim(), line, bodyLine: line + 1 };
    } else if (PARAGRAPH_LINE.test(text) && !UNDERLINE.test(text) && UNDERLINE.test(source.line(line + 1))) {
      yield { level: source.line(line + 1).includes('=') ? 1 : 2, title: text.trim(), line, bodyLine: line + 2 };
      line++;
    }
  }
}
