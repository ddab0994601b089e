/** A numbered line of source in a reply. */
export interface QuotedRow {
  path: string;
  line: number;
  text: string;
  /** Where its row starts and ends in the reply. */
  at: number;
  end: number;
  /** It is a new line of a diff. */
  isAdded: boolean;
}

/** Lines that follow each other in a file. Blank ones, which most replies leave out, are empty. */
export interface Passage {
  path: string;
  first: number;
  lines: string[];
}

/** A passage in a reply, with the row of each line that is not blank. */
export interface Quote extends Passage {
  rows: QuotedRow[];
}

/** A host may cut a longer line. */
const LONGEST_LINE = 2000;
const MOST_BLANK_LINES = 100;

/** Source belongs to the file that the last heading above it names. */
export function quotedRows(reply: string, files: readonly { path: string }[]): QuotedRow[] {
  const rows: QuotedRow[] = [];
  let path: string | undefined;
  for (const { 0: row, index: at } of reply.matchAll(/[^\n]+/g)) {
    const [label, plus, line] = /^(\+?)(\d+)\t/.exec(row) ?? [];
    if (!label)
      path = files.find((file) => row.startsWith(`${file.path}:`) || row.startsWith(`${file.path},`))?.path ?? path;
    else if (path)
      rows.push({ path, line: +line, text: row.slice(label.length), at, end: at + row.length, isAdded: !!plus });
  }
  return rows;
}

/** The unbroken passages of a reply. Any other row ends one, as does a line that is not shown whole. */
export function quotesIn(reply: string, files: readonly { path: string }[]): Quote[] {
  const quotes: Quote[] = [];
  let previous: QuotedRow | undefined;
  for (const row of quotedRows(reply, files)) {
    if (row.isAdded || !isWhole(row.text)) continue;
    const step = previous?.end === row.at - 1 ? row.line - previous.line : 0;
    if (step < 1 || step > MOST_BLANK_LINES) quotes.push({ path: row.path, first: row.line, lines: [], rows: [] });
    const { first, lines, rows } = quotes[quotes.length - 1];
    while (lines.length < row.line - first) lines.push('');
    rows[lines.length] = row;
    lines.push(comparable(row.text));
    previous = row;
  }
  return quotes;
}

export function comparable(line: string): string {
  return /\S/.test(line) ? line : '';
}

function isWhole(line: string): boolean {
  return line.length <= LONGEST_LINE && !line.startsWith('…') && !line.endsWith('…');
}
