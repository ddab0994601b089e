export type KeyPath = readonly (string | number)[];

/** Edits a settings file's text in place. Every byte outside the named value stays. Throws on a file that is not valid. */
export interface Format {
  parse(text: string): unknown;
  /** Makes whatever is missing on the way. An index past a list's end appends. */
  set(text: string, path: KeyPath, value: unknown): string;
  /** The value must exist. Containers that this leaves empty go too. */
  remove(text: string, path: KeyPath): string;
}

export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** That of most lines: one pasted line must not put carriage returns into a shell's code. */
export function lineEnding(text: string): string {
  return text.split('\r\n').length > text.split(/(?<!\r)\n/).length ? '\r\n' : '\n';
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Adds lines at the end, after a blank one. */
export function appendParagraph(text: string, paragraph: string): string {
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return text + `${gap}${paragraph}\n`.replaceAll('\n', lineEnding(text));
}

/** Takes whole lines out, with the blank line that `appendParagraph` put before them. */
export function removeParagraph(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  return (/^(\r?\n|$)/.test(after) ? before.replace(/(?<=\n)\r?\n$/, '') : before) + after;
}
