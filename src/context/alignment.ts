/** A stretch of new lines that is the same as a stretch of old ones, but for some lines. Positions are indexes. */
export interface Alignment {
  /** The first new line after it, and the first old one. */
  end: number;
  oldEnd: number;
  /** In order. A line is either only in the old text or only in the new. */
  differences: { isOld: boolean; at: number }[];
  /** The characters saved by showing the differences alone. */
  gain: number;
}

/** The most lines, old and new together, that one edit may span. */
const WIDEST_EDIT = 12;
/** Beyond this many differing lines for each equal one, the new text is easier to read than its differences. */
const MOST_DIFFERENCES = 0.5;
/** What a line's number costs, in characters. */
const LABEL_COST = 8;
/** How many characters an alignment may fall behind its best before it is given up. */
const PATIENCE = 600;

/** Whether a line says enough to be recognised. A closing bracket does not. */
export function isTelling(line: string): boolean {
  return line.trim().length >= 8;
}

/**
 * Follows two texts from a line that they share, for as long as that pays. Unlike a diff it need not explain all of
 * either text, so it finds a function within a whole file in time linear in the function.
 */
export function align(lines: string[], start: number, old: string[], oldStart: number): Alignment {
  const differences: Alignment['differences'] = [];
  let best = { end: start, oldEnd: oldStart, count: 0, gain: 0 };
  let [at, oldAt, gain, equal] = [start, oldStart, 0, 0];
  while (at < lines.length && oldAt < old.length && gain > best.gain - PATIENCE) {
    if (lines[at] === old[oldAt]) {
      const line = lines[at];
      [at, oldAt] = [at + 1, oldAt + 1];
      if (!line) continue;
      gain += line.length + LABEL_COST;
      if (differences.length <= ++equal * MOST_DIFFERENCES && gain > best.gain)
        best = { end: at, oldEnd: oldAt, count: differences.length, gain };
      continue;
    }
    const next = nextShared(lines, at, old, oldAt);
    if (!next) break;
    for (; oldAt < next.oldAt; oldAt++) {
      differences.push({ isOld: true, at: oldAt });
      gain -= old[oldAt].length + LABEL_COST;
    }
    for (; at < next.at; at++) differences.push({ isOld: false, at });
  }
  return { end: best.end, oldEnd: best.oldEnd, differences: differences.slice(0, best.count), gain: best.gain };
}

/** The nearest place where the texts agree again. */
function nextShared(
  lines: string[],
  from: number,
  old: string[],
  oldFrom: number,
): { at: number; oldAt: number } | undefined {
  for (let width = 1; width <= WIDEST_EDIT; width++) {
    for (let added = 0; added <= width; added++) {
      const [at, oldAt] = [from + added, oldFrom + width - added];
      if (at >= lines.length || lines[at] !== old[oldAt]) continue;
      if (isTelling(lines[at]) || lines[at + 1] === old[oldAt + 1]) return { at, oldAt };
    }
  }
  return undefined;
}
