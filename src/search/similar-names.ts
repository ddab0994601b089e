import { distance } from 'fastest-levenshtein';
import { SECTION_KIND } from '../index/segment.ts';
import type { Snapshot } from '../index/snapshot.ts';
import { unqualified } from '../languages/facts.ts';
import { memoized } from '../support/collections.ts';

const SHORTEST_NAME = 4;
const LENGTH_FOR_TWO_SLIPS = 9;

/** The names that `written` may be a misspelling of, in any letter case: all that need the fewest edits. */
export function closestSpellings(written: string, names: Iterable<string>): string[] {
  const wanted = written.toLowerCase();
  let fewest = wanted.length < SHORTEST_NAME ? 0 : wanted.length < LENGTH_FOR_TWO_SLIPS ? 1 : 2;
  let closest: string[] = [];
  for (const name of names) {
    if (Math.abs(name.length - wanted.length) > fewest) continue;
    const slips = slipsBetween(wanted, name.toLowerCase());
    if (slips < fewest) [fewest, closest] = [slips, []];
    if (slips === fewest) closest.push(name);
  }
  return closest;
}

/** Two letters that changed places are one slip of the hand. */
function slipsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : edits;
}

const definedNames = memoized((snapshot: Snapshot) => {
  const names = new Set<string>();
  for (let unit = 0; unit < snapshot.unitCount; unit++)
    if (snapshot.columns.kind[unit] !== SECTION_KIND) names.add(snapshot.nameOf(unit));
  return [...names];
});

const plainNames = memoized((snapshot: Snapshot) => new Set(definedNames(snapshot).map(unqualified)));

/** The defined names that `Name` or `Class.method` may be a misspelling of. */
export function similarNames(snapshot: Snapshot, written: string): string[] {
  const name = unqualified(written);
  const qualified = name === written ? [] : closestSpellings(written, definedNames(snapshot));
  return qualified.length ? qualified : closestSpellings(name, plainNames(snapshot));
}
