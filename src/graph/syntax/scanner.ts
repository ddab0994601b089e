import { type Expression, type FileModel, landmarkAt, type Scope } from '../model/model.ts';

export const NAME = /[\p{L}_$#@][\p{L}\p{N}_$]*/uy;
const STRING =
  /(?:[rRbBfFuU]{1,2}|\$)?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|`(?:[^`\\]|\\[\s\S])*`)|(?:\$?@|@\$)"(?:[^"]|"")*"/y;

// Nesting past this reads as unknown, which keeps the stack shallow.
const MAX_NESTING = 48;

/** A cursor over a stretch of source. Calls, functions and objects that the parser found are taken whole. */
export class Scanner {
  protected readonly text: string;
  protected readonly file: FileModel;
  private nesting = 0;

  constructor(
    protected readonly scope: Scope,
    public at: number,
    protected readonly end: number,
  ) {
    this.file = scope.file;
    this.text = scope.file.source.text;
  }

  /** The next character after spaces and comments; empty at the end. */
  peek(): string {
    const { text } = this;
    const { lineComment } = this.file.rules;
    while (this.at < this.end) {
      const character = text[this.at];
      if (character <= ' ' || (character === '\\' && text[this.at + 1] <= ' ')) this.at++;
      else if (character === lineComment[0] && text.startsWith(lineComment, this.at)) this.passTo('\n');
      else if (character === '/' && text[this.at + 1] === '*') this.passTo('*/');
      else return character;
    }
    return '';
  }

  eat(token: string): boolean {
    if (this.peek() !== token[0] || !this.text.startsWith(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  /** `pattern` is sticky. */
  protected take(pattern: RegExp): string | undefined {
    if (!this.peek()) return undefined;
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text) || pattern.lastIndex > this.end) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  protected takeString(): string | undefined {
    return this.take(STRING);
  }

  protected takeLandmark(): Expression | undefined {
    this.peek();
    const landmark = landmarkAt(this.file, this.at, this.end);
    if (landmark) this.at = landmark.end;
    return landmark?.expression;
  }

  /** Reads items up to the bracket that closes the list, whose opening bracket has been passed. */
  protected list<T>(read: () => T, closers = ')]}'): T[] {
    const items: T[] = [];
    this.nesting++;
    for (let next = this.peek(); next && !closers.includes(next); next = this.peek()) {
      if (this.nesting < MAX_NESTING) items.push(read());
      this.skipItem(closers);
      if (!this.eat(',')) break;
    }
    this.nesting--;
    if (this.peek()) this.at++;
    return items;
  }

  protected skipBrackets(): void {
    this.at++;
    do this.skipItem(')]}');
    while (this.eat(','));
    if (this.peek()) this.at++;
  }

  private skipItem(closers: string): void {
    let depth = 0;
    for (let next = this.peek(); next; next = this.peek()) {
      if (depth === 0 && (next === ',' || closers.includes(next))) return;
      if (this.takeLandmark() || this.takeString() || this.take(NAME)) continue;
      // An escaped quote opens no string, and a search for its end from each one would be quadratic.
      if (next === '\\' && /["'`]/.test(this.text[this.at + 1] ?? '')) this.at++;
      else if ('([{'.includes(next)) depth++;
      else if (')]}'.includes(next) && depth-- === 0) return;
      this.at++;
    }
  }

  private passTo(closer: string): void {
    const found = this.text.indexOf(closer, this.at + 1);
    this.at = found < 0 ? this.end : found + closer.length;
  }
}
