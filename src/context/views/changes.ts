import { diffArrays } from 'diff';
import type { SourceText } from '../../workspace/source-text.ts';
import { gapRow, type Row, sourceRow } from '../rows.ts';

const CONTEXT_LINES = 2;
/** Finding a diff costs the square of this, and a longer one is no shorter than the file. */
const MAX_EDITS = 2000;

/** `+12` is a new line 12, `-` a removed line, `12` context. Nothing if the texts differ too much. */
export function changeRows(before: SourceText, after: SourceText): Row[] | undefined {
  const changes = diffArrays(allLines(before), allLines(after), { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  if (!changes.some(({ added, removed }) => added || removed)) return [];
  const rows: Row[] = [];
  let line = 1;
  changes.forEach(({ added, removed, value }, index) => {
    const leading = index === 0 ? 0 : CONTEXT_LINES;
    const trailing = index === changes.length - 1 ? 0 : CONTEXT_LINES;
    value.forEach((text, at) => {
      if (removed) rows.push({ label: '-\t', text, line });
      else if (added) rows.push({ label: `+${line}\t`, text, line });
      else if (at < leading || at >= value.length - trailing) rows.push(sourceRow(after, line));
      else if (at === leading) rows.push(gapRow(line));
      if (!removed) line++;
    });
  });
  return rows;
}

function allLines(source: SourceText): string[] {
  return Array.from({ length: source.lineCount }, (_, index) => source.line(index + 1));
}
