interface Entry {
  locations: Set<string>;
  /** The message and the indented lines that belong to it. */
  lines: string[];
}

const LOCATED = /^([^\s:()]+(?::\d+(?::\d+)?|\(\d+,\d+\))):? (.+)/;
/** A position under a line that names the file, as ESLint prints them. */
const POSITIONED = /^( \d+:\d+) (.+)/;
/** These explain the diagnostic before them, and mean nothing elsewhere. */
const NOTE = /^\S+ +note: /;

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
    while (!positioned && (/^\s/.test(lines[at + 1] ?? '') || NOTE.test(lines[at + 1] ?? ''))) body.push(lines[++at]);
    const key = `${positioned ? file : ''}\n${body.join('\n')}`;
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
