import type { Outline, Span, SymbolFact } from '../languages/facts.ts';
import type { SourceText } from '../workspace/source-text.ts';

/** What search ranks: a symbol or a section. A file's units are its symbols, then its sections. */
export interface Unit {
  line: number;
  endLine: number;
  symbol?: SymbolFact;
}

export function unitAt({ symbols, sections }: Outline, index: number): Unit {
  const symbol = symbols.at(index);
  const { line, endLine } = symbol ?? sections[index - symbols.length];
  return { line, endLine, symbol };
}

/** The text that belongs to a unit itself. A symbol keeps its fields, but not its methods or inner functions. */
export function ownSpans({ symbols, sections }: Outline, index: number, source: SourceText): Span[] {
  if (index >= symbols.length) {
    const { line, endLine } = sections[index - symbols.length];
    return [[source.offsetOf(line), source.offsetOf(endLine + 1)]];
  }
  const spans: Span[] = [];
  let at = symbols[index].span[0];
  let end = symbols[index].span[1];
  if (symbols[index].parent < 0) {
    // Sections hold whole lines only, so what shares a line with a top-level symbol belongs to it.
    let after = index + 1;
    while (symbols[after]?.span[0] < end) after++;
    at = Math.min(at, Math.max(source.offsetOf(source.lineAt(at)), symbols[index - 1]?.span[1] ?? 0));
    end = Math.min(source.offsetOf(source.lineAt(end - 1) + 1), symbols[after]?.span[0] ?? source.text.length);
  }
  for (let next = index + 1; next < symbols.length && symbols[next].span[0] < end; next++) {
    const { parent, kind, span } = symbols[next];
    if (parent !== index || kind === 'field' || kind === 'constant') continue;
    if (span[0] > at) spans.push([at, span[0]]);
    at = Math.max(at, span[1]);
  }
  if (at < end) spans.push([at, end]);
  return spans;
}

/** The innermost symbol that holds a line. */
export function symbolAtLine({ symbols }: Outline, line: number): SymbolFact | undefined {
  return symbols.findLast((symbol) => symbol.line <= line && line <= symbol.endLine);
}
