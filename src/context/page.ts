import type { Row } from './rows.ts';

/** Where a view goes on. */
export interface Position {
  line: number;
  /** Characters of this row that were shown. */
  column: number;
  /** Characters of the whole view that were shown, a line break counting as one. */
  skip: number;
}

interface Piece extends Position {
  text: string;
}

const LONG_ROW = 2000;
const PIECE_LENGTH = 16;

/** The next stretch of a view, in pieces that a budget may end between: whole rows, or bits of long ones. */
export class Page {
  private readonly pieces: Piece[] = [];
  /** Where the view goes on after the last piece. */
  private readonly rest?: Position;

  /** Takes no more than about `maxLength` characters, so that the cost does not grow with the file. */
  constructor(rows: Iterable<Row>, skip: number, maxLength: number) {
    let [offset, length] = [0, 0];
    for (const { label, text, line } of rows) {
      const rowStart = offset;
      offset += text.length + 1;
      if (offset <= skip) continue;
      // The first row is always divisible, so that the smallest budget makes progress.
      const step = text.length > LONG_ROW || length === 0 ? PIECE_LENGTH : LONG_ROW;
      let column = Math.max(0, skip - rowStart);
      let before = `${length ? '\n' : ''}${label}${column ? '…' : ''}`;
      do {
        const position = { line, column, skip: rowStart + column };
        if (length > maxLength) {
          this.rest = position;
          return;
        }
        const end = column + step + Number(isHighSurrogate(text.charCodeAt(column + step - 1)));
        const piece = before + text.slice(column, end);
        this.pieces.push({ ...position, text: piece });
        length += piece.length;
        [column, before] = [end, ''];
      } while (column < text.length);
    }
  }

  get size(): number {
    return this.pieces.length;
  }

  /** The first `count` pieces, and where the view goes on if it does. */
  cut(count: number): { text: string; next?: Position } {
    const next = this.pieces[count] ?? this.rest;
    let text = '';
    for (let index = 0; index < count; index++) text += this.pieces[index].text;
    return { text: count && next?.column ? `${text}…` : text, next };
  }
}

function isHighSurrogate(code: number): boolean {
  return code >= 0xd800 && code <= 0xdbff;
}
