import { TROUBLE } from './repeats.ts';

/** Cuts a long list's end, except for the lines about trouble, and says so. */
export function limitLines(lines: string[], most: number): string[] {
  const rest = lines.slice(most);
  const troubled = rest.filter((line) => TROUBLE.test(line));
  if (troubled.length === rest.length) return lines;
  return [...lines.slice(0, most), `[${rest.length - troubled.length} more lines not shown]`, ...troubled];
}

/** Says once what a run of lines starts with. The order stays, because it may be what was asked for. */
export function groupUnderHeadings(lines: string[], heading: RegExp): string[] {
  const headings = lines.map((line) => heading.exec(line)?.[0]);
  return lines.flatMap((line, at) => {
    const own = headings[at];
    if (!own) return line;
    const rest = ` ${line.slice(own.length)}`;
    if (own === headings[at - 1]) return rest;
    return own === headings[at + 1] ? [own.trimEnd(), rest] : line;
  });
}
