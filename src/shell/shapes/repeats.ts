const TROUBLE_IN_WORDS =
  /err(or)?\b|fail|fatal|panic|exception|warn|denied|refused|crash|backoff|pending|killed|evicted|unhealthy|not ?ready/;
/** An HTTP status, an exit status, or a level as pino and Bunyan write it. */
const TROUBLE_IN_NUMBERS =
  /\s[45]\d\d\s|((status|code)\W{1,4}|\s\/\S{0,200} )[45]\d\d\b|\bexit(ed)?( with)?[ _]?(code|status)?\W{1,4}[1-9]|"level": ?[456]0\b/;
export const TROUBLE = new RegExp(`${TROUBLE_IN_WORDS.source}|${TROUBLE_IN_NUMBERS.source}`, 'i');

const SHORTEST_FOLD = 4;
const NUMBER = /\d+/g;

/**
 * Counts a line that repeats, and cuts a run of lines that has been seen before down to its first one. The run is the
 * one that followed the first appearance of that line, so the reader can find it.
 */
export function foldRepeats(lines: string[]): string[] {
  const firstSeen = new Map<string, number>();
  const folded: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at];
    const earlier = firstSeen.get(line) ?? at;
    firstSeen.set(line, earlier);
    let copies = 1;
    while (lines[at + copies] === line) copies++;
    let run = 0;
    while (earlier + run < at && lines[earlier + run] === lines[at + run]) run++;
    if (copies >= SHORTEST_FOLD) {
      folded.push(`${line} [×${copies}]`);
      at += copies;
    } else if (run >= SHORTEST_FOLD) {
      folded.push(`${line} [+${run - 1} lines as above]`);
      at += run;
    } else {
      folded.push(line);
      at++;
    }
  }
  return folded;
}

/** Keeps the ends of a run of log lines that differ only in their numbers. Lines about trouble all stay. */
export function foldSimilar(lines: string[]): string[] {
  const forms = lines.map((line) => (TROUBLE.test(line) ? undefined : line.replace(/\b[\da-f]{8,}\b|\d+/g, '0')));
  const folded: string[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    while (forms[at] !== undefined && forms[end] === forms[at]) end++;
    if (end - at < SHORTEST_FOLD) folded.push(...lines.slice(at, end));
    else folded.push(lines[at], `[${end - at - 2} similar lines]`, lines[end - 1]);
  }
  return folded;
}

/** Adds up the lines that match, in the place of the last one. */
export function tally(lines: string[], pattern: RegExp | undefined): string[] {
  const counted = pattern ? lines.filter((line) => pattern.test(line)) : [];
  if (counted.length < 2) return lines;
  const totals: number[] = [];
  for (const line of counted) {
    for (const [place, count] of (line.match(NUMBER) ?? []).entries()) totals[place] = (totals[place] ?? 0) + +count;
  }
  const total = `${counted[0].replace(NUMBER, () => String(totals.shift()))} [sum of ${counted.length}]`;
  return replaceWithOne(lines, pattern, total);
}

export function countAlike(lines: string[], pattern: RegExp | undefined): string[] {
  const counted = lines.filter((line) => pattern?.test(line));
  if (counted.length < SHORTEST_FOLD) return lines;
  return replaceWithOne(lines, pattern, `${counted.at(-1)} [and ${counted.length - 1} more like it]`);
}

function replaceWithOne(lines: string[], pattern: RegExp | undefined, summary: string): string[] {
  const last = lines.findLastIndex((line) => pattern?.test(line));
  return lines.flatMap((line, at) => (at === last ? summary : pattern?.test(line) ? [] : line));
}
