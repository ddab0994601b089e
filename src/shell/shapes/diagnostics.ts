interface Entry {
  locations: Set<string>;
  /** The message, and what follows it up to the next diagnostic. */
  lines: string[];
}

/** A time of day is no location: a log has to stay in its order. */
const LOCATED = /^(?![\d[T/-]+:)([^\s:()]+(?::\d+(?::\d+)?|\(\d+,\d+\))):? (.+)/;
/** A position under a line that names the file, as ESLint prints them. */
const POSITIONED = /^( \d+:\d+) (.+)/;
/** These explain the diagnostic before them, and mean nothing elsewhere. */
const NOTE = /^\S+ +note: /;
const SUMMARY = /^(Found \d+ |\d+ (errors?|warnings?)\b|Build (FAILED|succeeded))/;

const continues = (line: string | undefined): boolean =>
  line !== undefined && !SUMMARY.test(line) && (NOTE.test(line) || !LOCATED.test(line));

/** Says each message once, after all the locations that have it. */
export function groupDiagnostics(lines: string[]): string[] {
  const entries: Entry[] = [];
  const byMessage = new Map<string, Entry>();
  let file = 0;
  for (let at = 0; at < lines.length; at++) {
    const positioned = POSITIONED.exec(lines[at]);
    const [, location, message] = positioned ?? LOCATED.exec(lines[at]) ?? [];
    if (!positioned) file++;
    if (!location) {
      entries.push({ locations: new Set(), lines: [lines[at]] });
      continue;
    }
    const body = [message];
    // One that is introduced, as by "In file included from", stays under its introduction.
    const scope = positioned ? `file ${file}` : /[:,]$/.test(lines[at - 1] ?? '') ? `line ${at}` : '';
    while (!positioned && continues(lines[at + 1])) body.push(lines[++at]);
    const key = `${scope}\n${body.join('\n')}`;
    const entry = byMessage.get(key) ?? { locations: new Set(), lines: body };
    if (entry.locations.size === 0) entries.push(entry);
    byMessage.set(key, entry);
    entry.locations.add(location);
  }
  return entries.flatMap(({ locations, lines: [first, ...rest] }) => {
    if (locations.size === 0) return first;
    const places = [...locations];
    return [places[0].startsWith(' ') ? `${places.join('')} ${first}` : `${places.join(' ')}: ${first}`, ...rest];
  });
}
